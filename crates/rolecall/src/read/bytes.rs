//! From a file's bytes to bytes that are compatible with ASCII and end their lines with `\n`.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

pub(super) type Bytes = Box<dyn Read + Send>;

/// Enough of a file to tell what it is.
const HEAD_BYTES: usize = 16 << 10;

/// Files that people take for text, by their first bytes.
const SIGNATURES: &[(&[u8], &str)] = &[
    (
        b"%PDF-",
        "a PDF file; extract its text first, with pdftotext for example",
    ),
    (
        b"{\\rtf",
        "an RTF (Word) document; save it as plain text first",
    ),
    (
        b"\xd0\xcf\x11\xe0",
        "a Word or Excel file; save it as plain text or CSV first",
    ),
    (
        b"PAR1\x15",
        "a Parquet file; export it as JSON Lines or CSV first",
    ),
    (
        b"\x28\xb5\x2f\xfd",
        "compressed with zstd; pipe it through zstdcat",
    ),
    (b"\xfd7zXZ\0", "compressed with xz; pipe it through xzcat"),
    (
        b"BZh91AY&SY",
        "compressed with bzip2; pipe it through bzcat",
    ),
    (b"\xff\xfe\0\0", "UTF-32 text; save it as UTF-8 first"),
    (b"\0\0\xfe\xff", "UTF-32 text; save it as UTF-8 first"),
];

/// The start of a stream, and the whole stream again. From a `live` one it takes no more than is
/// `enough`.
pub(super) fn peek(
    mut input: Bytes,
    live: bool,
    enough: impl Fn(&[u8]) -> bool,
) -> io::Result<(Vec<u8>, Bytes)> {
    let (mut head, mut length) = (vec![0; HEAD_BYTES], 0);
    while length < HEAD_BYTES && !(live && enough(&head[..length])) {
        match input.read(&mut head[length..]) {
            // A terminal would wait again after its end of input.
            Ok(0) => {
                input = Box::new(io::empty());
                break;
            }
            Ok(count) => length += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    head.truncate(length);
    Ok((head.clone(), Box::new(Cursor::new(head).chain(input))))
}

/// Fails with `InvalidData` for a file that is not text.
pub(super) fn open(
    input: Bytes,
    extension: &str,
    live: bool,
    encoding: Option<&'static Encoding>,
) -> io::Result<Bytes> {
    let enough = |head: &[u8]| head.len() >= 16 || head.contains(&b'\n');
    let (mut head, mut input) = peek(input, live, enough)?;
    if head.starts_with(&[0x1f, 0x8b]) {
        (head, input) = peek(Box::new(MultiGzDecoder::new(input)), live, enough)?;
    }
    let marked = Encoding::for_bom(&head).map(|(encoding, _)| encoding);
    let encoding = marked.or(encoding).or_else(|| unmarked_utf16(&head));
    if let Some(kind) =
        known_kind(&head, extension).or_else(|| encoding.is_none().then(|| binary(&head))?)
    {
        return Err(io::Error::new(
            io::ErrorKind::InvalidData,
            format!("this is {kind}"),
        ));
    }
    // UTF-8 passes unchanged, so that a damaged record can be told from its neighbours.
    if encoding.is_some_and(|encoding| encoding != encoding_rs::UTF_8) {
        input = Box::new(
            DecodeReaderBytesBuilder::new()
                .encoding(encoding)
                .build(input),
        );
    }
    Ok(Box::new(unix_line_ends(input)))
}

fn known_kind(head: &[u8], extension: &str) -> Option<&'static str> {
    let has = |name: &[u8]| head.windows(name.len()).any(|window| window == name);
    if head.starts_with(b"PK\x03\x04") {
        return Some(match extension {
            _ if extension == "docx" || has(b"word/") => {
                "a Word document; save it as plain text first"
            }
            _ if extension == "xlsx" || has(b"xl/work") => {
                "an Excel workbook; save it as CSV first"
            }
            _ => "a zip archive, or an office document; unpack it or save it as text first",
        });
    }
    if head.get(257..262) == Some(b"ustar") && head[100..].starts_with(b"0") && head.contains(&0) {
        return Some("a tar archive; unpack it first");
    }
    SIGNATURES
        .iter()
        .find(|(start, _)| head.starts_with(start))
        .map(|(_, kind)| *kind)
}

/// One byte in nine of compressed data is a control character; text has a few at most.
fn binary(head: &[u8]) -> Option<&'static str> {
    let is_control = |byte: &&u8| matches!(byte, 0..=8 | 14..=26 | 28..=31);
    let controls = head.iter().filter(is_control).count();
    (controls >= 32 && controls * 14 > head.len())
        .then_some("binary data; if it is text after all, name its encoding with --encoding")
}

/// English in UTF-16 has a zero in every other byte.
fn unmarked_utf16(head: &[u8]) -> Option<&'static Encoding> {
    let pairs = head.chunks_exact(2);
    let mostly = |high: usize| {
        let plain = |pair: &&[u8]| pair[high] == 0 && pair[1 - high] >= b'\t';
        pairs.len() >= 2 && pairs.clone().filter(plain).count() * 3 > pairs.len() * 2
    };
    [(1, UTF_16LE), (0, UTF_16BE)]
        .into_iter()
        .find(|(high, _)| mostly(*high))
        .map(|(_, e)| e)
}

/// Turns `\r\n`, `\r`, and the `\r\r\n` that a text-mode write on Windows leaves, into `\n`.
fn unix_line_ends(input: Bytes) -> impl Read + Send {
    let mut input = BufReader::new(input);
    let mut returns = 0;
    Refilled::new(move |output| {
        let chunk = input.fill_buf()?;
        for &byte in chunk {
            // The first `\r` ends a line at once. A second waits to see what follows it.
            match (byte, returns) {
                (b'\r', 1) | (b'\n', 1..) => {}
                (b'\r', _) => output.push(b'\n'),
                (_, 2) => output.extend([b'\n', byte]),
                _ => output.push(byte),
            }
            returns = if byte == b'\r' { 2.min(returns + 1) } else { 0 };
        }
        let length = chunk.len();
        input.consume(length);
        Ok(length > 0)
    })
}

/// A reader made of a function that appends some bytes, and returns `false` at the end.
pub(super) struct Refilled<F> {
    refill: F,
    buffer: Cursor<Vec<u8>>,
    ended: bool,
}

impl<F: FnMut(&mut Vec<u8>) -> io::Result<bool>> Refilled<F> {
    pub fn new(refill: F) -> Self {
        Self {
            refill,
            buffer: Cursor::default(),
            ended: false,
        }
    }
}

impl<F: FnMut(&mut Vec<u8>) -> io::Result<bool>> Read for Refilled<F> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        while !self.ended && self.buffer.fill_buf()?.is_empty() {
            self.buffer.set_position(0);
            self.buffer.get_mut().clear();
            self.ended = !(self.refill)(self.buffer.get_mut())?;
        }
        self.buffer.read(output)
    }
}
