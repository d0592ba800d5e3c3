use serde_json::{Value, json};

use super::allennlp::allennlp;
use super::rows::ArgumentTable;
use crate::labeler::fake;
use crate::record::stored::read_record;
use crate::table::{Carried, TableFormat};
use crate::{Input, Labeler, Options, Predicates};

/// Its kind, its token, and the role and the tokens of each argument.
type Frame<'a> = (&'a str, usize, &'a [(&'a str, usize, usize)]);

/// The AllenNLP description of the first verb.
fn description(text: &str, frames: &[Frame]) -> Value {
    let frames = frames.iter().map(|(kind, token, arguments)| {
        let argument = |(role, start, end): &_| json!({"role": role, "tokens": [start, end]});
        let arguments = Vec::from_iter(arguments.iter().map(argument));
        json!({"predicate": {"token": token, "kind": kind}, "arguments": arguments})
    });
    let record = json!({"text": text, "sentences": [{"frames": Vec::from_iter(frames)}]});
    let record = read_record(&record.to_string()).unwrap();
    json!(allennlp(&record, Predicates::Verbs))["verbs"][0]["description"].take()
}

#[test]
fn a_light_verb_has_its_nouns_arguments_and_the_noun_phrase() {
    let light = |text, verb, noun, arguments: &[(&str, usize, usize)]| {
        let arguments = [arguments, &[("ARGM-LVB", verb, verb + 1)]].concat();
        let pointer = [("ARGM-PRR", noun, noun + 1)];
        description(
            text,
            &[("verb", verb, &pointer), ("noun", noun, &arguments)],
        )
    };
    assert_eq!(
        light(
            "Ana took a long walk today",
            1,
            4,
            &[("ARG0", 0, 1), ("ARGM-TMP", 3, 4), ("ARGM-TMP", 5, 6)]
        ),
        "[ARG0: Ana] [V: took] [ARG1: a long walk] [ARGM-TMP: today]"
    );
    assert_eq!(
        light(
            "We made a decision to go",
            1,
            3,
            &[("ARG0", 0, 1), ("ARG1", 4, 6)]
        ),
        "[ARG0: We] [V: made] [ARG1: a decision to go]"
    );
    assert_eq!(
        light(
            "He gave her a kiss",
            1,
            4,
            &[("ARG0", 0, 1), ("ARG1", 2, 3)]
        ),
        "[ARG0: He] [V: gave] [ARG2: her] [ARG1: a kiss]"
    );
    assert_eq!(
        light(
            "We made good progress",
            1,
            3,
            &[("ARG1", 0, 1), ("ARGM-MNR", 2, 3)]
        ),
        "[ARG0: We] [V: made] [ARG1: good progress]"
    );
    assert_eq!(
        light(
            "Al made no attempt",
            1,
            3,
            &[("ARG0", 0, 1), ("ARGM-NEG", 2, 3)]
        ),
        "[ARG0: Al] [V: made] [ARGM-NEG: no] [ARG1: attempt]"
    );
    assert_eq!(
        light(
            "In the end cuts got made by us",
            5,
            3,
            &[("ARGM-TMP", 0, 3), ("ARG0", 6, 8)]
        ),
        "[ARGM-TMP: In the end] [ARG1: cuts] got [V: made] [ARG0: by us]"
    );
    let without_noun = [("verb", 1, &[("ARGM-PRR", 3, 4)][..])];
    assert_eq!(
        description("Ana took a walk", &without_noun),
        "Ana [V: took] [ARG1: a walk]"
    );
}

#[test]
fn kept_columns_come_in_the_order_asked() {
    let input = Input::from_json(r#"{"text": "Al Bo ended", "year": 1999, "role": "=x"}"#);
    let (labeler, _) = fake::labeler(Labeler::builder());
    let records = labeler.label_batch([input], &Options::default()).unwrap();
    let kept = |keep: &str| {
        let keep = Vec::from_iter(keep.split(',').map(String::from));
        let table = ArgumentTable::new(TableFormat::Csv, false, &keep, Carried::of(&records))?;
        let mut csv = table.table.header().into_bytes();
        table.write(&records[0], &mut csv).unwrap();
        let further = |line: &str| line.splitn(15, ',').last().unwrap().to_owned();
        crate::Result::Ok(Vec::from_iter(
            String::from_utf8(csv).unwrap().lines().map(further),
        ))
    };
    assert_eq!(
        kept("Year, head,role,year").unwrap(),
        ["year,head,meta_role", "1999,Al,'=x"]
    );
    assert_eq!(
        kept("all").unwrap(),
        [
            "lemma,particles,head,function,text,year,meta_role",
            "act,,Al,agent,Al Bo ended,1999,'=x"
        ]
    );
    assert!(
        kept("month")
            .unwrap_err()
            .to_string()
            .contains(r#""text", "year", "meta_role""#)
    );
}
