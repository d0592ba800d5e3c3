//! The inputs in `cases.jsonl`, which break other labelers, with the built-in model.

use std::sync::LazyLock;

use serde_json::Value;

use crate::folder::{Folder, records};

const CASES: &str = include_str!("cases.jsonl");

fn label(options: &str) -> String {
    let folder = Folder::new();
    folder.put("cases.jsonl", CASES);
    folder
        .run(format!("label cases.jsonl {options}").trim(), 0)
        .0
}

static RECORDS: LazyLock<Vec<Value>> = LazyLock::new(|| records(&label("")));

fn case(id: usize) -> &'static Value {
    &RECORDS[id - 1]
}

fn items<'a>(value: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    value[key].as_array().into_iter().flatten()
}

fn frames(record: &Value) -> impl Iterator<Item = &Value> {
    items(record, "sentences").flat_map(|sentence| items(sentence, "frames"))
}

fn frame<'a>(record: &'a Value, predicate: &str) -> &'a Value {
    let found = frames(record).find(|frame| frame["predicate"]["text"] == predicate);
    found.unwrap_or_else(|| panic!("no frame on {predicate:?} in {}", record["id"]))
}

fn arguments(frame: &Value) -> Vec<[&str; 2]> {
    items(frame, "arguments")
        .map(|a| ["role", "text"].map(|key| a[key].as_str().unwrap()))
        .collect()
}

fn tokens(record: &Value) -> Vec<&str> {
    let tokens = items(record, "sentences").flat_map(|sentence| items(sentence, "tokens"));
    tokens
        .map(|token| token["text"].as_str().unwrap())
        .collect()
}

#[test]
fn every_case_has_its_record_in_order() {
    assert_eq!(RECORDS.len(), 16);
    for (record, input) in RECORDS.iter().zip(records(CASES)) {
        assert_eq!(
            (&record["id"], &record["meta"]["expect"]),
            (&input["id"], &input["expect"])
        );
        assert!(record["sentences"].is_array());
    }
    let sentences = [6, 7, 16].map(|id| items(case(id), "sentences").count());
    assert_eq!(sentences, [0, 1, 1]);
}

#[test]
fn every_offset_slices_the_original_text() {
    assert_eq!(case(4)["text"], "Zoë\t\tsold 🚲 to Renée.");
    for record in &*RECORDS {
        let text: Vec<char> = record["text"].as_str().unwrap().chars().collect();
        let tokens = items(record, "sentences").flat_map(|sentence| items(sentence, "tokens"));
        let predicates = frames(record).map(|frame| &frame["predicate"]);
        let particles = frames(record).flat_map(|frame| items(&frame["predicate"], "particles"));
        let arguments = frames(record).flat_map(|frame| items(frame, "arguments"));
        for part in tokens.chain(predicates).chain(particles).chain(arguments) {
            let [start, end] = ["start", "end"].map(|key| part[key].as_u64().unwrap() as usize);
            assert_eq!(part["text"], text[start..end].iter().collect::<String>());
        }
    }
}

#[test]
fn a_copula_has_a_frame() {
    assert_eq!(
        arguments(frame(case(1), "is")),
        [["ARG1", "The soup"], ["ARG2", "cold"]]
    );
}

#[test]
fn headlines_and_chat_have_frames() {
    for (id, predicate) in [(2, "cuts"), (2, "jump"), (15, "drove"), (15, "get")] {
        assert!(!arguments(frame(case(id), predicate)).is_empty());
    }
}

#[test]
fn an_auxiliary_is_named_and_can_be_left_out() {
    assert_eq!(frame(case(3), "Did")["predicate"]["kind"], "auxiliary");
    let content = records(&label("--predicates content"));
    let predicates: Vec<_> = frames(&content[2])
        .map(|frame| &frame["predicate"]["text"])
        .collect();
    assert_eq!(predicates, ["say", "leave"]);
}

#[test]
fn a_sentence_past_the_encoders_positions_is_cut_with_a_warning() {
    assert_eq!(arguments(frame(case(5), "sequenced"))[0], ["ARG0", "We"]);
    assert_eq!(case(5)["warnings"][0]["code"], "long_sentence");
    assert_eq!(
        tokens(case(5)).concat(),
        case(5)["text"].as_str().unwrap().replace(' ', "")
    );
}

#[test]
fn given_tokens_come_back_unchanged() {
    assert_eq!(tokens(case(8)), ["Jo", "\u{200c}", "left"]);
    assert_eq!(tokens(case(9)), ["Al", "co-wrote", "it"]);
    let conll = label("--to conll");
    assert_eq!(conll.lines().filter(|row| row.starts_with("8 ")).count(), 3);
}

#[test]
fn a_separated_particle_belongs_to_its_verb() {
    assert_eq!(
        frame(case(10), "called")["predicate"]["particles"][0]["text"],
        "off"
    );
}

#[test]
fn a_continuation_follows_its_argument() {
    assert!(arguments(frame(case(11), "said")).contains(&["ARG0", "he"]));
    for frame in RECORDS
        .iter()
        .chain(&records(&label("--min-confidence 0.7")))
        .flat_map(frames)
    {
        let roles: Vec<&str> = arguments(frame).iter().map(|[role, _]| *role).collect();
        for (index, role) in roles.iter().enumerate() {
            assert!(
                role.strip_prefix("C-")
                    .is_none_or(|first| roles[..index].contains(&first))
            );
        }
        let offsets = items(frame, "arguments").flat_map(|argument| items(argument, "tokens"));
        assert!(offsets.map(Value::as_u64).is_sorted());
    }
}

#[test]
fn curly_apostrophes_give_the_frames_of_straight_ones() {
    assert_eq!(items(case(12), "sentences").count(), 2);
    let folder = Folder::new();
    folder.put(
        "straight.txt",
        case(12)["text"].as_str().unwrap().replace('’', "'"),
    );
    let straight = folder.json("label straight.txt")["sentences"].to_string();
    assert_eq!(
        straight,
        case(12)["sentences"].to_string().replace('’', "'")
    );
}

#[test]
fn markup_is_ordinary_text() {
    assert_eq!(
        tokens(case(13))[2..9],
        ["[", "SEP", "]", "and", "<", "mask", ">"]
    );
    assert_eq!(arguments(frame(case(13), "typed"))[0], ["ARG0", "He"]);
}

#[test]
fn no_cell_starts_like_a_formula() {
    let csv = label("--to csv");
    assert!(
        csv.contains("\n14,0,0,broke,") && !csv.contains(",="),
        "{csv}"
    );
}
