use proptest::prelude::*;
use rolecall_corpus::{self as corpus, Span};
use serde_json::{Value, json};

use super::corpus::{predicate_spans, to_corpus};
use super::corrected;
use super::stored::read_record;
use crate::input::annotated::from_corpus;
use crate::labeler::fake;
use crate::write::OutputFormat;
use crate::{Input, Labeler, Options};

fn parse(record: &Value) -> Result<Vec<corpus::Sentence>, String> {
    let parsed = corrected::parse(&record.to_string(), 0)?;
    Ok(parsed.into_iter().map(|(sentence, _)| sentence).collect())
}

fn corrected_argument(argument: Value) -> Result<corpus::Sentence, String> {
    let frame = json!({"predicate": {"token": 2, "kind": "noun"}, "arguments": [argument]});
    let sentence = json!({"start": 4, "end": 18, "frames": [frame]});
    let record = json!({"text": "Oh. Zoë's exit now", "complete": false, "sentences": [sentence]});
    Ok(parse(&record)?.remove(0))
}

#[test]
fn a_corrected_argument_needs_only_a_role_and_offsets_of_either_kind() {
    let by_tokens = corrected_argument(json!({"role": "OWNER", "tokens": [0, 2]})).unwrap();
    assert_eq!(by_tokens.words, ["Zoë", "'s", "exit", "now"]);
    assert_eq!(
        by_tokens.frames[0].spans,
        [Span::new("OWNER", 0, 2), Span::new("V", 2, 3)]
    );
    assert!(by_tokens.partial && by_tokens.tag(2) == Some("NN"));
    assert_eq!(
        corrected_argument(json!({"role": "OWNER", "start": 4, "end": 10})),
        Ok(by_tokens)
    );
    for (argument, cause) in [
        (
            json!({"role": "A", "tokens": [0, 1], "start": 4, "end": 9}),
            "did not correct",
        ),
        (
            json!({"role": "A", "tokens": [3, 5]}),
            "within the sentence",
        ),
        (
            json!({"role": "A", "start": 0, "end": 2}),
            "within the sentence",
        ),
        (json!({"tokens": [0, 1]}), "role"),
    ] {
        assert!(
            corrected_argument(argument).unwrap_err().contains(cause),
            "{cause}"
        );
    }
}

#[test]
fn csv_has_a_row_for_everything_and_no_formulas() {
    let inputs = [
        Input::tokens(["=1+1", "ended", "a,\"b"]).with_id("@x"),
        Input::text("ended").with_id(-2),
        Input::text("Hi"),
        Input::unreadable("code", "why"),
    ];
    let mut csv = Vec::new();
    for record in fake::labeler(Labeler::builder())
        .0
        .label_batch(inputs, &Options::default())
        .unwrap()
    {
        OutputFormat::Csv.write(&record, &mut csv).unwrap();
    }
    let expected = "\
'@x,0,0,ended,5,10,act.01,verb,ARG0,'=1+1,0,4,0.9,
'@x,0,0,ended,5,10,act.01,verb,ARG1,\"a,\"\"b\",11,15,0.6,
-2,0,0,ended,0,5,act.01,verb,,,,,0.5,
3,,,,,,,,,,,,,
4,,,,,,,,,,,,,why
";
    assert_eq!(String::from_utf8(csv).unwrap(), expected);
}

/// Each word is the predicate, a particle, the start of an argument, more of one, or nothing.
fn frame(marks: &[u8], predicate: usize) -> corpus::Frame {
    let others = || (0..marks.len()).filter(|&word| word != predicate);
    let mut spans = predicate_spans(predicate, others().filter(|&word| marks[word] == 0));
    for word in others() {
        match (marks[word], spans.last_mut()) {
            (1, _) => spans.push(Span::new(format!("ARG{}", word % 3), word, word + 1)),
            (2, Some(span)) if span.end == word && !span.is_predicate() => span.end += 1,
            _ => {}
        }
    }
    spans.sort_by_key(|span| span.start);
    corpus::Frame {
        predicate,
        frame_file: "go".into(),
        roleset: "go.02".into(),
        spans,
    }
}

proptest! {
    #![proptest_config(fake::seeded())]

    #[test]
    fn a_sentence_survives_the_record_and_its_json(
        rows in prop::collection::vec(("[aé🚲\"(]{1,3}", any::<bool>(), 0..4u8), 1..9),
        partial: bool,
    ) {
        let marks: Vec<u8> = rows.iter().map(|row| row.2).collect();
        let sentence = corpus::Sentence {
            document: "5".into(),
            words: rows.iter().map(|row| row.0.clone()).collect(),
            frames: (0..rows.len()).filter(|&word| rows[word].1).map(|word| frame(&marks, word)).collect(),
            partial,
            ..Default::default()
        };
        let record = from_corpus(&sentence, 5);
        for back in [to_corpus(&record), parse(&json!(record)).unwrap()] {
            prop_assert_eq!(&corpus::Sentence { tags: Vec::new(), ..back[0].clone() }, &sentence);
        }
    }
}

#[test]
fn a_record_is_read_back_as_it_was_written() {
    let inputs = [
        Input::from_json(
            r#"{"id": 1.50, "text": "Zoë 🚲 ended it.  An option has passed.", "n": [1]}"#,
        ),
        Input::tokens(["Al", "co-opted", "", "it"]),
        Input::text(""),
    ];
    let (labeler, _) = fake::labeler(Labeler::builder());
    for record in labeler
        .label_batch(inputs.clone(), &Options::default())
        .unwrap()
    {
        let json = serde_json::to_string(&record).unwrap();
        let back = read_record(&json).unwrap();
        assert_eq!(back.document(), record.document());
        assert_eq!(serde_json::to_string(&back).unwrap(), json);
    }
    let options = Options {
        tokens: false,
        ..Options::default()
    };
    let document = labeler.label_with(inputs[0].clone(), &options).unwrap();
    assert_eq!(
        read_record(&json!(document).to_string())
            .unwrap()
            .document(),
        Ok(&document)
    );
}

#[test]
fn a_stored_record_may_be_old_added_to_or_an_error() {
    let argument = json!({"role": "ARG0", "tokens": [0, 3], "start": 0, "end": 2, "head": 2});
    let predicate = json!({"token": 3, "start": 3, "end": 7, "roleset": "leave.11"});
    let sentence = json!({"frames": [{"predicate": predicate, "arguments": [argument]}]});
    let mut json = json!({"text": "Al left", "sentences": [sentence], "meta": {"a": 1}, "year": 2});
    let record = read_record(&json.to_string()).unwrap();
    let frame = &record.sentences()[0].frames()[0];
    let argument = &frame.arguments()[0];
    assert_eq!((frame.text(), frame.lemma()), ("left", "leave"));
    assert_eq!(
        (argument.text(), argument.head(), argument.function()),
        ("Al", 0, Some("agent"))
    );
    assert_eq!(record.meta_json(), Some(r#"{"a":1,"year":2}"#));

    json["sentences"][0]["tokens"] = json!([{"start": 0, "end": 9}]);
    assert!(
        read_record(&json.to_string())
            .unwrap_err()
            .contains("outside the text")
    );
    let error = read_record(r#"{"id": "a", "error": "why", "code": "too_deep"}"#).unwrap();
    assert_eq!(
        (error.id_json(), error.document().unwrap_err().message()),
        ("\"a\"", "why")
    );
}
