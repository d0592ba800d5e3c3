//! Bodies as clients really send them, and requests from other sites' pages.

use std::io::Write;

use flate2::write::GzEncoder;
use serde_json::{Value, json};

use super::{SENTENCE, Server, label};

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_gzipped_body_is_read_within_the_limit() {
    let server = Server::start(&["--engine", "lexical", "--max-body", "100kB"]);
    let send = |headers: &str, body: &[u8]| {
        let mut client = server.connect();
        client.send("POST", "/v1/label", headers, body).response()
    };
    let (item, packed) = (json!({"text": SENTENCE}), "Content-Encoding: GZIP\r\n");
    let padded = |length: usize| item.to_string() + &" ".repeat(length - item.to_string().len());
    let expected = server.post("/v1/label", &item).ok();
    for headers in [packed, ""] {
        assert_eq!(send(headers, &gzip(&padded(100_000))).ok(), expected);
        send(headers, &gzip(&padded(100_001))).fails(413, "too_large");
    }
    // Eighty megabytes, as many members.
    send(packed, &gzip(&padded(1_000_000)).repeat(80)).fails(413, "too_large");
    send(packed, &gzip(&padded(100))[..30]).fails(400, "invalid_body");
    send(packed, b"{}").fails(400, "invalid_body");
    let other = send("Content-Encoding: br\r\n", b"{}");
    assert!(other.fails(415, "unsupported_encoding").contains("br"));
    assert_eq!(other.header("accept-encoding"), "gzip");
}

#[test]
fn what_python_writes_is_repaired_as_in_a_file() {
    let server = Server::start(&["--engine", "lexical"]);
    let items = [
        r#"{"text": "Ada left, [NaN].", "score": NaN}"#,
        r#"{"text": NaN}"#,
        "NaN",
        "{\"text\": \"Bob\tstayed.\", \"low\": -Infinity}",
        r#"{"text": "Cy came."}"#,
    ];
    let array = format!("[{}]", items.join(", "));
    let records = server.post("/v1/label", &array).ok();
    let (lines, _) = label(&[], &array);
    assert_eq!(records, Value::from(crate::folder::records(&lines)));
    assert_eq!(records[0]["warnings"][0]["code"], "repaired_json");
    assert_eq!(records[1]["code"], "missing_text");
    assert_eq!(server.post("/v1/label", items[0]).ok(), records[0]);

    let batch = r#"[{"sentence": NaN}, {"sentence": "Ada left.", "score": NaN}]"#;
    let batch = server.post("/predict_batch", batch).ok();
    assert_eq!(batch[0]["code"], "missing_text");
    assert_eq!(batch[1]["words"], json!(["Ada", "left", "."]));
}

#[test]
fn only_the_named_origins_are_allowed() {
    let allowed = |server: &Server, method: &str, origin: &str| {
        let headers = format!("Origin: {origin}\r\nAccess-Control-Request-Method: POST\r\n");
        let mut client = server.connect();
        let response = client.send(method, "/v1/label", &headers, b"").response();
        response.header("access-control-allow-origin").to_owned()
    };
    let start = |cors: &[&str]| Server::with_token("s", &[&["--engine", "lexical"], cors].concat());
    let (a, b) = ("https://a.example", "http://localhost:3000");
    let some = start(&["--cors", "HTTPS://a.example:443/", "--cors", b]);
    let (any, none) = (start(&["--cors", "*"]), start(&[]));
    // A refusal carries the header too, or the page could not read why.
    for method in ["OPTIONS", "POST"] {
        assert_eq!([a, b].map(|origin| allowed(&some, method, origin)), [a, b]);
        assert_eq!(allowed(&some, method, "https://a.example.org"), "");
        assert_eq!(allowed(&any, method, a), "*");
        assert_eq!(allowed(&none, method, a), "");
    }
}
