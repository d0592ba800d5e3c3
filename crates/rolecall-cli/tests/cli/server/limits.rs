//! The server under load: limits, fairness, abandoned requests and SIGTERM.

use std::io::Read;
use std::time::Duration;

use serde_json::{Value, json};

use super::{Connection, SENTENCE, Server, wait_until};

/// One text of this many sentences is within the limits on a record, and keeps a thread busy for
/// thousands of times as long as one sentence does.
const MANY: usize = 40_000;

fn small() -> Value {
    json!({"text": SENTENCE})
}

fn text_of(sentences: usize) -> Value {
    json!({"text": format!("{SENTENCE} ").repeat(sentences)})
}

fn slow_server(more: &[&str]) -> Server {
    let slow = ["--threads", "1", "--no-cache", "--max-body", "5MB"];
    Server::start(&[&slow, more].concat())
}

/// Returns once the server is at work on a long request.
fn occupy(server: &Server) -> Connection {
    let mut client = server.connect();
    client.post("/v1/label", text_of(MANY));
    wait_until("work starts", || server.metric("words_total") > 0);
    client
}

#[test]
fn a_body_may_reach_the_limit_but_not_pass_it() {
    let server = Server::start(&["--max-body", "1kB"]);
    let padded = |length: usize| format!("{:length$}", small().to_string());
    server.post("/v1/label", padded(1000)).ok();
    let message = server
        .post("/predict", padded(1001))
        .fails(413, "too_large");
    assert!(message.contains("1000 bytes") && message.contains("--max-body"));
    // Far more than the system buffers: the client still gets to read its answer.
    let large = server.post("/v1/label", " ".repeat(20_000_000));
    large.fails(413, "too_large");

    for (length, status) in [(1000, 200), (1001, 413)] {
        let mut client = server.connect();
        client.start("POST", "/v1/label", "Transfer-Encoding: chunked\r\n");
        for chunk in padded(length).as_bytes().chunks(300) {
            let size = format!("{:x}\r\n", chunk.len());
            client.write(size).write(chunk).write("\r\n");
        }
        assert_eq!(client.write("0\r\n\r\n").response().status, status);
    }
    let headers = "Content-Length: 9000000000\r\nExpect: 100-continue\r\n";
    let unsent = server
        .connect()
        .start("POST", "/v1/label", headers)
        .response();
    unsent.fails(413, "too_large");
}

#[test]
fn a_small_body_cannot_ask_for_a_huge_answer() {
    let server = Server::start(&[]);
    let items = server.post("/v1/label", json!(vec![0; 70_000]));
    assert!(items.fails(413, "too_large").contains("items"));
    let mut item = text_of(400);
    item["id"] = "x".repeat(900_000).into();
    for path in [
        "label?to=csv",
        "label?to=parquet",
        "label?to=conll2012",
        "statements",
    ] {
        let rows = server.post(&format!("/v1/{path}"), &item);
        assert!(rows.fails(413, "too_large").contains("answer"));
    }
}

#[test]
fn unread_answers_fill_their_own_room_and_no_more() {
    let server = Server::start(&["--engine", "lexical"]);
    // Each row repeats the id, which makes 50 MB. Two such answers fit, and a third does not.
    let mut item = text_of(84);
    item["id"] = "x".repeat(600_000).into();
    let ask = || {
        let mut client = server.connect();
        (client.post("/v1/statements", &item).head().status, client)
    };
    let unread = [ask(), ask(), ask()];
    assert_eq!(
        unread.each_ref().map(|(status, _)| *status),
        [200, 200, 503]
    );
    assert!(server.post("/v1/label", text_of(1000)).body.len() > 500_000);
    drop(unread);
    wait_until("room", || ask().0 == 200);
}

#[test]
fn concurrent_requests_share_batches_and_get_their_own_answers() {
    let server = slow_server(&[]);
    let request = |n: usize| {
        let path = ["/v1/label", "/v1/label?decode=viterbi&no-tokens"][n % 2];
        let text = format!("Ada sold {n} books. Bob left.");
        (path, json!({"id": n, "text": text}))
    };
    let mut clients = Vec::from_iter((0..40).map(|_| server.connect()));
    for (n, client) in clients.iter_mut().enumerate() {
        client.post(request(n).0, request(n).1);
    }
    let together = Vec::from_iter(clients.iter_mut().map(|client| client.response().ok()));
    assert!(server.metric("batches_total") < 40);
    for (n, record) in together.iter().enumerate() {
        assert_eq!(*record, server.post(request(n).0, request(n).1).ok());
        assert_eq!(record["id"], n);
    }
}

#[test]
fn short_requests_pass_a_long_one_which_is_dropped_when_its_client_leaves() {
    let server = slow_server(&[]);
    let long = occupy(&server);
    server.post("/v1/label", small()).ok();
    let medium = json!({"text": format!("{SENTENCE:20000}")});
    server.post("/v1/label", medium).ok();
    assert_eq!(server.metric("queue_length"), 1);

    drop(long);
    wait_until("it is dropped", || server.metric("abandoned_total") == 1);
    assert_eq!(server.metric("queue_length"), 0);
    // Once this is answered, the one thread is done with the batch that it had begun.
    server.post("/v1/label", small()).ok();
    let before = server.metric("sentences_total");
    server.post("/v1/label", small()).ok();
    assert_eq!(server.metric("sentences_total"), before + 1);
    assert!(before < MANY as u64);
}

#[test]
fn a_full_queue_answers_503_and_recovers() {
    let server = slow_server(&["--queue", "1"]);
    let long = occupy(&server);
    server.post("/v1/label", small()).fails(503, "busy");
    server.get("/healthz").ok();
    drop(long);
    wait_until("room", || server.metric("queue_length") == 0);
    server.post("/v1/label", small()).ok();
}

#[test]
fn neither_large_requests_nor_slow_senders_can_fill_the_queue() {
    let server = slow_server(&["--queue", "2"]);
    let _long = occupy(&server);
    server.post("/v1/label", text_of(1000)).fails(503, "busy");
    let mut slow = [server.connect(), server.connect()];
    for client in &mut slow {
        let headers = "Content-Length: 50\r\nExpect: 100-continue\r\n";
        assert_eq!(
            client.start("POST", "/v1/label", headers).head().status,
            100
        );
    }
    server.post("/v1/label", small()).ok();
}

#[test]
fn hundreds_of_clients_each_get_an_answer_or_a_503() {
    let server = Server::start(&["--queue", "8"]);
    let mut clients = Vec::from_iter((0..200).map(|_| server.connect()));
    for (n, client) in clients.iter_mut().enumerate() {
        client.post("/v1/label", json!({"id": n, "text": format!("{n} left.")}));
    }
    let mut answered = 0;
    for (n, client) in clients.iter_mut().enumerate() {
        match client.response() {
            response if response.status == 200 => {
                assert_eq!(response.ok()["id"], n);
                answered += 1;
            }
            response => _ = response.fails(503, "busy"),
        }
    }
    assert!(answered >= 8);
    assert_eq!(server.metric("queue_length"), 0);
}

#[test]
fn long_work_and_a_stalled_body_time_out() {
    let server = slow_server(&["--timeout", "0.3"]);
    let long = server.post("/v1/label", text_of(MANY));
    long.fails(503, "timeout");
    let mut client = server.connect();
    client.start("POST", "/v1/label", "Content-Length: 50\r\n");
    client.write("{").response().fails(503, "timeout");
    wait_until("room", || server.metric("queue_length") == 0);
    assert_eq!(server.metric("abandoned_total"), 0);
}

#[test]
fn a_client_that_does_not_read_its_answer_is_cut_off() {
    let server = slow_server(&["--timeout", "5"]);
    // Escaping makes this 20 MB, which no socket buffers.
    let item = json!({"id": "&".repeat(4_000_000), "text": ""});
    let mut client = server.connect();
    let response = client.post("/v1/label?to=html", item).head();
    assert_eq!(response.status, 200);
    std::thread::sleep(Duration::from_secs(7));
    let mut body = Vec::new();
    let _ = client.0.read_to_end(&mut body);
    assert!(body.len() < response.header("content-length").parse().unwrap());
}

#[test]
fn sigterm_lets_the_requests_under_way_finish() {
    let mut server = slow_server(&[]);
    let (mut idle, mut sending) = (server.connect(), server.connect());
    idle.post("/v1/label", small()).response().ok();
    let body = text_of(100).to_string();
    let headers = format!("Content-Length: {}\r\nExpect: 100-continue\r\n", body.len());
    let leave = sending.start("POST", "/v1/label", &headers).head();
    assert_eq!(leave.status, 100);

    server.signal("TERM");
    server.says("finishing");
    assert_eq!(idle.0.read(&mut [0]).unwrap(), 0);
    let record = sending.write(body).response().ok();
    assert_eq!(record["sentences"].as_array().unwrap().len(), 100);
    assert_eq!(server.child.wait().unwrap().code(), Some(0));
}
