//! `/v1/statements`, and the tables of both routes.

use serde_json::{Value, json};

use super::Server;
use crate::folder::{Folder, records};

fn items() -> Value {
    json!([
        {"id": 7, "text": "I did not sell the car. Ada and Bob left.", "who": "Kim", "year": 2021},
        {"id": 8, "text": ""},
        {"id": 9, "who": "Lou"},
    ])
}

#[test]
fn rows_come_as_one_array_with_the_inputs_keys() {
    let folder = Folder::new();
    folder.put("aliases.csv", "ada,lovelace\n");
    let aliases = folder.path("aliases.csv");
    let server = Server::start(&["--aliases", aliases.to_str().unwrap()]);
    let rows = server
        .post("/v1/statements?speaker-field=who", items())
        .ok();
    let cells = |row: &Value| json!([row["id"], row["agent_key"], row["negated"], row["year"]]);
    let expected = json!([
        [7, "kim", true, 2021],
        [7, "lovelace", false, 2021],
        [7, "bob", false, 2021],
        [9, null, null, null],
    ]);
    assert_eq!(
        Value::from_iter(rows.as_array().unwrap().iter().map(cells)),
        expected
    );
    assert!(rows[3]["error"].as_str().unwrap().contains("\"text\""));
    assert_eq!(server.post("/v1/statements", &items()[1]).ok(), json!([]));

    // Records are not labelled again.
    let rows = server.post("/v1/statements", items()).ok();
    let labelled = server.post("/v1/label", items()).ok();
    let words = server.metric("words_total");
    assert_eq!(server.post("/v1/statements", labelled).ok(), rows);
    assert_eq!(server.metric("words_total"), words);
    let lines = server.post("/v1/statements?to=jsonl", items()).body;
    assert_eq!(Value::from(records(&lines)), rows);
}

#[test]
fn tables_are_the_commands_byte_for_byte() {
    let (folder, server) = (Folder::new(), Server::start(&[]));
    let items = json!(items().as_array().unwrap()[..2]);
    folder.put("items.json", items.to_string());
    for (command, to, options) in [
        ("statements", "csv", ""),
        ("statements", "tsv", "&nouns"),
        ("statements", "pretty", ""),
        ("statements", "parquet", "&speaker-field=who"),
        ("label", "csv", "&keep=function,year"),
        ("label", "parquet", "&keep=all"),
    ] {
        let flags = options.replace('&', " --");
        folder.run(&format!("{command} items.json -o out --to {to}{flags}"), 0);
        let response = server.post(&format!("/v1/{command}?to={to}{options}"), &items);
        assert_eq!(response.status, 200, "{}", response.body);
        let expected = std::fs::read(folder.path("out")).unwrap();
        assert_eq!(response.body, String::from_utf8_lossy(&expected));
    }
}
