//! The rules, on fixed frames, so that no change of a model touches them.

mod notation;

use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::engine::{FoundArgument, FoundFrame};
use crate::record::Header;
use notation::{case, cases, document};

/// The columns that have a value, but for those that every row has.
fn cells(statement: &Statement) -> String {
    const ALWAYS: &str = "sentence statement roleset kind confidence start end text";
    let row = serde_json::to_value(statement).unwrap();
    let cells = row.as_object().unwrap().iter().filter_map(|(name, value)| {
        let is_usual = [json!(null), json!(false), json!("asserted")].contains(value);
        let value = value.as_str().map_or(value.to_string(), String::from);
        let is_shown = !is_usual && !ALWAYS.split(' ').any(|column| column == name);
        is_shown.then(|| format!("{name}={value}"))
    });
    Vec::from_iter(cells).join(" | ")
}

fn record(document: Document, meta: Value) -> Record {
    let header = Header {
        meta: Some(serde_json::value::to_raw_value(&meta).unwrap()),
        ..Header::default()
    };
    let outcome = Ok(document);
    Record { header, outcome }
}

fn keys(statements: &[Statement]) -> Vec<[&str; 2]> {
    let keys = statements.iter().map(|it| [&it.agent_key, &it.patient_key]);
    Vec::from_iter(keys.map(|keys| keys.map(|key| key.as_deref().unwrap_or_default())))
}

#[test]
fn each_case_has_exactly_its_rows() {
    let mut wrong = String::new();
    for case in cases() {
        let rows = Vec::from_iter(case.document.statements().iter().map(cells));
        if rows != case.rows {
            wrong += &format!("{}\n= {}\n", case.document.text(), rows.join("\n= "));
        }
    }
    assert!(
        cases().count() > 80 && wrong.is_empty(),
        "these gave:\n{wrong}"
    );
}

#[test]
fn a_row_knows_its_place() {
    let rows = case("Zoë Byron founded the firm. She sold it.").statements();
    let [_, row] = &rows[..] else {
        panic!("{rows:?}")
    };
    assert_eq!(
        (row.sentence, row.statement, row.start, row.end),
        (1, 1, 32, 36)
    );
    assert_eq!((&*row.text, &*row.roleset), ("She sold it.", "sell.01"));
    assert_eq!(row.kind, PredicateKind::Verb);
}

#[test]
fn a_light_verb_has_its_nouns_roleset() {
    let row = &case("The board made no decision.").statements()[0];
    assert_eq!(
        (&*row.roleset, row.kind),
        ("decide.01", PredicateKind::Verb)
    );
}

#[test]
fn confidence_is_the_least_of_verb_agent_and_patient() {
    for (confidences, least) in [
        ([0.5, 0.9, 0.8], 0.5),
        ([0.9, 0.6, 0.8], 0.6),
        ([0.9, 0.8, 0.7], 0.7),
    ] {
        let mut frame = notation::frame("give.01 verb: [ARG0 Ada] [V gave] [ARG2 Bob] [ARG1 tea]");
        frame.confidence = confidences[0];
        for (argument, confidence) in
            frame
                .arguments
                .iter_mut()
                .zip([confidences[1], 0.1, confidences[2]])
        {
            argument.confidence = confidence;
        }
        assert_eq!(
            document("Ada gave Bob tea", vec![vec![frame]]).statements()[0].confidence,
            least
        );
    }
}

#[test]
fn nouns_are_added_unless_a_verb_has_them() {
    let options = StatementOptions {
        nouns: true,
        ..Default::default()
    };
    let rows = case("The army's attack on the town failed.").statements_with(&options);
    assert_eq!(
        cells(&rows[0]),
        "agent=The army | patient=the town | agent_key=army | patient_key=town | verb=attack"
    );
    assert_eq!((rows.len(), rows[0].kind), (2, PredicateKind::Noun));
    for text in [
        "The board made no decision.",
        "She is afraid of dogs.",
        "It was an attack on the town.",
    ] {
        assert_eq!(case(text).statements_with(&options).len(), 1, "{text}");
    }
}

#[test]
fn the_speaker_is_i_and_me_and_aliases_come_last() {
    let text = "I cut taxes, and they thanked me.";
    let mut options = StatementOptions {
        speaker_field: Some("speaker".into()),
        ..Default::default()
    };
    let spoken = record(case(text), json!({"Speaker": " Mayor  Ode"}));
    assert_eq!(
        keys(&spoken.statements(&options)),
        [["mayor ode", "taxes"], ["they", "mayor ode"]]
    );
    let unsigned = record(case(text), json!({"speaker": null}));
    assert_eq!(keys(&unsigned.statements(&options))[0], ["i", "taxes"]);
    options.aliases = [("mayor ode", "Mayor"), ("taxes", "tax")]
        .map(|(a, b)| (a.into(), b.into()))
        .into();
    assert_eq!(
        keys(&spoken.statements(&options)),
        [["Mayor", "tax"], ["they", "Mayor"]]
    );
    options
        .aliases
        .insert("minister".into(), "government".into());
    let rows =
        case("The minister said that the city plans to build a stadium.").statements_with(&options);
    assert_eq!(rows[1].reported_by.as_deref(), Some("government"));
}

#[test]
fn a_pronoun_takes_the_key_of_its_cluster() {
    let keys_with = |clusters: Value| {
        let document = case("Zoë Byron founded the firm. She sold it.");
        let rows =
            record(document, json!({ "clusters": clusters })).statements(&Default::default());
        assert_eq!(rows[1].agent.as_deref(), Some("She"));
        keys(&rows)[1].join(" > ")
    };
    assert_eq!(
        keys_with(json!([[[28, 31], [0, 9]], [[18, 26], [37, 39]]])),
        "zoë byron > firm"
    );
    assert_eq!(keys_with(json!("[[(0, 9), (28, 31)]]")), "zoë byron > it");
    for useless in [
        json!([[[28, 31], [37, 39]]]),
        json!([[[900, 5], [9, 2], [28, 31]]]),
        json!(7),
    ] {
        assert_eq!(keys_with(useless), "she > it");
    }
}

#[test]
fn an_event_has_at_most_64_rows() {
    let list = ["cats"; 8].join(" , ") + " and dogs";
    let frame = notation::frame(&format!(
        "see.01 verb: [ARG0 ^{list}] [V see] [ARG1 ^{list}]"
    ));
    let rows = document(&format!("{list} see {list}"), vec![vec![frame]]).statements();
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| row.statement)),
        Vec::from_iter(0..64)
    );
}

#[test]
fn a_row_repeats_only_part_of_an_endless_sentence() {
    let filler = "la ".repeat(600);
    let frame = notation::frame(&format!("sing.01 verb: {filler} [ARG0 we] [V sing]"));
    let rows = document(&format!("{filler}we sing {filler}"), vec![vec![frame]]).statements();
    assert!(rows[0].text.split(' ').count() == 512 && rows[0].text.contains("we sing"));
}

const WORDS: &str = "the Bank of and , - ' 's \" ? not no to who that if have let us $ 5 in millions cut \
                     new both according";
const ROLES: &str = "ARG0 ARG1 ARG2 C-ARG1 R-ARG0 ARGM-ADV ARGM-LVB ARGM-PRR ARGM-NEG";
const ROLESETS: &str = "be.01 say.01 refuse.01 give.01 seem.01 make.02";
const LENGTH: usize = 10;

fn one_of(list: &'static str) -> impl Strategy<Value = String> {
    prop::sample::select(Vec::from_iter(list.split(' ').map(String::from)))
}

fn any_frame() -> impl Strategy<Value = FoundFrame> {
    let argument = (one_of(ROLES), [0..LENGTH, 0..LENGTH, 0..LENGTH]).prop_map(|(role, mut at)| {
        at.sort();
        FoundArgument {
            role,
            words: at[0]..at[2] + 1,
            head: at[1],
            confidence: 1.0,
        }
    });
    let arguments = prop::collection::vec(argument, 0..4);
    (
        one_of(ROLESETS),
        one_of("verb verb noun adjective"),
        0..LENGTH,
        arguments,
    )
        .prop_map(|(roleset, kind, predicate, arguments)| FoundFrame {
            predicate,
            arguments,
            ..notation::frame(&format!("{roleset} {kind}: [V it]"))
        })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, ..crate::labeler::fake::seeded() })]

    /// A stored record may have been edited, so its frames may overlap in any way.
    #[test]
    fn any_frames_give_rows_whose_parents_end(
        words in prop::collection::vec((one_of(WORDS), any::<bool>()), LENGTH),
        frames in prop::collection::vec(any_frame(), 0..5),
    ) {
        let options = StatementOptions { nouns: true, ..Default::default() };
        let rows = notation::document_of_words(&words, frames).statements_with(&options);
        for (index, row) in rows.iter().enumerate() {
            prop_assert_eq!(row.statement, index);
            let ancestors = std::iter::successors(row.parent, |&parent| rows[parent].parent);
            prop_assert!(ancestors.take(6).count() < 6);
        }
    }
}
