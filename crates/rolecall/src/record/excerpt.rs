//! A stretch of a record's text.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// Points into the text rather than copying it, so that offsets and text cannot disagree and a
/// token costs no allocation. The limit on records keeps offsets far below `u32::MAX`.
#[derive(Clone)]
pub(crate) struct Excerpt {
    whole: Arc<str>,
    bytes: Range<u32>,
    chars: Range<u32>,
}

impl Excerpt {
    pub fn new(whole: &Arc<str>, bytes: Range<usize>, chars: Range<usize>) -> Self {
        Self {
            whole: whole.clone(),
            bytes: bytes.start as u32..bytes.end as u32,
            chars: chars.start as u32..chars.end as u32,
        }
    }

    /// Counts code points in one pass; `ranges` are bytes, in order.
    pub fn each(
        whole: &Arc<str>,
        ranges: impl Iterator<Item = Range<usize>>,
    ) -> impl Iterator<Item = Self> {
        let (mut byte, mut chars) = (0, 0);
        let mut chars_before = move |offset: usize| {
            chars += whole[byte..offset].chars().count();
            byte = offset;
            chars
        };
        ranges.map(move |bytes| {
            let chars = chars_before(bytes.start)..chars_before(bytes.end);
            Self::new(whole, bytes, chars)
        })
    }

    /// From the start of this excerpt to the end of a later one.
    pub fn through(&self, last: &Self) -> Self {
        Self {
            whole: self.whole.clone(),
            bytes: self.bytes.start..last.bytes.end,
            chars: self.chars.start..last.chars.end,
        }
    }

    pub fn text(&self) -> &str {
        &self.whole[self.bytes()]
    }

    pub fn bytes(&self) -> Range<usize> {
        self.bytes.start as usize..self.bytes.end as usize
    }

    pub fn chars(&self) -> Range<usize> {
        self.chars.start as usize..self.chars.end as usize
    }
}

impl PartialEq for Excerpt {
    fn eq(&self, other: &Self) -> bool {
        self.chars == other.chars && self.text() == other.text()
    }
}

impl fmt::Debug for Excerpt {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:?} at {:?}", self.text(), self.chars)
    }
}

/// Gives a type the accessors of the excerpt at the given field.
macro_rules! excerpt_accessors {
    ($($field:ident).+) => {
        /// Exactly as it is written in the document.
        pub fn text(&self) -> &str {
            self.$($field).+.text()
        }

        /// Where it is in the document's text, in code points, as in the JSON record.
        pub fn chars(&self) -> std::ops::Range<usize> {
            self.$($field).+.chars()
        }

        /// Where it is in the document's text, in bytes, for slicing a Rust string.
        pub fn bytes(&self) -> std::ops::Range<usize> {
            self.$($field).+.bytes()
        }
    };
}
pub(super) use excerpt_accessors;
