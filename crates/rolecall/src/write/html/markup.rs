//! The one way by which text gets into HTML.

use std::fmt;

/// Displays as its text, in an element or a quoted attribute, whatever that contains.
pub struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        // HTML and XML have no spelling for most control characters.
        let is_unspellable = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        for part in self.0.split_inclusive(is_unspellable) {
            let printable = part.trim_end_matches(is_unspellable);
            formatter.write_str(&html_escape::encode_quoted_attribute(printable))?;
            formatter.write_str(match &part[printable.len()..] {
                "" => "",
                control if control.trim().is_empty() => " ",
                _ => "\u{fffd}",
            })?;
        }
        Ok(())
    }
}

/// Like [`Escaped`], but an ellipsis stands for all after this many characters.
pub(crate) struct Clipped<'a>(pub &'a str, pub usize);

impl fmt::Display for Clipped<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.0.char_indices().nth(self.1) {
            Some((end, _)) => write!(formatter, "{}…", Escaped(&self.0[..end])),
            None => Escaped(self.0).fmt(formatter),
        }
    }
}

/// Appends formatted text to a `String`, which cannot fail.
macro_rules! put {
    ($html:expr, $($format:tt)+) => {{
        let _ = std::fmt::Write::write_fmt($html, format_args!($($format)+));
    }};
}
pub(crate) use put;
