//! What each route answers.

use serde_json::json;

use super::{SENTENCE, Server, frame_files, label, rolecall};

/// Each kind of input, and of bad item.
const ITEMS: [&str; 8] = [
    r#"{"id": 1.50, "text": "Zoë 👋 gave Bob a book. He didn't read it.", "page": [7]}"#,
    r#"{"sentence": "She left. He stayed."}"#,
    r#"{"tokens": ["Al", "wrote", "and", "sold", "it"], "predicates": [3, 1]}"#,
    r#"{"tokens": ["Al"], "predicates": [4]}"#,
    r#"{"text": ""}"#,
    r#"{"text": null, "body": "Prices rose.", "key": "k"}"#,
    r#"{"text": "The decision was announced when we arrived in Rome."}"#,
    "7",
];

pub fn array() -> String {
    format!("[{}]", ITEMS.join(",\n"))
}

#[test]
fn records_are_the_commands_under_every_option() {
    let server = Server::start(&[]);
    for (query, arguments) in [
        ("", ""),
        (
            "predicates=verbs&no-tokens",
            "--predicates verbs --no-tokens",
        ),
        (
            "no_split=true&decode=viterbi",
            "--no-split --decode viterbi",
        ),
        ("min-confidence=0.9", "--min-confidence 0.9"),
        ("max_words=4&engine=lexical&no-split=false", "--max-words 4"),
        ("field=body&id%2Dfield=key", "--field body --id-field key"),
    ] {
        let arguments = Vec::from_iter(arguments.split_whitespace());
        let (lines, _) = label(&arguments, &ITEMS.join("\n"));
        let response = server.post(&format!("/v1/label?{query}"), array());
        assert_eq!(response.ok().as_array().unwrap().len(), ITEMS.len());
        let expected = format!("[{}]\n", lines.trim_end().replace('\n', ","));
        assert_eq!(response.body, expected, "{query}");
    }
}

#[test]
fn an_object_gets_an_object_and_an_array_an_array() {
    let server = Server::start(&[]);
    let record = server.post("/v1/label", json!({"text": SENTENCE})).ok();
    let frame = &record["sentences"][0]["frames"][0];
    assert_eq!(record["id"], 1);
    assert_eq!(frame["predicate"]["text"], "gave");
    let records = server.post("/v1/label", json!([{"text": SENTENCE}])).ok();
    assert_eq!(records, json!([record]));
    assert_eq!(server.post("/v1/label", "\u{feff} []").ok(), json!([]));
    assert_eq!(server.post("/v1/label", "{}").ok()["code"], "missing_text");
}

#[test]
fn other_formats_are_the_commands_too() {
    let folder = frame_files();
    let frames = folder.path().to_str().unwrap();
    let server = Server::start(&["--frames", frames]);
    for (to, content_type) in [
        ("jsonl", "application/x-ndjson"),
        ("allennlp", "application/x-ndjson"),
        ("csv", "text/csv; charset=utf-8"),
        ("tsv", "text/tab-separated-values; charset=utf-8"),
        ("html", "text/html; charset=utf-8"),
        ("pretty", "text/plain; charset=utf-8"),
    ] {
        let (expected, _) = label(&["--to", to, "--frames", frames], &ITEMS.join("\n"));
        let response = server.post(&format!("/v1/label?to={to}"), array());
        assert_eq!(response.header("content-type"), content_type);
        assert_eq!(response.body, expected, "{to}");
    }
    let (expected, _) = label(&["--to", "conll"], ITEMS[1]);
    assert_eq!(server.post("/v1/label?to=conll", ITEMS[1]).body, expected);
    let refused = server.post("/v1/label?to=conll", array());
    assert!(
        refused
            .fails(400, "invalid_predicates")
            .contains("record 4")
    );
}

#[test]
fn allennlps_routes_have_its_shape() {
    let server = Server::start(&[]);
    let item = json!({"sentence": SENTENCE, "tokens": ["other"], "predicates": 3});
    let prediction = server.post("/predict", &item).ok();
    let keys = Vec::from_iter(prediction.as_object().unwrap().keys());
    assert_eq!(keys, ["verbs", "words"]);
    let words = json!(["Ada", "gave", "Bob", "a", "book", "."]);
    assert_eq!(prediction["words"], words);
    let verb = &prediction["verbs"][0];
    assert_eq!(verb["verb"], "gave");
    assert_eq!([&verb["tags"][0], &verb["tags"][1]], ["B-ARG0", "B-V"]);

    let batch = json!([item, {"sentence": ""}, {"sentence": 3}, ["Ada left."]]);
    let batch = server.post("/predict_batch", batch).ok();
    assert_eq!(batch[0], prediction);
    assert_eq!(batch[1], json!({"verbs": [], "words": []}));
    assert_eq!([&batch[2]["code"], &batch[3]["code"]], ["missing_text"; 2]);
    let light = json!({"sentence": "Ana took a walk."});
    let light = server.post("/predict?predicates=verbs", light).ok();
    assert_eq!(light["verbs"][0]["tags"][0], "B-ARG0");
    assert_eq!(server.post("/predict_batch", "[]").ok(), json!([]));
    let repaired = server.post("/predict", r#"{"sentence": "\ud83d"}"#).ok();
    assert_eq!(repaired["words"], json!(["\u{fffd}"]));
}

#[test]
fn a_wrong_request_gets_json_that_says_why() {
    let server = Server::start(&["--engine", "lexical"]);
    // One connection serves for all, since a refused body is read to its end.
    let mut client = server.connect();
    for (path, body, code) in [
        ("/v1/label", "", "invalid_json"),
        ("/v1/label", "[{\"text\": \"a\"}", "invalid_json"),
        ("/v1/label", "{}\n{}", "invalid_json"),
        ("/v1/label", &"[".repeat(100_000), "invalid_json"),
        ("/v1/label", "null", "invalid_input"),
        ("/predict", "[]", "invalid_input"),
        ("/predict", "{\"text\": \"a\"}", "missing_text"),
        ("/predict_batch", "{}", "invalid_input"),
        ("/predict?to=csv", "{}", "invalid_option"),
    ] {
        client.post(path, body).response().fails(400, code);
    }
    let latin = client.send("POST", "/v1/label", "", b"{\"text\": \"\xe9\"}");
    latin.response().fails(400, "invalid_json");
    for (query, hint) in [
        ("predicate=all", "there are engine, predicates"),
        ("predicates=nouns", "`verbs`"),
        ("min-confidence=2", "from 0 to 1"),
        ("min-confidence=NaN", "from 0 to 1"),
        ("max-words=many", "a number"),
        ("no-split=maybe", "true or false"),
        ("to=pdf", "json"),
        ("engine=constituent", "not loaded"),
        ("explain", "constituent"),
        ("nouns", "/v1/statements"),
        ("to=html&keep=lemma", "csv, tsv and parquet"),
        ("to=csv&keep=colour", "choose from"),
        ("model=other", "serve --model"),
    ] {
        let response = client.post(&format!("/v1/label?{query}"), "{}").response();
        let message = response.fails(400, "invalid_option");
        assert!(message.contains(hint), "{message}");
    }
    client.post("/v2", "{}").response().fails(404, "not_found");
    server.get("/v1/label").fails(405, "wrong_method");
    server.post("/healthz", "{}").fails(405, "wrong_method");
}

#[test]
fn a_token_guards_all_but_the_page_and_health() {
    let server = Server::with_token("s3cret\n", &[]);
    let send = |method, path, body: &str, authorization: &str| {
        let header = format!("Authorization: {authorization}\r\n");
        let mut client = server.connect();
        client
            .send(method, path, &header, body.as_bytes())
            .response()
    };
    for (method, path, body) in [
        ("POST", "/v1/label", "[]"),
        ("POST", "/predict", r#"{"sentence": ""}"#),
        ("POST", "/predict_batch", "[]"),
        ("GET", "/metrics", ""),
    ] {
        for wrong in ["", "Bearer", "Bearer s3cre", "Basic s3cret", "s3cret"] {
            let response = send(method, path, body, wrong);
            response.fails(401, "unauthorized");
            assert_eq!(response.header("www-authenticate"), "Bearer");
        }
        assert_eq!(send(method, path, body, "bearer s3cret").status, 200);
    }
    server.post("/v1/label", "[]").fails(401, "unauthorized");
    assert_eq!(server.get("/healthz").ok()["needs_token"], true);
    assert_eq!(server.get("/").status, 200);
}

#[test]
fn health_and_metrics_tell_the_state() {
    let server = Server::start(&["--engine", "lexical", "--queue", "9"]);
    assert!(server.address.starts_with("127.0.0.1:"));
    let health = json!({"status": "ok", "engines": ["lexical"], "needs_token": false});
    assert_eq!(server.get("/healthz").ok(), health);
    server.post("/v1/label", json!({"text": SENTENCE})).ok();
    server.post("/v1/label", "?");
    server.get("/a\\b");
    for (name, value) in [
        (r#"requests_total{route="/v1/label",status="200"}"#, 1),
        (r#"requests_total{route="/v1/label",status="400"}"#, 1),
        (r#"requests_total{route="other",status="404"}"#, 1),
        (r#"request_duration_seconds_bucket{le="+Inf"}"#, 1),
        (r#"request_duration_seconds_bucket{le="60"}"#, 1),
        ("request_duration_seconds_count", 1),
        ("batches_total", 1),
        ("words_total", 6),
        ("sentences_total", 1),
        ("queue_limit", 9),
    ] {
        assert_eq!(server.metric(name), value, "{name}");
    }
}

#[test]
fn it_refuses_to_start_with_wrong_settings() {
    let server = Server::start(&[]);
    let (_, taken) = server.address.split_once(':').unwrap();
    for (arguments, status, hint) in [
        ("", 1, "another --host or --port"),
        ("--queue 0", 2, "--queue"),
        ("--max-body 3XB", 2, "such as"),
        ("--max-body 0", 2, "such as"),
        ("--cors example.org", 2, "an origin"),
        ("--cors https://example.org/app", 2, "without a path"),
        ("--timeout nan", 2, "seconds"),
    ] {
        let mut command = rolecall();
        command.args(["serve", "--port", taken]);
        let output = command.args(arguments.split_whitespace()).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(status), "{message}");
        assert!(message.contains(hint), "{message}");
    }
}
