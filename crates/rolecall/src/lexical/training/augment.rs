//! Sentences rewritten as headlines, shouting or speech, with the labels of the clean ones.

use fastrand::Rng;
use rolecall_corpus::{Sentence, UNKNOWN_TAG};

use super::recipe::Augment;

/// A longer sentence makes no likely headline, and two of them a slow chart.
const MOST_WORDS: usize = 20;

pub(super) fn augment(clean: Vec<Sentence>, shares: &Augment, random: &mut Rng) -> Vec<Sentence> {
    let mut rewritten = Vec::new();
    let mut waiting: Option<Sentence> = None;
    for mut sentence in clean {
        let is_short = sentence.words.len() <= MOST_WORDS;
        let mut draw = |share: f32| random.f32() < share;
        if is_short && draw(shares.joined) {
            match waiting.take() {
                Some(first) => rewritten.push(join(first, sentence, draw(0.75))),
                None => waiting = Some(sentence),
            }
            continue;
        }
        if is_short && draw(shares.headline) {
            headline(&mut sentence, draw(0.5));
        } else if draw(shares.unpunctuated) {
            unpunctuate(&mut sentence);
        } else if draw(shares.capitals) {
            respell(&mut sentence, str::to_uppercase);
        }
        rewritten.push(sentence);
    }
    rewritten.extend(waiting);
    rewritten
}

fn respell(sentence: &mut Sentence, spell: impl Fn(&str) -> String) {
    sentence.words.iter_mut().for_each(|it| *it = spell(it));
}

fn headline(sentence: &mut Sentence, title_case: bool) {
    let last = sentence.words.len() - 1;
    remove(sentence, |at, word| {
        matches!(&*word.to_lowercase(), "a" | "an" | "the") || (at == last && word == ".")
    });
    let capitalised = if title_case { usize::MAX } else { 1 };
    for word in sentence.words.iter_mut().take(capitalised) {
        if let Some(initial) = word.get_mut(..1) {
            initial.make_ascii_uppercase();
        }
    }
}

fn unpunctuate(sentence: &mut Sentence) {
    remove(sentence, |_, word| {
        word.chars().all(|c| ".,;:!?\"“”`…".contains(c))
    });
    respell(sentence, str::to_lowercase);
}

/// As a splitter leaves two sentences whose boundary it missed, or as speech is transcribed.
fn join(mut first: Sentence, mut second: Sentence, as_speech: bool) -> Sentence {
    for sentence in [&mut first, &mut second] {
        if as_speech {
            unpunctuate(sentence);
        }
        (sentence.tags).resize(sentence.words.len(), UNKNOWN_TAG.into());
    }
    let offset = first.words.len();
    renumber(&mut second, |at| at + offset);
    first.words.extend(second.words);
    first.tags.extend(second.tags);
    first.frames.extend(second.frames);
    first.parse_bits.clear();
    first.partial |= second.partial;
    first
}

/// Predicates stay, and so does a sentence of which nothing would be left.
fn remove(sentence: &mut Sentence, goes: impl Fn(usize, &str) -> bool) {
    let is_predicate = |at| sentence.frames.iter().any(|frame| frame.predicate == at);
    let kept: Vec<usize> = (0..sentence.words.len())
        .filter(|&at| is_predicate(at) || !goes(at, &sentence.words[at]))
        .collect();
    if kept.is_empty() || kept.len() == sentence.words.len() {
        return;
    }
    renumber(sentence, |at| kept.partition_point(|&word| word < at));
    for column in [&mut sentence.words, &mut sentence.tags] {
        *column = kept
            .iter()
            .filter_map(|&at| column.get(at).cloned())
            .collect();
    }
    sentence.parse_bits.clear();
}

fn renumber(sentence: &mut Sentence, place: impl Fn(usize) -> usize) {
    for frame in &mut sentence.frames {
        frame.predicate = place(frame.predicate);
        frame.spans.retain_mut(|span| {
            (span.start, span.end) = (place(span.start), place(span.end));
            span.start < span.end
        });
    }
}

#[cfg(test)]
mod tests {
    use rolecall_corpus::{Frame, Span};

    use super::*;

    fn sentence() -> Sentence {
        let arguments = [Span::new("ARG0", 0, 2), Span::new("ARG1", 3, 8)].into_iter();
        let words = "The bank cut a branch , an office .".split(' ');
        Sentence {
            words: words.map(String::from).collect(),
            frames: vec![Frame::new(2, "cut", "cut.02", [].into_iter(), arguments)],
            ..Sentence::default()
        }
    }

    fn spans(sentence: &Sentence) -> String {
        let text = |span: &Span| sentence.words[span.start..span.end].join(" ");
        let spans = sentence.frames.iter().flat_map(|frame| &frame.spans);
        spans
            .map(|it| format!("[{} {}]", it.role, text(it)))
            .collect()
    }

    #[test]
    fn a_headline_keeps_its_roles() {
        let mut sentence = sentence();
        headline(&mut sentence, true);
        assert_eq!(spans(&sentence), "[ARG0 Bank][V Cut][ARG1 Branch , Office]");
        assert_eq!((sentence.words.len(), sentence.frames[0].predicate), (5, 1));
    }

    #[test]
    fn joined_speech_keeps_the_roles_of_both_sentences() {
        let joined = join(sentence(), sentence(), true);
        let each = "[ARG0 the bank][V cut][ARG1 a branch an office]";
        assert_eq!(spans(&joined), each.repeat(2));
        assert_eq!((joined.words.len(), joined.frames[1].predicate), (14, 9));
    }

    #[test]
    fn no_frame_is_lost_and_no_share_means_no_change() {
        let (clean, random) = (vec![sentence(); 99], &mut Rng::with_seed(1));
        assert_eq!(augment(clean.clone(), &Augment::default(), random), clean);
        let shares = Augment {
            headline: 0.3,
            capitals: 0.3,
            unpunctuated: 0.3,
            joined: 0.3,
        };
        let rewritten = augment(clean, &shares, random);
        assert!(rewritten.len() < 99);
        assert_eq!(
            rewritten.iter().map(|it| it.frames.len()).sum::<usize>(),
            99
        );
    }
}
