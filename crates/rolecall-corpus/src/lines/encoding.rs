//! Which encoding a text has.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The detector is slow, and has made up its mind after this much.
const DETECTED_BYTES: usize = 64 << 10;

/// With fewer bytes outside ASCII, the detector may take `€€€` for Russian.
const CONVINCING_BYTES: usize = 12;

/// A country's domain tells the detector what to expect, which for English is Windows-1252.
const ENGLISH_DOMAIN: &[u8] = b"uk";

/// The encoding with this WHATWG label, with or without its hyphens and underscores.
pub fn encoding_named(label: &str) -> Option<&'static Encoding> {
    let spellings = [
        label.into(),
        label.replace(['-', '_'], ""),
        label.replace('_', "-"),
    ];
    let named = |label: &String| Encoding::for_label_no_replacement(label.as_bytes());
    spellings.iter().find_map(named)
}

/// English in UTF-16 has a zero in every other byte.
pub(super) fn unmarked_utf16(head: &[u8]) -> Option<&'static Encoding> {
    let pairs = head.chunks_exact(2);
    let mostly = |high: usize| {
        let plain = |pair: &&[u8]| pair[high] == 0 && pair[1 - high] >= b'\t';
        pairs.len() >= 2 && pairs.clone().filter(plain).count() * 3 > pairs.len() * 2
    };
    let orders = [(1, UTF_16LE), (0, UTF_16BE)];
    orders
        .into_iter()
        .find_map(|(high, encoding)| mostly(high).then_some(encoding))
}

/// Decodes a line at a time, because a file's first byte outside ASCII may come anywhere.
#[derive(Default)]
pub(super) struct Decoder {
    /// Whether the file is known to be UTF-8, so that other bytes are damage.
    pub is_utf8: bool,
    detector: Option<Box<EncodingDetector>>,
    detected_bytes: usize,
    non_ascii_bytes: usize,
}

impl Decoder {
    /// The text, and whether it may be misread.
    pub fn decode(&mut self, bytes: Vec<u8>) -> (String, bool) {
        let bytes = match String::from_utf8(bytes) {
            Ok(text) => {
                self.is_utf8 = self.is_utf8 || !text.is_ascii();
                return (text, false);
            }
            Err(error) => error.into_bytes(),
        };
        // A character may have been cut in half; but in Windows-1252, `É”` is valid UTF-8 too.
        let (valid, invalid) = utf8_counts(&bytes);
        let looks_utf8 = self.is_utf8 || valid > 0;
        if valid > invalid || (self.is_utf8 && valid > 0) {
            return (String::from_utf8_lossy(&bytes).into_owned(), true);
        }
        let guess = self.guess(&bytes);
        let encoding = if self.non_ascii_bytes < CONVINCING_BYTES {
            WINDOWS_1252
        } else {
            guess
        };
        let text = encoding.decode_without_bom_handling(&bytes).0.into_owned();
        let is_unassigned = |c| matches!(c, '\u{80}'..='\u{9f}');
        let damaged = looks_utf8 || guess != WINDOWS_1252 || text.contains(is_unassigned);
        (text, damaged)
    }

    fn guess(&mut self, line: &[u8]) -> &'static Encoding {
        let new = || Box::new(EncodingDetector::new(Iso2022JpDetection::Deny));
        let detector = self.detector.get_or_insert_with(new);
        if self.detected_bytes < DETECTED_BYTES {
            detector.feed(&line[..line.len().min(DETECTED_BYTES)], false);
            detector.feed(b"\n", false);
            self.detected_bytes += line.len();
            self.non_ascii_bytes += line.iter().filter(|byte| !byte.is_ascii()).count();
        }
        detector.guess(Some(ENGLISH_DOMAIN), Utf8Detection::Deny)
    }
}

/// How many sequences outside ASCII are valid UTF-8, and how many are not.
fn utf8_counts(bytes: &[u8]) -> (usize, usize) {
    let (mut valid, mut invalid) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        valid += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        invalid += usize::from(!chunk.invalid().is_empty());
    }
    (valid, invalid)
}
