//! From a file's bytes to bytes that are compatible with ASCII.

use std::io::{self, Cursor, Read};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use infer::MatcherType;

use super::encoding::unmarked_utf16;

pub type Bytes = Box<dyn Read + Send>;

/// Enough of a file to tell what it is.
const HEAD_BYTES: usize = 16 << 10;

/// The start of a stream, and the whole stream again. From a `live` one it takes no more than is
/// `enough`.
pub fn peek(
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

/// Undoes gzip, and the `encoding` unless a byte order mark names another. Fails with
/// `InvalidData` for a file that is not text.
pub fn decode(input: Bytes, live: bool, encoding: Option<&'static Encoding>) -> io::Result<Bytes> {
    let enough = |head: &[u8]| head.len() >= 16 || head.contains(&b'\n');
    let (mut head, mut input) = peek(input, live, enough)?;
    if infer::archive::is_gz(&head) {
        (head, input) = peek(Box::new(MultiGzDecoder::new(input)), live, enough)?;
    }
    let marked = Encoding::for_bom(&head).map(|(encoding, _)| encoding);
    let encoding = marked.or(encoding).or_else(|| unmarked_utf16(&head));
    if let Some(kind) = other_kind(&head, encoding) {
        let message = format!("this is {kind}");
        return Err(io::Error::new(io::ErrorKind::InvalidData, message));
    }
    // UTF-8 passes unchanged, so that a damaged record can be told from its neighbours.
    Ok(match encoding.filter(|&encoding| encoding != UTF_8) {
        None => input,
        known => Box::new(DecodeReaderBytesBuilder::new().encoding(known).build(input)),
    })
}

/// What a file is, and what to do about it, if it is not text.
fn other_kind(head: &[u8], encoding: Option<&'static Encoding>) -> Option<String> {
    if let [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] = head {
        return Some("UTF-32 text; save it as UTF-8 first".into());
    }
    let is_control = |byte: &&u8| matches!(byte, 0..=8 | 14..=26 | 28..=31);
    let controls = head.iter().filter(is_control).count();
    // Some signatures are two letters, and a text may start with "BMW".
    let is_credible = |kind: &infer::Type| {
        let has_controls = controls > 0 && encoding.is_none_or(Encoding::is_ascii_compatible);
        kind.matcher_type() != MatcherType::Text
            && (has_controls || matches!(kind.extension(), "pdf" | "rtf"))
    };
    // One byte in nine of compressed data is a control character; text has a few at most.
    let is_binary = encoding.is_none() && controls >= 32 && controls * 14 > head.len();
    let binary = "binary data; if it is text after all, name its encoding with --encoding";
    match infer::get(head).filter(is_credible) {
        Some(kind) => Some(describe(kind.extension())),
        None => is_binary.then(|| binary.into()),
    }
}

fn describe(extension: &str) -> String {
    let compressed = |tool| format!("compressed as .{extension}; pipe it through {tool}");
    match extension {
        "pdf" => "a PDF file; extract its text first, with pdftotext for example".into(),
        "rtf" => "an RTF (Word) document; save it as plain text first".into(),
        "docx" => "a Word document; save it as plain text first".into(),
        "doc" | "xls" => {
            "an old Word or Excel file; save it as plain text, CSV or xlsx first".into()
        }
        "ods" | "xlsx" => "a workbook, which cannot be read here; save it as CSV first".into(),
        "zip" => "a zip archive, or a Word or other office document; \
                  unpack it or save it as text first"
            .into(),
        "tar" | "7z" | "rar" => format!("a {extension} archive; unpack it first"),
        "zst" => compressed("zstdcat"),
        "xz" => compressed("xzcat"),
        "bz2" => compressed("bzcat"),
        _ => format!("a .{extension} file, not text"),
    }
}
