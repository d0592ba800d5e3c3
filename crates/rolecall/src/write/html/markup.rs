//! The one way by which text gets into HTML.

use std::fmt;

/// Displays as its text, in an element or a quoted attribute, whatever that contains.
pub(super) struct Text<'a>(pub &'a str);

impl fmt::Display for Text<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut done = 0;
        for (at, character) in self.0.char_indices() {
            let replacement = match character {
                '&' => "&amp;",
                '<' => "&lt;",
                '>' => "&gt;",
                '"' => "&quot;",
                '\'' => "&#39;",
                '\t' | '\n' | '\r' => " ",
                _ if character.is_control() => "\u{fffd}",
                _ => continue,
            };
            formatter.write_str(&self.0[done..at])?;
            formatter.write_str(replacement)?;
            done = at + character.len_utf8();
        }
        formatter.write_str(&self.0[done..])
    }
}

/// Like [`Text`], but an ellipsis stands for all after this many characters.
pub(super) struct Clipped<'a>(pub &'a str, pub usize);

impl fmt::Display for Clipped<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.0.char_indices().nth(self.1) {
            Some((end, _)) => write!(formatter, "{}…", Text(&self.0[..end])),
            None => Text(self.0).fmt(formatter),
        }
    }
}

/// Appends formatted text to a `String`, which cannot fail.
macro_rules! put {
    ($html:expr, $($format:tt)+) => {{
        let _ = std::fmt::Write::write_fmt($html, format_args!($($format)+));
    }};
}
pub(super) use put;
