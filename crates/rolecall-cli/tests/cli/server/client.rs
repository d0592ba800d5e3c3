//! HTTP by hand, so that a test can stop halfway through a request or leave without its answer.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::Value;

pub struct Connection(pub BufReader<TcpStream>);

#[derive(Debug)]
pub struct Response {
    pub status: u16,
    head: String,
    pub body: String,
}

impl Connection {
    pub fn open(address: &str) -> Self {
        let stream = TcpStream::connect(address).unwrap();
        let patience = Some(Duration::from_secs(120));
        stream.set_read_timeout(patience).unwrap();
        Self(BufReader::new(stream))
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.0.get_mut().write_all(bytes.as_ref()).unwrap();
        self
    }

    /// Each of `headers` ends in a line break.
    pub fn start(&mut self, method: &str, path: &str, headers: &str) -> &mut Self {
        self.write(format!(
            "{method} {path} HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n"
        ))
    }

    pub fn send(&mut self, method: &str, path: &str, headers: &str, body: &[u8]) -> &mut Self {
        let headers = format!("{headers}Content-Length: {}\r\n", body.len());
        self.start(method, path, &headers).write(body)
    }

    pub fn post(&mut self, path: &str, body: impl ToString) -> &mut Self {
        self.send("POST", path, "", body.to_string().as_bytes())
    }

    /// A response without its body.
    pub fn head(&mut self) -> Response {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            assert_ne!(self.0.read_line(&mut head).unwrap(), 0, "closed: {head}");
        }
        Response {
            status: head[9..12].parse().unwrap(),
            head,
            body: String::new(),
        }
    }

    pub fn response(&mut self) -> Response {
        let mut response = self.head();
        let mut body = vec![0; response.header("content-length").parse().unwrap()];
        self.0.read_exact(&mut body).unwrap();
        response.body = String::from_utf8_lossy(&body).into();
        response
    }
}

impl Response {
    /// Empty if it is absent.
    pub fn header(&self, name: &str) -> &str {
        let mut lines = self.head.lines();
        let value = lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
        value.unwrap_or_default()
    }

    #[track_caller]
    pub fn ok(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        assert_eq!(self.header("content-type"), "application/json");
        serde_json::from_str(&self.body).unwrap()
    }

    /// Checks that it is this failure, in the form that all have, and returns its message.
    #[track_caller]
    pub fn fails(&self, status: u16, code: &str) -> String {
        assert_eq!(self.status, status, "{:.300}", self.body);
        assert_eq!(self.header("content-type"), "application/json");
        assert_eq!(self.header("retry-after") == "1", status == 503);
        let failure: Value = serde_json::from_str(&self.body).unwrap();
        assert_eq!(failure["code"], code, "{failure}");
        failure["error"].as_str().unwrap().into()
    }
}
