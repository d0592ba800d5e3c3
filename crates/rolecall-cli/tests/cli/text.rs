//! Text as people have it, with the default model. The cases of `text.jsonl` are model-written and
//! model-labelled: a text has exactly its `sentences`, or a frame within the word `predicate`.

use serde_json::{Value, json};

use crate::folder::{Folder, records};

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

/// Goes by offsets into the case's own text, so that it also holds if line breaks became spaces.
fn holds(case: &Value, record: &Value) -> bool {
    let text = Vec::from_iter(case["text"].as_str().unwrap().chars());
    let slice = |span: &Value| {
        let [start, end] = ["start", "end"].map(|key| span[key].as_u64().unwrap() as usize);
        String::from_iter(&text[start..end])
    };
    let Some(word) = case["predicate"].as_str() else {
        return case["sentences"] == Value::from_iter(items(&record["sentences"]).map(slice));
    };
    let mut frames = items(&record["sentences"]).flat_map(|sentence| items(&sentence["frames"]));
    frames.any(|frame| {
        let has = |(role, words): (&String, &Value)| {
            items(&frame["arguments"]).any(|found| found["role"] == *role && *words == slice(found))
        };
        word.contains(&slice(&frame["predicate"]))
            && (case["lemma"].is_null() || case["lemma"] == frame["predicate"]["lemma"])
            && case["roles"].as_object().into_iter().flatten().all(has)
    })
}

#[test]
fn the_cases_hold_in_records_and_in_plain_text() {
    let (folder, cases) = (Folder::new(), records(include_str!("text.jsonl")));
    let texts = || cases.iter().map(|case| case["text"].as_str().unwrap());
    let lines = texts().map(|text| format!("{}\n", json!({ "text": text })));
    folder.put("cases.jsonl", String::from_iter(lines));
    folder.put("cases.txt", Vec::from_iter(texts()).join("\n\n"));
    for file in ["cases.jsonl", "cases.txt"] {
        let records = records(&folder.run(&format!("label {file} --to jsonl"), 0).0);
        assert_eq!(records.len(), cases.len());
        let failed = cases
            .iter()
            .zip(&records)
            .filter(|(case, record)| !holds(case, record));
        let failed = Vec::from_iter(failed.map(|(case, _)| case["text"].to_string()));
        assert!(failed.is_empty(), "{file}: {failed:#?}");
    }
}

#[test]
fn plain_text_keeps_its_documented_text_and_crosses_a_page() {
    let folder = Folder::new();
    folder.put(
        "a.txt",
        "Results\r\nThe mayor an-\r\nnounced\r\n\u{c}\r\na tax.\r\n",
    );
    let record = folder.json("label a.txt --to jsonl");
    assert_eq!(record["text"], "Results The mayor an- nounced a tax.");
    let predicate = &record["sentences"][1]["frames"][0]["predicate"];
    assert_eq!(
        [&predicate["text"], &predicate["lemma"]],
        ["an- nounced", "announce"]
    );
}

#[test]
fn given_tokens_are_never_changed() {
    let folder = Folder::new();
    let tokens = ["<b>", "Ana", "&amp;", "an-", "nounced", "[4]"];
    folder.put("a.jsonl", json!({ "tokens": tokens }).to_string());
    let table = folder.run("label a.jsonl --to conll", 0).0;
    let words = table
        .lines()
        .filter_map(|row| row.split_whitespace().nth(3));
    assert_eq!(Vec::from_iter(words), tokens);
}

#[test]
fn abbreviations_come_from_a_file() {
    let folder = Folder::new();
    folder.put("a.txt", "We thanked Guru. Anand for it.");
    folder.put("own.txt", "\u{feff}# Titles\r\n\r\n guru. \r\n");
    let count = |flags: &str| {
        let record = folder.json(&format!("label a.txt --to jsonl{flags}"));
        items(&record["sentences"]).count()
    };
    assert_eq!([count(""), count(" --abbreviations own.txt")], [2, 1]);
    let (_, message) = folder.run("label a.txt --abbreviations missing.txt", 1);
    assert!(message.contains("missing.txt"), "{message}");
}

#[test]
fn a_page_may_end_in_an_empty_line_within_a_sentence() {
    let folder = Folder::new();
    folder.put(
        "a.txt",
        "The board con-\n\n\u{c}firmed the\r\n\r\n\r\n\u{c}merger.\n\n\u{c}Prices\n\nrose.",
    );
    let records = records(&folder.run("label a.txt --to jsonl", 0).0);
    let texts = Vec::from_iter(records.iter().map(|record| &record["text"]));
    assert_eq!(
        texts,
        ["The board con- firmed the merger.", "Prices", "rose."]
    );
}

#[test]
fn a_wikis_heading_is_a_sentence_without_its_marks() {
    let folder = Folder::new();
    folder.put(
        "a.txt",
        "It lies on a hill\n== Early history ==\nRomans built the town.",
    );
    let record = folder.json("label a.txt --to jsonl");
    let lengths = items(&record["sentences"]).map(|it| items(&it["tokens"]).count());
    assert_eq!(Vec::from_iter(lengths), [5, 2, 5]);
}
