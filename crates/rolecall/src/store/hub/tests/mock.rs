//! A hub on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::{Arc, Mutex};

#[derive(Clone, Debug)]
pub struct Request {
    pub path: String,
    pub offset: Option<usize>,
    pub authorization: Option<String>,
    /// How many came before it for the same file.
    pub earlier: usize,
}

impl Request {
    pub fn file(&self) -> &str {
        self.path.rsplit('/').next().unwrap()
    }
}

pub struct Mock {
    pub endpoint: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Mock {
    pub fn start(answer: impl Fn(&Request, &TcpStream) + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        let (requests, answer) = (Arc::<Mutex<Vec<Request>>>::default(), Arc::new(answer));
        let log = requests.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let mut request = read(&stream);
                let mut log = log.lock().unwrap();
                request.earlier = log.iter().filter(|r| r.file() == request.file()).count();
                log.push(request.clone());
                let answer = answer.clone();
                std::thread::spawn(move || answer(&request, &stream));
            }
        });
        Self { endpoint, requests }
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    /// The offsets that a file was asked from.
    pub fn offsets(&self, file: &str) -> Vec<Option<usize>> {
        let requests = self.requests().into_iter();
        Vec::from_iter(requests.filter(|r| r.file() == file).map(|r| r.offset))
    }
}

fn read(stream: &TcpStream) -> Request {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    let lines = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
    let header = |start| lines.iter().find_map(|line| line.strip_prefix(start));
    Request {
        path: lines[0].split(' ').nth(1).unwrap().into(),
        offset: header("range: bytes=").map(|range| range.trim_end_matches('-').parse().unwrap()),
        authorization: header("authorization: ").map(String::from),
        earlier: 0,
    }
}

/// A file of a tiny encoder.
pub fn content(file: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/encoder");
    std::fs::read(folder.join(file)).unwrap()
}

/// `head` is the status and any headers; `length` is what the body is said to have.
pub fn send(mut stream: &TcpStream, head: &str, length: usize, body: &[u8]) {
    let head = format!("HTTP/1.1 {head}\r\ncontent-length: {length}\r\nconnection: close\r\n\r\n");
    let _ = stream.write_all(&[head.as_bytes(), body].concat());
}

/// Answers as the hub does, but sends at most `limit` bytes.
pub fn serve_part(request: &Request, stream: &TcpStream, limit: usize) {
    let content = content(request.file());
    let length = content.len();
    let head = match request.offset {
        None => "200 OK".into(),
        Some(offset) if offset >= length => return send(stream, "416 Past The End", 0, b""),
        Some(offset) => format!(
            "206 Part\r\ncontent-range: bytes {offset}-{}/{length}",
            length - 1
        ),
    };
    let rest = &content[request.offset.unwrap_or(0)..];
    send(stream, &head, rest.len(), &rest[..limit.min(rest.len())]);
}

pub fn serve(request: &Request, stream: &TcpStream) {
    serve_part(request, stream, usize::MAX);
}

/// Says nothing until the client hangs up.
pub fn stall(mut stream: &TcpStream) {
    let _ = std::io::copy(&mut stream, &mut std::io::sink());
}
