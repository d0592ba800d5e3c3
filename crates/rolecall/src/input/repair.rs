//! JSON as Python and hand editing leave it.

use super::limits::MAX_JSON_DEPTH;
use crate::Problem;

/// Puts JSON on one line, since parts of it are copied to the output, and checks its depth. Also
/// repairs it, and says what that was.
pub fn tidy(json: &str) -> Result<(String, Option<&'static str>), Problem> {
    let mut tidy = String::with_capacity(json.len());
    let (mut in_string, mut depth, mut repair) = (false, 0usize, None);
    let mut rest = json.trim_start_matches('\u{feff}').trim();
    while let Some(c) = rest.chars().next() {
        let mut length = c.len_utf8();
        let mut replacement = None;
        match (in_string, c) {
            (_, '"') => in_string = !in_string,
            (true, '\\') => match (code_unit(rest), rest.get(6..).and_then(code_unit)) {
                (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => length = 12,
                (Some(0xd800..0xe000), _) => {
                    repair = Some("half of a surrogate pair became U+FFFD");
                    (length, replacement) = (6, Some("\u{fffd}".to_owned()));
                }
                _ => length += rest[1..].chars().next().map_or(0, char::len_utf8),
            },
            (true, '\0'..' ') => {
                repair = Some("a control character in a string was not escaped");
                replacement = Some(format!("\\u{:04x}", u32::from(c)));
            }
            (false, '[' | '{') if depth == MAX_JSON_DEPTH => {
                let message =
                    format!("the JSON is nested over the limit of {MAX_JSON_DEPTH} levels");
                return Err(Problem::new("too_deep", message));
            }
            (false, '[' | '{') => depth += 1,
            (false, ']' | '}') => depth = depth.saturating_sub(1),
            // A space stays between two values, so that `[1 2]` does not turn into `[12]`.
            (false, ' ' | '\t' | '\n' | '\r') => {
                let next = rest.trim_ascii_start();
                let joins =
                    tidy.ends_with(char::is_alphanumeric) && !next.starts_with([',', ']', '}']);
                (length, replacement) = (
                    rest.len() - next.len(),
                    Some(if joins { " " } else { "" }.into()),
                );
            }
            (false, 'N' | 'I' | '-') => {
                if let Some(word) = ["NaN", "Infinity", "-Infinity"]
                    .iter()
                    .find(|w| rest.starts_with(**w))
                {
                    repair = Some("NaN or Infinity, which JSON does not have, became null");
                    (length, replacement) = (word.len(), Some("null".into()));
                }
            }
            _ => {}
        }
        tidy.push_str(replacement.as_deref().unwrap_or(&rest[..length]));
        rest = &rest[length..];
    }
    Ok((tidy, repair))
}

/// The value of a leading `\uXXXX`.
fn code_unit(text: &str) -> Option<u16> {
    let digits = text.strip_prefix("\\u")?.get(..4)?;
    u16::from_str_radix(digits, 16).ok()
}

/// The items of an array, as they are written, unless it is no array or is cut short. It follows
/// only brackets and quotes, so that each item can be repaired or refused by itself.
pub fn split_json_array(json: &str) -> Option<Vec<&str>> {
    let inside = json.trim_ascii().strip_prefix('[')?.strip_suffix(']')?;
    let (mut items, mut start, mut nesting) = (Vec::new(), 0, Nesting::default());
    for (at, byte) in inside.bytes().enumerate() {
        if nesting.is_outside() && byte == b']' {
            return None;
        } else if nesting.is_outside() && byte == b',' {
            items.push(inside[start..at].trim_ascii());
            start = at + 1;
        }
        nesting.pass(byte);
    }
    items.extend(Some(inside[start..].trim_ascii()).filter(|last| !last.is_empty()));
    nesting.is_outside().then_some(items)
}

/// How deep in brackets and quotes a place in some JSON is.
#[derive(Default)]
pub(crate) struct Nesting {
    pub depth: usize,
    pub in_string: bool,
    escaped: bool,
}

impl Nesting {
    pub fn pass(&mut self, byte: u8) {
        match byte {
            b'"' if !self.escaped => self.in_string = !self.in_string,
            b'{' | b'[' if !self.in_string => self.depth += 1,
            b'}' | b']' if !self.in_string => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self.escaped = byte == b'\\' && !self.escaped;
    }

    pub fn is_outside(&self) -> bool {
        self.depth == 0 && !self.in_string
    }
}
