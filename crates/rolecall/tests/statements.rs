//! Statements from text, with the default model.

use rolecall::Labeler;
use serde_json::Value;

/// Each of a case's `statements` agrees with some row in the columns that it names, and there are
/// `count` rows if that is given.
#[test]
#[cfg(feature = "builtin-models")]
fn plain_sentences_give_their_statements() {
    let labeler = Labeler::embedded().unwrap();
    let mut wrong = String::new();
    for line in include_str!("fixtures/statements.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let document = labeler.label(case["text"].as_str().unwrap()).unwrap();
        let rows = serde_json::to_value(document.statements()).unwrap();
        let rows = rows.as_array().unwrap();
        let has_row = |wanted: &Value| {
            let columns = wanted.as_object().unwrap();
            rows.iter()
                .any(|row| columns.iter().all(|(name, value)| row[name] == *value))
        };
        let has_count = case.get("count").is_none_or(|count| *count == rows.len());
        if !(has_count && case["statements"].as_array().unwrap().iter().all(has_row)) {
            wrong += &format!("{case}\ngave {}\n", Value::from(rows.clone()));
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

/// The predicates are given, since the model takes this *rising* for no event.
#[test]
#[cfg(feature = "builtin-models")]
fn a_participle_after_a_long_preposition_takes_no_agent() {
    let words = "In addition to rising prices , shoppers faced long queues .".split(' ');
    let input = rolecall::Input::tokens(words).with_predicates([3, 7]);
    let labeler = Labeler::embedded().unwrap();
    let document = labeler.label_with(input, &Default::default()).unwrap();
    let rows = document.statements().into_iter();
    assert_eq!(
        Vec::from_iter(rows.map(|row| row.agent_key)),
        [None, Some("shoppers".to_owned())]
    );
}
