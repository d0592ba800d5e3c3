use std::io::{Cursor, Write};

use flate2::write::GzEncoder;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::Options;
use crate::input::limits::MAX_RECORD_BYTES;
use crate::input::prepare;
use crate::input::repair::split_json_array;
use crate::labeler::fake;

/// Gives one byte at a time, as a slow pipe might.
struct Trickle(Cursor<Vec<u8>>);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(1);
        self.0.read(&mut buffer[..length])
    }
}

fn collect(opened: Opened) -> Result<Vec<Value>> {
    let record = |input| json!(prepare::record(input, &Options::default()).0);
    opened.inputs.map(|input| input.map(record)).collect()
}

pub(super) fn read_with(
    name: &str,
    bytes: impl Into<Vec<u8>>,
    options: &ReadOptions,
) -> Result<Vec<Value>> {
    collect(read_inputs(
        Cursor::new(bytes.into()),
        Path::new(name),
        false,
        options,
    )?)
}

pub(super) fn read(name: &str, bytes: impl Into<Vec<u8>>) -> Vec<Value> {
    read_with(name, bytes, &ReadOptions::default()).unwrap()
}

pub(super) fn refused(name: &str, bytes: impl Into<Vec<u8>>) -> String {
    read_with(name, bytes, &ReadOptions::default())
        .unwrap_err()
        .to_string()
}

/// Each record's text, or its error code.
pub(super) fn texts(records: &[Value]) -> Vec<&str> {
    records
        .iter()
        .map(|record| {
            record
                .get("text")
                .unwrap_or(&record["code"])
                .as_str()
                .unwrap()
        })
        .collect()
}

fn from(format: InputFormat) -> ReadOptions {
    ReadOptions {
        format: Some(format),
        ..ReadOptions::default()
    }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// The same text as different programs save it.
fn savings(text: &str) -> Vec<Vec<u8>> {
    let utf16 =
        |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    let marked = format!("\u{feff}{text}");
    let (head, tail) = text.as_bytes().split_at(9);
    let mut savings = vec![
        utf16(&marked.replace('\n', "\r\n"), u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        encoding_rs::WINDOWS_1252.encode(text).0.into(),
        [gzip(head), gzip(tail)].concat(),
        text.trim_end().into(),
        marked.into(),
    ];
    savings.extend(["\r\n", "\r", "\r\r\n"].map(|end| text.replace('\n', end).into()));
    savings
}

#[test]
fn every_way_of_saving_gives_the_same_records() {
    for (name, text) in [
        ("a.txt", "Zoë didn’t\nleave.\n\n\nShe paid €5.\n"),
        (
            "a.csv",
            "id,text\n1,\"Zoë didn’t\nleave.\"\n2,She paid €5.\n",
        ),
        (
            "a",
            "{\"text\": \"Zoë didn’t leave.\"}\n{\"text\": \"She paid €5.\"}\n",
        ),
        (
            "a",
            "#begin document\nd 0 0 Zoë NNP * - -\n\n# a comment\nd 1 0 € $ * - -\n#end document\n",
        ),
    ] {
        let clean = read(name, text);
        assert_eq!(clean.len(), 2, "{text}");
        assert!(texts(&clean)[0].starts_with("Zoë"), "{text}");
        for bytes in savings(text) {
            assert_eq!(read(name, bytes.clone()), clean, "{bytes:?}");
            let slow = read_inputs(
                Trickle(Cursor::new(bytes)),
                Path::new(name),
                true,
                &ReadOptions::default(),
            );
            assert_eq!(collect(slow.unwrap()).unwrap(), clean);
        }
    }
}

#[test]
fn lines_and_tokens_keep_empty_records_and_paragraphs_unwrap() {
    let lines = read_with("a", " a \n\nb\u{2028}c\n", &from(InputFormat::Lines)).unwrap();
    assert_eq!(texts(&lines), [" a ", "", "b\u{2028}c"]);
    let tokens = read_with("a", "Go . Don't  go\n\n", &from(InputFormat::Tokens)).unwrap();
    assert_eq!(texts(&tokens), ["Go . Don't go", ""]);
    assert_eq!(tokens[0]["sentences"][0]["tokens"][2]["text"], "Don't");
    let paragraphs = read("a", "\n  a \nb\n \n- c\n- d");
    assert_eq!(texts(&paragraphs), ["a b", "- c - d"]);
    assert_eq!(paragraphs[1]["sentences"][1]["start"], 4);
    let hint = |text: &'static str| {
        read_inputs(
            text.as_bytes(),
            Path::new("a"),
            false,
            &ReadOptions::default(),
        )
        .unwrap()
        .hint
    };
    assert!(
        hint("It is.\nIt was.\nIt will be.\n").is_some() && hint("It is and\nit was.\n").is_none()
    );
}

#[test]
fn damaged_bytes_get_a_warning_and_other_encodings_a_flag() {
    let lines = read_with(
        "a",
        *b"caf\xc3\xa9\nbad \xe9\nok\n",
        &from(InputFormat::Lines),
    )
    .unwrap();
    let warned: Vec<bool> = lines
        .iter()
        .map(|line| line["warnings"][0]["code"] == "invalid_encoding")
        .collect();
    assert_eq!(warned, [false, true, false]);
    let russian = encoding_rs::WINDOWS_1251.encode("Он ушел").0;
    assert_eq!(
        read("a", &*russian)[0]["warnings"][0]["code"],
        "invalid_encoding"
    );
    let options = ReadOptions {
        encoding: Some("cp1251".into()),
        ..ReadOptions::default()
    };
    assert_eq!(
        texts(&read_with("a", russian, &options).unwrap()),
        ["Он ушел"]
    );
}

#[test]
fn files_that_are_not_text_are_named() {
    let noise: Vec<u8> = (0..=255).cycle().take(2000).collect();
    let zipped = gzip("It is. ".repeat(9000).as_bytes());
    for (name, bytes, kind) in [
        ("a.txt", &b"%PDF-1.7\n"[..], "PDF"),
        ("a.gz", &gzip(b"%PDF-1.7\n"), "PDF"),
        ("a", b"PK\x03\x04....word/document.xml", "Word"),
        ("a.xlsx", b"PK\x03\x04", "Excel"),
        ("a.csv", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Excel"),
        ("a", &noise, "binary"),
        ("a.gz", &zipped[..zipped.len() - 9], "a.gz: "),
    ] {
        assert!(refused(name, bytes).contains(kind), "{kind}");
    }
}

#[test]
fn json_comes_in_lines_arrays_or_indented() {
    for json in [
        "{\"text\": \"a\"}\n\n{\"text\": \"],\\\"\"}",
        r#"[{"text": "a"}, {"text": "],\""}]"#,
        r#"["a", "],\""]"#,
        "[\n  {\n    \"text\": \"a\"\n  },\n{\n\"text\": \"],\\\"\"\n}\n]\n",
        "{\n  \"text\": \"a\"\n}\n{\n  \"text\":\n  \"],\\\"\"\n}\n",
    ] {
        assert_eq!(texts(&read("a", json)), ["a", "],\""], "{json}");
    }
    assert!(read("a", "[ ]").is_empty());
    assert_eq!(
        texts(&read("a", "[Enter Hamlet] {aside}")),
        ["[Enter Hamlet] {aside}"]
    );
}

#[test]
fn broken_json_costs_one_record() {
    let bad = "invalid_json";
    assert_eq!(texts(&read("a.json", "// notes\n[\"a\"]")), [bad, "a"]);
    let lines = "{\"text\": \"cut\n{\"text\": \"a\"\nnonsense\n[1]\n{\"text\": \"b\"}\n";
    assert_eq!(
        texts(&read("a.jsonl", lines)),
        [bad, bad, bad, "invalid_input", "b"]
    );
    assert_eq!(
        texts(&read("a.jsonl", "[1, 2]\n{\"text\": \"b\"}\n")),
        ["invalid_input", "b"]
    );
    assert_eq!(
        texts(&read("a.json", r#"[{"text" 1}, "a", {"te"#)),
        [bad, "a", bad]
    );
    assert_eq!(texts(&read("a.json", r#"["a", "b""#)), ["a", "b", bad]);
}

#[test]
fn tables_are_read_however_they_are_laid_out() {
    let clean = read("a.csv", "id,text,n\n7,\"a, \"\"b\"\"; c\",1\n");
    assert_eq!(texts(&clean), ["a, \"b\"; c"]);
    assert_eq!(
        (&clean[0]["id"], &clean[0]["meta"]),
        (&json!("7"), &json!({"n": "1"}))
    );
    for table in [
        "sep=;\nID;Text;n;\n\n;;;\n7;\"a, \"\"b\"\"; c\";1;\n",
        "Reviews, 2024\n\nn\tTEXT\tid\n1\ta, \"b\"; c\t7\n",
        "id, text, n\n7, \"a, \"\"b\"\"; c\", 1\n",
    ] {
        assert_eq!(read("a.csv", table), clean, "{table}");
    }
    assert_eq!(
        texts(&read("a.csv", "text\nYes, sir\n\n\"\"\n")),
        ["Yes, sir", ""]
    );
    assert_eq!(
        texts(&read("a", "id\ttext\n1\t\"Hi,\" I said\n")),
        ["\"Hi,\" I said"]
    );
}

#[test]
fn a_bad_row_costs_one_record() {
    let records = read("a.csv", "id,text\n1,\"open\n2,a,b\n3\n4,\"fine\"\n5,\"end");
    assert_eq!(
        texts(&records),
        ["\"open", "ragged_row", "ragged_row", "fine", "\"end"]
    );
    assert_eq!(records[0]["warnings"][0]["code"], "stray_quote");
    assert_eq!(records[1]["id"], "2");
}

#[test]
fn an_unclear_table_names_the_flag_that_settles_it() {
    let table = "key,body\nk,Hello\n";
    let message = refused("a.csv", table);
    assert!(
        message.contains("\"key\", \"body\"") && message.contains("--field"),
        "{message}"
    );
    assert!(refused("a.csv", "text,text\na,b\n").contains("several"));
    let keys = JsonKeys {
        text: Some("Body".into()),
        id: Some("key".into()),
    };
    assert_eq!(
        read_with(
            "a",
            table,
            &ReadOptions {
                keys,
                ..ReadOptions::default()
            }
        )
        .unwrap()[0]["id"],
        "k"
    );
    let keys = JsonKeys {
        text: Some("2".into()),
        id: None,
    };
    let options = ReadOptions {
        keys,
        no_header: true,
        ..ReadOptions::default()
    };
    assert_eq!(
        texts(&read_with("a", table, &options).unwrap()),
        ["body", "Hello"]
    );
}

#[test]
fn a_record_over_the_limit_is_refused_and_the_next_is_read() {
    let huge = "x".repeat(2 * MAX_RECORD_BYTES);
    for (format, text) in [
        (InputFormat::Lines, format!("{huge}\nb\n")),
        (InputFormat::Text, format!("{huge}\nx\n\nb\n")),
        (InputFormat::Jsonl, format!("[\"{huge}\", \"b\"]")),
        (InputFormat::Csv, format!("id,text\n1,{huge}\n2,b\n")),
    ] {
        assert_eq!(
            texts(&read_with("a", text, &from(format)).unwrap()),
            ["record_too_large", "b"]
        );
    }
}

#[test]
fn every_corpus_file_reads() {
    let Some(data) = rolecall_corpus::test_data() else {
        return;
    };
    for corpus in ["ewt", "masc"] {
        for entry in std::fs::read_dir(data.join(corpus)).unwrap() {
            let path = entry.unwrap().path();
            let file = std::fs::File::open(&path).unwrap();
            let inputs = read_inputs(file, &path, false, &ReadOptions::default())
                .unwrap()
                .inputs;
            let readable = inputs.filter(|input| input.as_ref().unwrap().content.is_ok());
            assert_eq!(readable.count(), corpus::read_corpus(&path).unwrap().len());
        }
    }
}

proptest! {
    #![proptest_config(fake::seeded())]

    #[test]
    fn what_a_csv_writer_writes_is_read_back(
        cells in prop::collection::vec("[a,;\t\"\n é]{0,8}", 1..6),
        delimiter in prop::sample::select(&b",;\t"[..]),
    ) {
        let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
        writer.write_record(["text", "id"]).unwrap();
        cells.iter().for_each(|cell| writer.write_record([cell, "1"]).unwrap());
        let records = read("a.csv", writer.into_inner().unwrap());
        prop_assert_eq!(texts(&records), cells);
    }

    #[test]
    fn each_json_string_is_read_back(items in prop::collection::vec("[a,\\[\\]{}\"\\\\\n é]{0,8}", 0..6)) {
        let objects: Vec<Value> = items.iter().map(|text| json!({"text": text})).collect();
        let lines = objects.iter().map(|object| format!("{object}\n")).collect();
        for json in [lines, json!(objects).to_string(), format!("{:#}", json!(objects))] {
            let records = read("a.json", json);
            prop_assert_eq!(texts(&records), items.clone());
        }
    }
}

#[test]
fn a_whole_data_frame_in_one_json_value_is_named() {
    let huge = format!(r#"{{"text": {{"0": "{}"}}}}"#, "x".repeat(MAX_RECORD_BYTES));
    for json in [
        r#"{"sentence": {"r1": "Kim baked.", "r2": "Lou ate."}}"#,
        r#"{"id": {"0": 1}, "body": {"0": "Kim baked."}}"#,
        r#"{"0": {"text": "Kim baked."}}"#,
        r#"{"columns": ["text"], "index": [0], "data": [["Kim baked."]]}"#,
        r#"{"count": 1, "data": [{"text": "Kim baked."}]}"#,
        r#"{"text": ["Kim baked.", "Lou ate."]}"#,
        r#"[["Kim baked."]]"#,
        &huge,
    ] {
        let error = read("a.json", json)[0]["error"].take();
        assert!(
            error.as_str().unwrap().contains("orient=\"records\""),
            "{error}"
        );
    }
    let error = read("a.json", r#"{"body": "Hi", "tags": []}"#)[0]["error"].take();
    assert!(!error.as_str().unwrap().contains("orient"));
}

#[test]
fn an_array_is_split_into_items_that_are_repaired_one_by_one() {
    let items = split_json_array(r#" [{"text": "a,]", "n": NaN}, "b\"" ,[1, 2]] "#);
    assert_eq!(
        items.unwrap(),
        [r#"{"text": "a,]", "n": NaN}"#, r#""b\"""#, "[1, 2]"]
    );
    assert_eq!(split_json_array("[ ]"), Some(Vec::new()));
    for broken in ["{}", "[{]", "[\"a]", "[1] [2]"] {
        assert_eq!(split_json_array(broken), None, "{broken}");
    }
}

#[test]
fn western_text_stays_western_and_a_clear_other_encoding_is_read_with_a_warning() {
    for text in [
        "£5",
        "€€€ place",
        "“É”",
        "a ‘‘ b ’’ c",
        "Þór",
        "BMW’s café",
        "MZ is a marque",
    ] {
        assert_eq!(
            texts(&read("a", encoding_rs::WINDOWS_1252.encode(text).0)),
            [text]
        );
    }
    for (encoding, text) in [
        (encoding_rs::WINDOWS_1251, "He said: Он ушел домой вчера."),
        (encoding_rs::SHIFT_JIS, "It says 東京に行きました。"),
    ] {
        let records = read("a", encoding.encode(text).0);
        assert_eq!(texts(&records), [text]);
        assert_eq!(records[0]["warnings"][0]["code"], "invalid_encoding");
    }
}
