//! `statements` and `summary`.

use serde_json::{Value, json};

use crate::folder::{Folder, records};

const COLUMNS: &str = "id,sentence,statement,agent,patient,recipient,agent_key,patient_key,\
recipient_key,verb,roleset,kind,attribute,time,place,manner,cause,purpose,negated,modality,status,\
reported_by,parent,confidence,start,end,text,error";

fn folder() -> Folder {
    let folder = Folder::new();
    let texts = [
        json!({"id": 7, "text": "I raised taxes.", "year": 2019, "who": "Ode", "status": "draft"}),
        json!({"id": 8, "text": "The weather.", "year": 2019, "who": "Ode", "status": "draft"}),
        json!({"id": 9, "text": "Congress did not raise taxes. It raised wages.", "year": 2020,
               "who": "Lim", "status": "=final", "clusters": [[[0, 8], [30, 32]]]}),
    ];
    folder.put("in.jsonl", texts.map(|text| format!("{text}\n")).concat());
    folder
}

/// These columns of each row.
fn columns(jsonl: &str, names: &str) -> Value {
    let cells = |row: Value| Value::from_iter(names.split(' ').map(|name| row[name].clone()));
    records(jsonl).into_iter().map(cells).collect()
}

#[test]
fn rows_carry_the_inputs_columns_with_their_types() {
    let folder = folder();
    let (jsonl, _) = folder.run("statements in.jsonl", 0);
    assert_eq!(
        columns(
            &jsonl,
            "id statement agent_key negated status year meta_status clusters"
        ),
        json!([
            [7, 0, "i", false, "asserted", 2019, "draft", null],
            [9, 0, "congress", true, "asserted", 2020, "=final", null],
            [9, 1, "congress", false, "asserted", 2020, "=final", null],
        ])
    );
    let (csv, _) = folder.run("statements in.jsonl --to csv", 0);
    assert!(csv.starts_with(&format!(
        "{COLUMNS},year,who,meta_status\n7,0,0,I,taxes,,i,"
    )));
    assert!(csv.ends_with(",It raised wages.,,2020,Lim,'=final\n"));
}

#[test]
fn the_library_has_the_same_rows() {
    let (jsonl, _) = folder().run("statements in.jsonl --shard 1/3", 0);
    let document = rolecall::Labeler::embedded()
        .unwrap()
        .label("I raised taxes.")
        .unwrap();
    let mut expected = serde_json::to_value(&document.statements()[0]).unwrap();
    let added = json!({"id": 7, "error": null, "year": 2019, "who": "Ode", "meta_status": "draft"});
    expected
        .as_object_mut()
        .unwrap()
        .extend(added.as_object().unwrap().clone());
    assert_eq!(records(&jsonl), [expected]);
}

#[test]
fn stored_records_give_the_same_rows_without_a_model() {
    let folder = folder();
    for options in ["--threads 1", "--no-tokens", "--engine constituent"] {
        folder.run(&format!("label in.jsonl -o roles.jsonl {options}"), 0);
        let (fresh, _) = folder.run(&format!("statements in.jsonl --to csv {options}"), 0);
        let (stored, _) = folder.run("statements roles.jsonl --to csv --model absent", 0);
        assert!(fresh.contains("congress,taxes,,raise"), "{fresh}");
        assert_eq!(stored, fresh, "{options}");
    }
}

#[test]
fn a_record_that_cannot_be_read_has_a_row() {
    let folder = folder();
    folder.put(
        "bad.jsonl",
        "{\"id\": \"a\", \"year\": 1}\n{\"text\": \"Prices rose.\"}\n",
    );
    let rows = records(&folder.run("statements bad.jsonl", 3).0);
    assert!(rows[0]["error"].as_str().unwrap().contains("text") && rows[0]["verb"].is_null());
    assert_eq!((&rows[0]["id"], &rows[0]["year"]), (&json!("a"), &json!(1)));
    assert_eq!((rows.len(), &rows[1]["verb"]), (2, &json!("rise")));
}

#[test]
fn the_speaker_and_aliases_rename_keys() {
    let folder = folder();
    folder.put("aliases.csv", "key,alias\nOde,mayor\ntaxes,tax\n");
    let (jsonl, _) = folder.run(
        "statements in.jsonl --speaker-field who --aliases aliases.csv",
        0,
    );
    assert_eq!(
        columns(&jsonl, "agent agent_key patient_key")[0],
        json!(["I", "mayor", "tax"])
    );
    let (_, message) = folder.run("statements in.jsonl --speaker-field speaker", 2);
    assert!(message.contains(r#"["year", "who""#), "{message}");
    folder.run(
        "statements in.jsonl --aliases aliases.csv -o aliases.csv",
        2,
    );
}

#[test]
fn a_run_resumes_only_with_its_own_options() {
    let folder = folder();
    folder.run("statements in.jsonl -o out.csv --resume", 0);
    assert!(
        folder
            .run("statements in.jsonl -o out.csv --resume", 0)
            .1
            .contains("nothing to do")
    );
    assert!(
        folder
            .run("statements in.jsonl -o out.csv --resume --nouns", 1)
            .1
            .contains("changed")
    );
}

#[test]
fn pretty_names_roles_in_plain_words() {
    let (pretty, _) = folder().run("statements in.jsonl --to pretty", 0);
    assert!(
        pretty.contains("[8] The weather.\n  (no statements)\n"),
        "{pretty}"
    );
    assert!(pretty.contains("  raise  (negated)\n    agent      Congress\n    patient    taxes\n"));
}

#[test]
fn every_format_of_table_has_the_same_summary() {
    let folder = folder();
    let mut names = vec!["s.csv", "s.tsv", "s.jsonl.gz"];
    names.extend(cfg!(feature = "parquet").then_some("s.parquet"));
    for name in names {
        folder.run(&format!("statements in.jsonl -o {name}"), 0);
        let (edges, scope) = folder.run(&format!("summary {name} {name} --by year"), 0);
        assert_eq!(
            columns(&edges, "agent patient negated count year example_id"),
            json!([
                ["congress", "taxes", true, 2, 2020, "9"],
                ["congress", "wages", false, 2, 2020, "9"],
                ["i", "taxes", false, 2, 2019, "7"],
            ]),
            "{name}"
        );
        assert_eq!(scope, "6 statements, 2 of them negated.\n");
    }
    folder.run(
        "summary s.csv --about wages --status asserted,reported -o report.html",
        0,
    );
    assert!(
        folder
            .get("report.html")
            .contains("1 statement about “wages”")
    );
    folder.run("summary s.csv -o graph.graphml", 0);
    assert_eq!(
        folder
            .get("graph.graphml")
            .matches("<edge source=\"congress\"")
            .count(),
        2
    );
    assert!(
        folder
            .run("summary s.csv --by party", 2)
            .1
            .contains(r#""year", "who""#)
    );
    assert!(
        folder
            .run("summary in.jsonl", 1)
            .1
            .contains("no table of statements")
    );
    folder.run("summary s.csv -o s.csv", 2);
}
