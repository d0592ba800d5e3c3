//! What the built-in models must get right.
#![cfg(feature = "builtin-models")]

use std::collections::{BTreeMap, BTreeSet};

use rolecall::internal::{read_corpus, to_corpus};
use rolecall::{Input, Labeler, Options};
use rolecall_corpus::score::score;
use rolecall_corpus::{Span, test_data};

fn labeler(model: &str) -> Labeler {
    Labeler::builder().model(model).build().unwrap()
}

/// One line of `everyday.txt`.
#[derive(Default)]
struct Case<'a> {
    words: Vec<&'a str>,
    predicate: usize,
    roleset: &'a str,
    arguments: Vec<Span>,
}

impl<'a> Case<'a> {
    fn new(line: &'a str) -> Self {
        let (mut case, mut open) = (Self::default(), ("", 0));
        for token in line.split(' ') {
            if let Some(label) = token.strip_prefix('[') {
                open = (label, case.words.len());
                continue;
            }
            case.words.push(token.trim_end_matches(']'));
            match open {
                _ if !token.ends_with(']') => {}
                (roleset, at) if roleset.contains('.') => {
                    (case.roleset, case.predicate) = (roleset, at)
                }
                (role, start) => case
                    .arguments
                    .push(Span::new(role, start, case.words.len())),
            }
        }
        case
    }

    /// Whether the predicate is found with exactly its arguments, and whether with its roleset.
    fn judge(&self, labeler: &Labeler) -> [bool; 2] {
        let input = Input::tokens(self.words.iter().copied());
        let document = labeler.label_with(input, &Options::default()).unwrap();
        let frame = document.frames().find(|it| it.token() == self.predicate);
        frame.map_or([false; 2], |frame| {
            let arguments = frame.arguments().iter();
            let spans =
                arguments.map(|it| Span::new(it.role(), it.tokens().start, it.tokens().end));
            [
                spans.eq(self.arguments.clone()),
                frame.roleset() == self.roleset,
            ]
        })
    }
}

const PLAIN: [&str; 7] = [
    "[ARG0 Ana] [sell.01 sold] [ARG1 the cat] .",
    "[ARG0 The nurse] [wash.01 washed] [ARG1 the baby] .",
    "[ARG0 He] [kiss.01 kissed] [ARG1 his daughter] .",
    "[ARG1 Prices] have [rise.01 risen] .",
    "[ARG0 Bank] [cut.02 cuts] [ARG1 jobs]",
    "[ARG0 She] [cut.01 cut] [ARG1 it] [ARG3 with a knife] .",
    "[ARG0 The club] [resign.03 re-signed] [ARG1 the striker] .",
];

#[test]
fn plain_sentences_get_their_plain_frames() {
    for model in ["embedded", "fast"] {
        let labeler = labeler(model);
        for line in PLAIN {
            assert_eq!(
                Case::new(line).judge(&labeler),
                [true; 2],
                "{model}: {line}"
            );
        }
    }
}

#[test]
fn nearly_all_everyday_frames_are_wholly_right() {
    for model in ["embedded", "fast"] {
        assert_everyday_frames(model, &labeler(model));
    }
}

#[test]
#[ignore = "fetches 1.4 GB"]
fn large_finds_the_arguments_of_plain_and_everyday_sentences() {
    let labeler = labeler("large");
    assert_everyday_frames("large", &labeler);
    // Not the rolesets: `large-1` gives "Bank cuts jobs" `cut.01`, where `cut.02` is right.
    for line in PLAIN {
        let [arguments, _] = Case::new(line).judge(&labeler);
        assert!(arguments, "{line}");
    }
}

/// `--nocapture` shows the figures that docs/models.md quotes.
fn assert_everyday_frames(model: &str, labeler: &Labeler) {
    let counts = everyday_counts(labeler);
    println!("{model}: {counts:?}");
    let [all, right, _] = counts["all"];
    assert!(right * 100 >= all * 97, "{model}: {counts:?}");
}

/// By kind: the sentences, those with the right arguments, and those with the roleset too.
fn everyday_counts(labeler: &Labeler) -> BTreeMap<&'static str, [usize; 3]> {
    let (mut counts, mut kind) = (BTreeMap::<_, [usize; 3]>::new(), "");
    for line in include_str!("everyday.txt").lines() {
        kind = line.strip_prefix("## ").unwrap_or(kind);
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let [arguments, roleset] = Case::new(line).judge(labeler);
        for name in [kind, "all"] {
            let sums = counts.entry(name).or_default().iter_mut();
            (sums.zip([true, arguments, arguments && roleset]))
                .for_each(|(sum, it)| *sum += usize::from(it));
        }
    }
    counts
}

#[test]
fn irregular_and_hyphenated_verbs_get_their_lemma_from_every_model() {
    let cases = [
        ("The river has risen.", "rise"),
        ("They fought the plan.", "fight"),
        ("He drank the milk.", "drink"),
        ("She undid the knot.", "undo"),
        ("We analysed the soil.", "analyze"),
        ("She was taping the show.", "tape"),
        ("She was tapping the glass.", "tap"),
        ("He griped about the food.", "gripe"),
        ("The lawn sloped to the river.", "slope"),
        ("They stoped the car.", "stop"),
        ("She re-covered the sofa.", "re-cover"),
        ("They re-elected the mayor.", "reelect"),
        ("We fine-tuned the model.", "finetune"),
        ("They mass-produced the toys.", "massproduce"),
    ];
    for model in [
        "embedded",
        "fast",
        "embedded-1",
        "embedded-2",
        "embedded-3",
        "constituent",
    ] {
        let labeler = labeler(model);
        for (text, lemma) in cases {
            let document = labeler.label(text).unwrap();
            let lemmas = BTreeSet::from_iter(document.frames().map(|frame| frame.lemma()));
            assert!(lemmas.contains(lemma), "{model}: {text} {lemmas:?}");
        }
    }
}

#[test]
fn a_hyphenated_verb_is_one_predicate() {
    for model in ["embedded", "fast", "embedded-1", "embedded-2", "embedded-3"] {
        let labeler = labeler(model);
        for verb in ["fine-tuned", "mass-produced", "spray-painted"] {
            let document = labeler.label(&format!("They {verb} the cars.")).unwrap();
            let [frame] = Vec::from_iter(document.frames())[..] else {
                panic!("{model}: {document:?}");
            };
            let arguments = frame.arguments().iter().map(|it| (it.role(), it.text()));
            let expected = [("ARG0", "They"), ("ARG1", "the cars")];
            assert_eq!(Vec::from_iter(arguments), expected, "{model}: {verb}");
            assert_eq!(frame.particles().len(), 2, "{model}: {verb}");
        }
    }
}

/// Each floor is about a point under the model's score, which rounding moves by far less.
#[test]
fn each_model_keeps_its_f1_on_a_sample_of_dev() {
    let Some(data) = test_data() else { return };
    let dev = read_corpus(&data.join("ewt/dev.conll")).unwrap();
    let gold: Vec<_> = dev.into_iter().step_by(8).collect();
    let floors = [
        ("embedded", 84.5),
        ("embedded-3", 84.2),
        ("fast", 83.7),
        ("embedded-2", 83.1),
        ("embedded-1", 81.0),
        ("constituent", 79.2),
    ];
    for (model, floor) in floors {
        // Without its trees, so that the constituent model's parser counts too.
        let inputs = gold.iter().map(|sentence| {
            let predicates = sentence.frames.iter().map(|frame| frame.predicate);
            Input::tokens(&sentence.words).with_predicates(predicates)
        });
        let records = labeler(model).label_batch(inputs, &Options::default());
        let predicted: Vec<_> = records.unwrap().iter().flat_map(to_corpus).collect();
        let f1 = score(&gold, &predicted).unwrap().overall.f1();
        println!("{model}: {f1:.2}");
        assert!(f1 >= floor, "{model}: {f1:.2}");
    }
}
