use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::text::normalize::{is_invisible, plain_character};

/// Each would take hours if a rule looked arbitrarily far ahead.
#[test]
fn long_repeats_are_linear() {
    #[rustfmt::skip]
    let units = [
        "a.", "a-", "a+", "co-", "1-", ")", "'", ". ", "www.", "a@", "🇫", "\u{301}", ":) ", "\n- ",
        "<a ", "<!--", "<script>", "<b></b>", "&", "*a ", "*", "[", "[a](", "](", "a[1]", "1,", "¹,",
        " ", "\u{c}", " \n", "a-\n", "> ", "1) ", "A. ", "A\n", "U.S. ", "(\n",
    ];
    for unit in units {
        let text = format!("It {}", unit.repeat(30_000));
        assert_slices(&text, &segments(&text));
    }
    let own = Abbreviations::default();
    assert!(segment(&",;".repeat(100), Split::Prose, &own, 199).is_none());
}

/// Sentences and their tokens slice the text in order, and none is empty.
fn assert_slices(text: &str, segments: &Segments) {
    let (mut first, mut offset) = (0, 0);
    assert_eq!(segments.extents.len(), segments.sentence_ends.len());
    for (extent, &end) in segments.extents.iter().zip(&segments.sentence_ends) {
        assert!(first < end && text.get(offset..extent.start).is_some());
        offset = extent.start;
        for token in &segments.tokens[first..end] {
            assert!(offset <= token.start && !is_blank(&text[token.clone()]));
            offset = token.end;
        }
        assert!(text.get(offset..extent.end).is_some());
        (first, offset) = (end, extent.end);
    }
    assert_eq!(first, segments.tokens.len());
}

fn is_blank(text: &str) -> bool {
    (text.chars()).all(|c| c.is_whitespace() || is_invisible(plain_character(c)))
}

/// A word, and a way to write it in which a reader still sees it.
fn marked_word() -> impl Strategy<Value = (&'static str, String)> {
    #[rustfmt::skip]
    let words = select(&[
        ("river", "river"), ("Maria", "Maria"), ("The", "The"), ("b", "b"), ("12", "12"),
        ("café", "caf&eacute;"), ("announced", "an-\nnounced"), ("Word", "<i>W</i>ord"),
    ]);
    #[rustfmt::skip]
    let marks = select(&[
        ("", ""), ("**", "**"), ("_", "_"), ("`", "`"), ("<b>", "</b>"), ("<p class=\"a\">", "</p>"),
        ("[", "](https://a.org/b)"), ("&quot;", "&quot;"), ("(", ")"), ("*", ""), ("< ", " >"),
        ("\n# ", "\n"), ("\n> ", ""), ("", "."), ("", ".[4]"), ("", ",†"), ("", "!"), ("", "..."),
    ]);
    let gaps = select(&[
        " ",
        " ",
        "\n",
        "\r\n",
        "\n\n",
        "\u{c}",
        "<br>",
        "&nbsp;",
        " * ",
        " <!-- a --> ",
    ]);
    (words, marks, gaps).prop_map(|((word, written), (open, close), gap)| {
        (word, format!("{open}{written}{close}{gap}"))
    })
}

/// Marks of every kind in any order, and any characters.
const DEBRIS: &str = concat!(
    r#"(\PC|[ \n\r\t\x00\x0c\u{200b}\u{301}\u{ad}.!?'’"()@#:/,&*$<>\[\]_`|¹†-]|[aAI19s]| | |"#,
    r"n't|www\.|http://|Dr|co|word|The|1\. |2\) |<b>|</b>|<p>|<sup>|</sup>|&amp;|&#10;|\]\(a\.b\)|",
    r"\[1\]|\n# |\n> |-\n|---|\*\*){0,40}",
);

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, ..crate::labeler::fake::seeded() })]

    #[test]
    fn no_visible_word_is_lost(marked in prop::collection::vec(marked_word(), 0..12)) {
        let (visible, text): (Vec<&str>, String) = marked.into_iter().unzip();
        let segments = segments(&text);
        assert_slices(&text, &segments);
        let found = words(&text, &segments).join(" ");
        let mut found = found.split([' ', '.']);
        for word in visible {
            prop_assert!(found.any(|found| found == word), "{word} in {text:?}");
        }
    }

    #[test]
    fn tokens_cover_all_that_is_seen(text in DEBRIS) {
        let segments = segments(&text);
        assert_slices(&text, &segments);
        let visible = |text: &str| text.replace(|c: char| is_blank(c.encode_utf8(&mut [0; 4])), "");
        prop_assert_eq!(visible(&words(&text, &segments).concat()), visible(View::of(&text).text()));
    }
}
