mod markup;
mod properties;
mod sentences;
mod tokens;

use super::*;

fn segments(text: &str) -> Segments {
    segment(text, Split::Prose, &Abbreviations::default(), usize::MAX).unwrap()
}

/// The tokens as the model reads them.
fn words<'a>(text: &'a str, segments: &'a Segments) -> Vec<&'a str> {
    let mut words = Vec::from_iter(segments.tokens.iter().map(|token| &text[token.clone()]));
    for (index, spelling) in &segments.spellings {
        words[*index] = spelling;
    }
    words
}

/// Each expected text has spaces between its words, and ` | ` between its sentences.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let shown = |text: &str| {
        let segments = segments(text);
        let mut shown = Vec::new();
        for (index, word) in words(text, &segments).into_iter().enumerate() {
            shown.extend(segments.sentence_ends.contains(&index).then_some("|"));
            shown.push(word);
        }
        shown.join(" ")
    };
    let found = cases.iter().map(|(text, expected)| (shown(text), expected));
    let wrong = Vec::from_iter(found.filter(|(found, expected)| found != *expected));
    assert!(wrong.is_empty(), "{wrong:#?}");
}
