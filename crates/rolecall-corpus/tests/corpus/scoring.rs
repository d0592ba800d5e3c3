use rolecall_corpus::Sentence;
use rolecall_corpus::score::{Counts, official, score};

use crate::{Marked, sentence};

const TEXT: &str = "Ada , Bob said , left town";
const SAID: &[Marked] = &[
    ("ARG1", 0, 1),
    ("ARG0", 2, 3),
    ("V", 3, 4),
    ("C-ARG1", 5, 7),
];
const LEFT: &[Marked] = &[("ARG0", 0, 1), ("V", 5, 6), ("ARG1", 6, 7)];

fn counts(counts: Counts) -> (usize, usize, usize) {
    (counts.correct, counts.excess, counts.missed)
}

fn corpus(frames: &[(&str, &[Marked])]) -> [Sentence; 1] {
    [sentence(TEXT, frames)]
}

#[test]
fn a_continued_argument_is_right_only_as_a_whole() {
    let gold = corpus(&[("say.01", SAID)]);
    let against = |spans| counts(score(&gold, &corpus(&[("say.01", spans)])).unwrap().overall);
    assert_eq!(against(SAID), (2, 0, 0));
    assert_eq!(against(&SAID[..3]), (1, 1, 1));
    assert_eq!(
        against(&[("C-ARG1", 0, 1), ("V", 3, 5), ("C-ARG1", 5, 7)]),
        (1, 0, 1)
    );
    assert_eq!(
        against(&[
            ("ARG1", 0, 1),
            ("R-ARG0", 2, 3),
            ("V", 3, 4),
            ("ARG1", 5, 7)
        ]),
        (0, 3, 2)
    );
}

#[test]
fn arguments_of_a_wrong_predicate_are_errors_except_officially() {
    let (gold, predicted) = (
        corpus(&[("leave.11", LEFT)]),
        corpus(&[("say.01", SAID), ("leave.02", LEFT)]),
    );
    let scores = score(&gold, &predicted).unwrap();
    assert_eq!(
        (counts(scores.overall), counts(scores.predicates)),
        ((2, 2, 0), (1, 1, 0))
    );
    assert_eq!(
        (scores.overall.precision(), scores.overall.recall()),
        (50.0, 100.0)
    );
    assert!((scores.overall.f1() - 200.0 / 3.0).abs() < 1e-9);
    assert_eq!((scores.rolesets.total, scores.roleset_accuracy()), (1, 0.0));
    assert_eq!(counts(score(&predicted, &gold).unwrap().overall), (2, 0, 2));
    let report = official(&gold, &predicted).unwrap();
    assert_eq!(counts(report.overall), (2, 0, 0));
    assert!(
        report.warnings[0].starts_with("WARNING : sentence 0 : verb say at position 3 : found")
    );
}

#[test]
fn a_partial_gold_has_no_wrong_predicates() {
    let mut gold = corpus(&[("leave.11", LEFT)]);
    gold[0].partial = true;
    let scores = score(&gold, &corpus(&[("say.01", SAID), ("leave.11", LEFT)])).unwrap();
    assert_eq!(
        (scores.overall.f1(), scores.predicates.f1()),
        (100.0, 100.0)
    );
}

#[test]
fn kinds_follow_the_gold_tags() {
    let mut gold = corpus(&[("say.01", SAID), ("leave.11", LEFT)]);
    gold[0].tags = ["NNP", ",", "NNP", "VBD", ",", "NN", "NN"]
        .map(String::from)
        .into();
    let scores = score(&gold, &corpus(&[("say.01", SAID)])).unwrap();
    assert_eq!(
        (counts(scores.verbs), counts(scores.nouns)),
        ((2, 0, 0), (0, 0, 2))
    );
    assert_eq!(counts(scores.roles["ARG0"]), (1, 0, 1));
}

#[test]
fn the_official_report_misses_everything_under_another_lemma() {
    let gold = corpus(&[("say.01", SAID), ("leave.11", LEFT)]);
    let wider_verb = [("ARG0", 0, 1), ("V", 5, 6), ("C-V", 4, 5), ("ARG1", 6, 7)];
    let predicted = corpus(&[("tell.01", SAID), ("leave.11", &wider_verb)]);
    let expected = "\
Number of Sentences    :           1
Number of Propositions :           2
Percentage of perfect props :  50.00

              corr.  excess  missed    prec.    rec.      F1
------------------------------------------------------------
   Overall        2       0       2   100.00   50.00   66.67
----------
      ARG0        1       0       1   100.00   50.00   66.67
      ARG1        1       0       1   100.00   50.00   66.67
------------------------------------------------------------
         V        1       1       1    50.00   50.00   50.00
------------------------------------------------------------
";
    assert_eq!(official(&gold, &predicted).unwrap().to_string(), expected);
}

#[test]
fn the_first_sentence_that_differs_is_named() {
    let all = |texts: &[&str]| {
        texts
            .iter()
            .map(|text| sentence(text, &[]))
            .collect::<Vec<_>>()
    };
    let gold = all(&["( a", "b c", "d"]);
    let message = |texts| score(&gold, &all(texts)).unwrap_err().to_string();
    assert!(message(&["( a", "b x", "y"]).contains("sentence 2: word 2 is \"c\" against \"x\""));
    assert!(message(&["( a", "b", "d"]).contains("sentence 2: 2 words against 1"));
    assert!(message(&["( a", "b c"]).contains("sentence 3: 3 gold sentences against 2"));
    assert!(score(&gold, &all(&["-LRB- a", "_ _", "d"])).is_ok());
}
