//! Measures what is lost by starting from raw text, on a split of the English Web Treebank.
//!
//!     cargo run --release --example raw_text -- PROPBANK_RELEASE UD_ENGLISH_EWT dev [MODEL]

use std::collections::{HashMap, HashSet};
use std::error::Error;
use std::fs;
use std::hash::Hash;
use std::ops::Range;
use std::path::Path;

use rolecall::{Document, Input, Labeler, Options};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct RawSentence {
    starts_paragraph: bool,
    text: String,
    words: Vec<String>,
}

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [propbank, ud, split, model @ ..] = &args[..] else {
        return Err(
            "usage: raw_text PROPBANK_RELEASE UD_ENGLISH_EWT train|dev|test [MODEL]".into(),
        );
    };
    let (propbank, ud) = (Path::new(propbank), Path::new(ud));
    let labeler = Labeler::builder()
        .model(model.first().map_or("embedded", String::as_str))
        .build()?;
    let mut documents = HashMap::new();
    for name in
        fs::read_to_string(propbank.join(format!("docs/evaluation/ewt.{split}.txt")))?.lines()
    {
        let name = name.trim().trim_end_matches(".conllu");
        let file = format!(
            "not-to-release/sources/{}.conllu",
            name.replacen("/00/", "/", 1)
        );
        documents.insert(
            format!("google/ewt/{name}"),
            read(&fs::read_to_string(ud.join(file))?),
        );
    }
    boundaries(&labeler, documents.values())?;

    let gold = rolecall_corpus::ewt::build(propbank, ud, split)?.sentences;
    let raw: Vec<&str> = gold
        .iter()
        .map(|s| documents[&s.document][s.number].text.as_str())
        .collect();
    let tokens = gold.iter().map(|sentence| Input::tokens(&sentence.words));
    roles("gold tokens", &labeler, &gold, tokens)?;
    roles(
        "raw sentences",
        &labeler,
        &gold,
        raw.iter().copied().map(Input::sentence),
    )?;
    roles(
        "raw sentences, split again",
        &labeler,
        &gold,
        raw.iter().copied().map(Input::text),
    )
}

fn read(conllu: &str) -> Vec<RawSentence> {
    let sentence = |block: &str| {
        let word = |line: &str| {
            let mut cells = line.split('\t');
            cells
                .next()?
                .parse::<usize>()
                .ok()
                .and(cells.next())
                .map(String::from)
        };
        Some(RawSentence {
            starts_paragraph: block.contains("# newpar"),
            text: block
                .lines()
                .find_map(|line| line.strip_prefix("# text = "))?
                .into(),
            words: block.lines().filter_map(word).collect(),
        })
    };
    conllu.split("\n\n").filter_map(sentence).collect()
}

/// Both sides are compared by offsets that leave out white space, on which they cannot differ.
fn visible(text: &str) -> usize {
    text.chars().filter(|c| !c.is_whitespace()).count()
}

/// The visible offsets of pieces that follow each other.
fn places<'a>(pieces: impl IntoIterator<Item = &'a str>) -> Vec<Range<usize>> {
    let mut end = 0;
    let place = |piece| {
        let start = end;
        end += visible(piece);
        start..end
    };
    pieces.into_iter().map(place).collect()
}

/// The visible offsets of a part of a document.
fn place(document: &Document, bytes: Range<usize>) -> Range<usize> {
    visible(&document.text()[..bytes.start])..visible(&document.text()[..bytes.end])
}

fn report<T: Eq + Hash>(name: &str, [gold, found]: &[HashSet<T>; 2]) {
    let f1 = 200.0 * gold.intersection(found).count() as f64 / (gold.len() + found.len()) as f64;
    println!("{f1:6.2}  {name} ({} in the gold)", gold.len());
}

/// A token or a sentence is right if both its ends are.
fn boundaries<'a>(
    labeler: &Labeler,
    documents: impl Iterator<Item = &'a Vec<RawSentence>>,
) -> Result<()> {
    let [mut tokens, mut sentences]: [[HashSet<_>; 2]; 2] = Default::default();
    for (index, gold) in documents.enumerate() {
        let joined = gold
            .iter()
            .flat_map(|s| [if s.starts_paragraph { "\n\n" } else { " " }, &s.text]);
        let input = Input::text(joined.collect::<String>()).with_predicates([]);
        let document = labeler.label_with(input, &Options::default())?;
        let here = |place| (index, place);
        let words = gold
            .iter()
            .flat_map(|sentence| &sentence.words)
            .map(String::as_str);
        tokens[0].extend(places(words).into_iter().map(here));
        sentences[0].extend(
            places(gold.iter().map(|s| s.text.as_str()))
                .into_iter()
                .map(here),
        );
        for sentence in document.sentences() {
            sentences[1].insert(here(place(&document, sentence.bytes())));
            tokens[1].extend(
                sentence
                    .tokens()
                    .iter()
                    .map(|token| here(place(&document, token.bytes()))),
            );
        }
    }
    report("token F1", &tokens);
    report("sentence F1", &sentences);
    Ok(())
}

/// End to end. An argument is right if its predicate, its role and both its ends are.
fn roles(
    name: &str,
    labeler: &Labeler,
    gold: &[rolecall_corpus::Sentence],
    inputs: impl Iterator<Item = Input>,
) -> Result<()> {
    let mut arguments: [HashSet<_>; 2] = Default::default();
    for (index, (record, sentence)) in labeler
        .stream(inputs, &Options::default())
        .zip(gold)
        .enumerate()
    {
        let words = places(sentence.words.iter().map(String::as_str));
        for frame in &sentence.frames {
            for span in frame.spans.iter().filter(|span| !span.is_predicate()) {
                let extent = words[span.start].start..words[span.end - 1].end;
                arguments[0].insert((
                    index,
                    words[frame.predicate].start,
                    span.role.clone(),
                    extent,
                ));
            }
        }
        let document = record?.into_document()?;
        for frame in document.frames() {
            let predicate = place(&document, frame.bytes()).start;
            for argument in frame.arguments() {
                let extent = place(&document, argument.bytes());
                arguments[1].insert((index, predicate, argument.role().into(), extent));
            }
        }
    }
    report(&format!("role F1 from {name}"), &arguments);
    Ok(())
}
