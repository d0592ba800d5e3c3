//! Tables in and out, and the names of outputs.

use std::io::Write;
use std::process::Stdio;

use crate::folder::{Folder, records};

const TEXTS: &str = r#"{"id": 7, "text": "Ada paid.", "year": 1999}
{"id": 8, "text": "Bob paid.", "year": 2001, "share": 0.5}
"#;

/// What follows the usual columns, in each line.
fn kept(table: &str, delimiter: char) -> Vec<&str> {
    table
        .lines()
        .map(|line| line.splitn(15, delimiter).last().unwrap())
        .collect()
}

#[test]
fn every_shard_has_the_columns_of_the_whole_input() {
    let folder = Folder::new();
    folder.put("a.jsonl", TEXTS);
    folder.run("label a.jsonl --keep share,year --shard 1/2 -o a.tsv", 0);
    assert_eq!(
        kept(&folder.get("a.tsv"), '\t')[..2],
        ["share\tyear", "\t1999"]
    );
    folder.put("b.csv", "text,place\nCy paid.,Rome\n");
    let (table, _) = folder.run("label a.jsonl b.csv --keep source,place --to csv", 0);
    assert_eq!(kept(&table, ',').last(), Some(&"b.csv,Rome"));
    assert!(
        folder
            .run("label a.jsonl --keep month --to csv", 2)
            .1
            .contains("\"share\"")
    );
    assert!(
        folder
            .run("label a.jsonl --keep year --to conll", 2)
            .1
            .contains("--to csv")
    );
}

#[test]
fn a_key_that_comes_late_in_a_pipe_gets_a_warning() {
    let mut command = Folder::new().command("label --keep all --to csv");
    let command = command
        .current_dir(".")
        .stdin(Stdio::piped())
        .stdout(Stdio::null());
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let lines = "{\"text\": \"\"}\n".repeat(1_000) + "{\"text\": \"\", \"late\": 1}\n";
    child
        .stdin
        .take()
        .unwrap()
        .write_all(lines.as_bytes())
        .unwrap();
    let messages = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    assert!(
        messages.contains("line 1001: \"late\" does not fit"),
        "{messages}"
    );
}

#[cfg(feature = "parquet")]
#[test]
fn a_column_keeps_its_type_through_parquet() {
    let folder = Folder::new();
    folder.put("a.jsonl", TEXTS);
    folder.run("label a.jsonl --keep all -o a.parquet", 0);
    let back = records(&folder.run("label a.parquet", 0).0);
    let (id, meta) = (&back[0]["id"], &back[0]["meta"]);
    assert!(
        *id == 7 && meta["year"] == 1999 && meta["share"].is_null() && meta["confidence"].is_f64()
    );
    let piped = folder
        .command("label a.jsonl --keep all --to parquet")
        .output()
        .unwrap();
    assert_eq!(
        piped.stdout,
        std::fs::read(folder.path("a.parquet")).unwrap()
    );
    assert!(!folder.path(".a.parquet.rolecall-rows.gz").exists());
}

#[test]
fn a_name_that_says_another_format_gets_a_warning() {
    let folder = Folder::new();
    folder.put("a.jsonl", TEXTS);
    for (line, warning) in [
        ("label a.jsonl -o out.json", Some("JSON Lines")),
        ("label a.jsonl -o out.xlsx", Some("written as jsonl")),
        (
            "label a.jsonl --to csv -o out.tsv.gz",
            Some("written as csv"),
        ),
        (
            "convert gold.conll --to conllu -o out.csv",
            Some("written as conllu"),
        ),
        (
            "score gold.conll predicted.conll -o out.html",
            Some("written as text"),
        ),
        (
            "data split gold.conll --documents one -o out.jsonl",
            Some("written as conll"),
        ),
        ("label a.jsonl --shard 1/2 -o one.json", None),
        ("label a.jsonl --to allennlp -o out.jsonl", None),
        ("convert gold.conll --to conll2012 -o out.conll", None),
    ] {
        let (_, messages) = folder.run(line, 0);
        assert_eq!(
            messages.contains("warning: "),
            warning.is_some(),
            "{line}: {messages}"
        );
        assert!(
            messages.contains(warning.unwrap_or_default()),
            "{line}: {messages}"
        );
    }
}

#[test]
fn a_record_too_long_to_hold_is_written_whole_and_in_its_place() {
    let folder = Folder::new();
    folder.put(
        "a.txt",
        format!("Go.\n\n{}\n\nGo.", "Ada gave Bob a book. ".repeat(2_000)),
    );
    let (output, _) = folder.run("label a.txt", 0);
    assert!(output.len() > 1 << 20);
    let sentences = |record: &serde_json::Value| record["sentences"].as_array().unwrap().len();
    assert_eq!(
        Vec::from_iter(records(&output).iter().map(sentences)),
        [1, 2_000, 1]
    );
}
