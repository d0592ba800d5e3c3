use std::cmp::Reverse;
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use rolecall_corpus::tree::Builder;
use rolecall_corpus::{Format, Frame, Sentence, Span, heads, penn, score};

use crate::{read, written};

const WORDS: [&str; 14] = [
    "cat", "Ada", "é", "猫", "#", "-", "*", "(", ":)", "(V*)", "1", "01", "\"", "a|b",
];
const TAGS: [&str; 8] = ["NN", "NNP", "VBD", "IN", "CC", ",", "#", "-LRB-"];
const PHRASES: [&str; 8] = ["S", "NP", "VP", "PP", "SBAR", "ADJP", "SQ", "QP"];
const ROLES: [&str; 7] = [
    "ARG0", "ARG1", "C-ARG1", "R-ARG0", "ARGM-TMP", "C-V", "OWNER",
];

/// Takes a word, a tag, the phrases that open before it, and how many may close after it.
fn with_tree(leaves: Vec<(&str, &str, Vec<&str>, usize)>) -> Sentence {
    let mut builder = Builder::default();
    builder.open("TOP").unwrap();
    for (word, tag, opened, closed) in leaves {
        opened.iter().for_each(|label| builder.open(label).unwrap());
        builder.leaf(tag, word).unwrap();
        (0..closed.min(builder.depth() - 1)).for_each(|_| builder.close().unwrap());
    }
    (0..builder.depth()).for_each(|_| builder.close().unwrap());
    builder.finish().unwrap().to_sentence()
}

/// Keeps the spans that nest in or stand beside the earlier ones.
fn frame(predicate: usize, length: usize, wanted: Vec<(&str, usize, usize)>) -> Frame {
    let mut spans = vec![Span::new("V", predicate, predicate + 1)];
    for (role, start, width) in wanted {
        let (start, end) = (start % length, length.min(start % length + width));
        let fits = |s: &Span| s.end <= start || end <= s.start || (s.start <= start && end < s.end);
        if spans.iter().all(fits) {
            spans.push(Span::new(role, start, end));
        }
    }
    spans.sort_by_key(|span| (span.start, Reverse(span.end)));
    Frame {
        predicate,
        frame_file: "give".into(),
        roleset: format!("give.{predicate:02}"),
        spans,
    }
}

fn sentences() -> impl Strategy<Value = Vec<Sentence>> {
    use prop::collection::{btree_map, vec};
    let leaf = (
        select(&WORDS[..]),
        select(&TAGS[..]),
        vec(select(&PHRASES[..]), 0..3),
        0..3usize,
    );
    let spans = vec((select(&ROLES[..]), 0..9usize, 1..5usize), 0..4);
    let parts = (
        vec(leaf, 1..9),
        btree_map(0..9usize, spans, 0..4),
        any::<[bool; 3]>(),
    );
    let sentence = parts.prop_map(|(leaves, frames, [partial, tagged, parsed])| {
        let mut sentence = Sentence {
            document: "a/b-c".into(),
            partial,
            ..with_tree(leaves)
        };
        let length = sentence.words.len();
        let frames = frames
            .into_iter()
            .filter(|(predicate, _)| *predicate < length);
        sentence.frames = frames
            .map(|(predicate, spans)| frame(predicate, length, spans))
            .collect();
        sentence.tags.retain(|_| tagged);
        sentence.parse_bits.retain(|_| parsed);
        sentence
    });
    let number = |(number, sentence)| Sentence { number, ..sentence };
    vec(sentence, 1..4).prop_map(move |all| all.into_iter().enumerate().map(number).collect())
}

/// The sentence without what the format has no place for.
fn as_kept_by(format: Format, mut sentence: Sentence) -> Sentence {
    if matches!(format, Format::Conll2005 | Format::Props | Format::Ptb) {
        sentence.document.clear();
    }
    if matches!(format, Format::Conllu | Format::Props) {
        sentence.parse_bits.clear();
    }
    if format == Format::Props {
        sentence.words.fill("_".into());
        sentence.tags.clear();
        sentence
            .frames
            .iter_mut()
            .for_each(|frame| frame.roleset.clear());
    }
    if format == Format::Ptb {
        sentence.frames.clear();
        sentence
            .words
            .iter_mut()
            .for_each(|word| *word = penn::unescape(word).into());
    }
    sentence.partial &= !matches!(format, Format::Props | Format::Ptb);
    Sentence {
        line: 0,
        ..sentence
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 2000, ..ProptestConfig::default() })]

    #[test]
    fn every_format_is_recognised_and_reads_back(sentences in sentences(), format in select(&Format::ALL[..])) {
        prop_assume!(format != Format::Ptb || sentences.iter().all(|s| !s.parse_bits.is_empty()), "no tree");
        let text = written(format, &sentences);
        prop_assert_eq!(Format::guess(Path::new("-"), &text), Some(format), "{}", text);
        let kept = |all: Vec<Sentence>| all.into_iter().map(|s| as_kept_by(format, s)).collect::<Vec<_>>();
        prop_assert_eq!(kept(read(format, &text)), kept(sentences), "{}", text);
    }

    #[test]
    fn damaged_text_gives_errors_or_sentences_that_can_be_used(
        sentences in sentences(),
        formats in [select(&Format::ALL[..]), select(&Format::ALL[..])],
        edits in prop::collection::vec((any::<prop::sample::Index>(), select(&b"()* \t\n-_#019\xff"[..])), 1..4),
    ) {
        let mut bytes = b"\n".to_vec();
        let _ = formats[0].write(&mut bytes, &sentences);
        for (index, byte) in edits {
            *index.get_mut(&mut bytes) = byte;
        }
        Format::guess(Path::new("-"), &String::from_utf8_lossy(&bytes));
        for sentence in formats.iter().flat_map(|format| format.read(&bytes[..])).flatten() {
            let length = sentence.words.len();
            let mut spans = sentence.frames.iter().flat_map(|frame| &frame.spans);
            prop_assert!(spans.all(|span| span.start < span.end && span.end <= length));
            let one = [sentence];
            let overall = score::score(&one, &one).unwrap().overall;
            prop_assert_eq!((overall.excess, overall.missed), (0, 0));
        }
    }

    #[test]
    fn content_heads_form_one_tree(sentences in sentences()) {
        for governors in sentences.iter().filter_map(heads::content_heads) {
            let root = heads::span_head(&governors, 0, governors.len());
            for word in 0..governors.len() {
                let path = std::iter::successors(Some(word), |&word| governors[word]);
                prop_assert_eq!(path.take(governors.len() + 1).last(), Some(root));
            }
        }
    }
}
