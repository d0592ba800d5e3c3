use std::cell::Cell;
use std::sync::atomic::Ordering;

use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::input::limits::{MAX_JSON_DEPTH, MAX_RECORD_BYTES, MAX_RECORD_SENTENCES};
use crate::{Frame, Predicates, Problem};

fn labeler() -> Labeler {
    fake::labeler(Labeler::builder().threads(2)).0
}

fn line(json: &str) -> String {
    let records = labeler().label_batch([Input::from_json(json)], &Options::default());
    serde_json::to_string(&records.unwrap()[0]).unwrap()
}

fn record(json: &str) -> Value {
    serde_json::from_str(&line(json)).unwrap()
}

fn predicates(document: &Document) -> Vec<&str> {
    document.frames().map(Frame::text).collect()
}

fn codes(document: &Document) -> Vec<&str> {
    document.warnings().iter().map(Problem::code).collect()
}

#[test]
fn the_record_has_the_documented_shape() {
    let expected = concat!(
        r#"{"id":1,"text":"Zoë waved","sentences":[{"start":0,"end":9,"tokens":["#,
        r#"{"text":"Zoë","start":0,"end":3},{"text":"waved","start":4,"end":9}],"frames":[{"#,
        r#""predicate":{"text":"waved","token":1,"start":4,"end":9,"lemma":"act","#,
        r#""roleset":"act.01","kind":"verb","confidence":0.5},"arguments":[{"role":"ARG0","#,
        r#""function":"agent","text":"Zoë","tokens":[0,1],"start":0,"end":3,"#,
        r#""head":0,"confidence":0.9}]}]}]}"#,
    );
    assert_eq!(line(r#"{"text": "Zoë waved"}"#), expected);
}

#[test]
fn ids_and_other_keys_come_back_as_they_were_written() {
    let input =
        "{\"z\": [1.50, \"a b\"],\n \"id\": 123456789012345678901234, \"text\": \"\", \"a\": null}";
    let expected = r#"{"id":123456789012345678901234,"text":"","sentences":[],"meta":{"z":[1.50,"a b"],"a":null}}"#;
    assert_eq!(line(input), expected);
    let failed = record(r#"{"id": "007", "text": 5, "page": 2}"#);
    assert_eq!(
        (&failed["id"], &failed["meta"]),
        (&json!("007"), &json!({"page": 2}))
    );
    assert_eq!(
        record(r#"{"text": "a", "tokens": 57}"#)["meta"],
        json!({"tokens": 57})
    );
}

#[test]
fn unusable_json_becomes_an_error_record() {
    let deep = format!(r#"{{"text": "a", "b": {}}}"#, "[".repeat(MAX_JSON_DEPTH));
    let large = format!(r#"{{"text": "{}"}}"#, "a".repeat(MAX_RECORD_BYTES));
    for (json, code) in [
        (r#"{"text": "a""#, "invalid_json"),
        (r#"{"text": "a", "b": [1 2]}"#, "invalid_json"),
        ("[1]", "invalid_input"),
        (r#"{"tokens": "a b"}"#, "invalid_input"),
        (r#"{"tokens": ["a"], "predicates": [-1]}"#, "invalid_input"),
        (
            r#"{"tokens": ["a"], "predicates": [1]}"#,
            "invalid_predicates",
        ),
        (r#"{"text": "a", "predicates": [0]}"#, "invalid_predicates"),
        (r#"{"text": null}"#, "missing_text"),
        (r#"{"text": NaN}"#, "missing_text"),
        (&deep, "too_deep"),
        (&large, "record_too_large"),
        (
            &json!("Go! ".repeat(MAX_RECORD_SENTENCES + 1)).to_string(),
            "record_too_large",
        ),
    ] {
        assert_eq!(record(json)["code"], code, "{json:.60}");
    }
}

#[test]
fn what_python_writes_is_repaired_with_a_warning() {
    for (json, text) in [
        (
            r#"{"text": "\ud83d\udeb2 \ud83d \\ud83d"}"#,
            "🚲 \u{fffd} \\ud83d",
        ),
        (r#"{"text": "NaN", "score": NaN}"#, "NaN"),
        ("{\"text\": \"a\tb\"}", "a\tb"),
    ] {
        let record = record(json);
        assert_eq!(record["text"], text);
        assert_eq!(record["warnings"][0]["code"], "repaired_json");
    }
}

#[test]
fn tokens_are_found_in_their_text() {
    let found = record(r#"{"text": "Al  isn't", "tokens": ["Al", "is", "n't"]}"#);
    assert_eq!(
        found["sentences"][0]["tokens"][2],
        json!({"text": "n't", "start": 6, "end": 9})
    );
    let absent = record(r#"{"text": "(a", "tokens": ["-LRB-", "a"]}"#);
    assert_eq!(absent["text"], "-LRB- a");
    assert_eq!(absent["warnings"][0]["code"], "tokens_not_in_text");
    assert_eq!(
        record(r#"{"sentence": "Go. Now."}"#)["sentences"][0]["end"],
        8
    );
}

#[test]
fn filters_spare_given_predicates() {
    let (labeler, words) = (labeler(), ["it", "has", "ended", "action"]);
    let label = |input: Input, predicates| {
        let options = Options {
            predicates,
            min_confidence: 0.9,
            ..Options::default()
        };
        labeler.label_with(input, &options).unwrap()
    };
    let tokens = Input::tokens(words);
    assert_eq!(
        predicates(&label(tokens.clone(), Predicates::Verbs)),
        ["has", "ended"]
    );
    assert_eq!(
        predicates(&label(tokens.clone(), Predicates::Content)),
        ["ended", "action"]
    );
    assert_eq!(
        label(tokens.clone().with_predicates([]), Predicates::All)
            .frames()
            .count(),
        0
    );
    let given = label(tokens.with_predicates([1, 0, 1]), Predicates::Content);
    assert_eq!(
        (predicates(&given), codes(&given)),
        (vec!["has", "it"], vec!["repeated_predicate"])
    );
    let kept: Vec<usize> = given
        .frames()
        .map(|frame| frame.arguments().len())
        .collect();
    assert_eq!(kept, [1, 0]);
}

#[test]
fn long_sentences_are_labelled_in_pieces_without_losing_a_word() {
    let labeler = labeler();
    for (word, count) in [
        ("ended", 257),
        ("ended", 3000),
        (&*format!("{}ed", "x".repeat(500)), 9),
    ] {
        let document = labeler.label(&vec![word; count].join(" ")).unwrap();
        assert!(document.frames().map(Frame::token).eq(0..count));
        assert_eq!(codes(&document), ["long_sentence"]);
    }
    assert!(
        labeler
            .label(&"ended ".repeat(256))
            .unwrap()
            .warnings()
            .is_empty()
    );
    let options = Options {
        max_words: 6,
        ..Options::default()
    };
    let input = Input::tokens("a b c ; d e f g".split(' ')).with_predicates([6, 1]);
    let document = labeler.label_with(input, &options).unwrap();
    let before: Vec<&str> = document
        .frames()
        .map(|frame| frame.arguments()[0].text())
        .collect();
    assert_eq!(before, ["d e", "a"]);
}

#[test]
fn what_the_model_cannot_read_gets_a_warning() {
    let document = labeler()
        .label(&format!("Она ушла. Он тоже. It {}", "é".repeat(5000)))
        .unwrap();
    assert_eq!(
        codes(&document),
        ["other_script", "long_token", "long_sentence"]
    );
    assert_eq!(document.sentences()[2].tokens()[1].chars().len(), 5000);
}

#[test]
fn an_odd_sentence_costs_one_record_but_a_failed_device_ends_the_call() {
    let (labeler, options) = (labeler(), Options::default());
    let records = labeler
        .label_batch(["a ended", "PANIC", "b ended"], &options)
        .unwrap();
    let codes: Vec<_> = records
        .iter()
        .map(|record| record.document().err().map(Problem::code))
        .collect();
    assert_eq!(codes, [None, Some("model_failed"), None]);
    let results: Vec<_> = labeler
        .stream(std::iter::repeat("UNPLUG"), &options)
        .collect();
    assert!(matches!(results[..], [Err(Error::Runtime(_))]));
    let wrong = Options {
        min_confidence: f64::NAN,
        ..options
    };
    assert!(matches!(
        labeler.label_with("a", &wrong),
        Err(Error::Options(_))
    ));
}

#[test]
fn results_depend_on_neither_threads_nor_batches_nor_the_cache() {
    let texts: Vec<String> = (0..300)
        .map(|n| format!("{} ended. ", n % 40).repeat(n % 7))
        .collect();
    let options = Options::default();
    let (alone, _) = fake::labeler(Labeler::builder().threads(1).cache(false));
    let expected: Vec<Document> = texts
        .iter()
        .map(|text| alone.label(text).unwrap())
        .collect();
    for threads in [1, 5] {
        let (labeler, _) = fake::labeler(Labeler::builder().threads(threads));
        let streamed: Result<Vec<_>> = labeler.stream(&texts, &options).collect();
        for records in [
            streamed.unwrap(),
            labeler.label_batch(&texts, &options).unwrap(),
        ] {
            assert!(
                records
                    .iter()
                    .map(|record| record.id_json().to_owned())
                    .eq((1..=300).map(|n| n.to_string()))
            );
            assert!(
                records
                    .iter()
                    .map(|record| record.document().unwrap())
                    .eq(&expected)
            );
        }
    }
}

#[test]
fn a_repeated_sentence_is_remembered_unless_the_cache_is_off() {
    for (cache, expected) in [(true, 2), (false, 3)] {
        let (labeler, queries) = fake::labeler(Labeler::builder().cache(cache));
        let tokens = Input::tokens(["it", "ended"]);
        for input in [
            "it  ended".into(),
            tokens.clone(),
            tokens.with_predicates([0]),
        ] {
            labeler.label_with(input, &Options::default()).unwrap();
        }
        assert_eq!(queries.load(Ordering::Relaxed), expected);
    }
}

#[test]
fn a_stream_reads_only_a_little_ahead() {
    let taken = Cell::new(0);
    let endless = std::iter::repeat("it ended").inspect(|_| taken.set(taken.get() + 1));
    assert_eq!(
        labeler()
            .stream(endless, &Options::default())
            .take(500)
            .count(),
        500
    );
    assert!(taken.get() < 600);
}

proptest! {
    #![proptest_config(fake::seeded())]

    #[test]
    fn every_offset_slices_the_text(text in "(\\PC|[ \n\t.’]| ended ){0,30}") {
        let document = labeler().label(&text).unwrap();
        let chars: Vec<char> = text.chars().collect();
        let tokens = document.sentences().iter().flat_map(|sentence| sentence.tokens());
        let arguments = document.frames().flat_map(Frame::arguments);
        let parts = tokens.map(|t| (t.text(), t.chars())).chain(arguments.map(|a| (a.text(), a.chars())));
        for (part, range) in parts {
            prop_assert_eq!(part, chars[range].iter().collect::<String>());
        }
    }
}
