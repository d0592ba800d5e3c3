use rolecall_corpus::Sentence;
use rolecall_corpus::frames::{Conversion, Inventory, PartOfSpeech, Reason};

use crate::{marked, put, sentence};

const FRAME_FILE: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE frameset PUBLIC "-//PB//PropBank Frame v3.4 Transitional//EN" "frameset.dtd">
<frameset><predicate lemma="wash"><roleset id="wash.01" name="make clean">
  <aliases><alias pos="v">wash</alias><alias pos="n">wash</alias><alias pos="v">wash_up</alias></aliases>
  <roles><role descr="washer" n="0"/><role descr="thing washed" n="1"/><role descr="where" f="loc" n="m"/></roles>
  EXAMPLES
</roleset></predicate></frameset>"#;

/// An example from its text, the positions of its predicate, and roles with first and last words.
fn example(text: &str, predicate: &[usize], arguments: &[(&str, usize, usize)]) -> String {
    let words: Vec<&str> = text.split(' ').collect();
    let positions: Vec<String> = predicate.iter().map(usize::to_string).collect();
    let relation: Vec<&str> = predicate.iter().map(|&word| words[word]).collect();
    let mut xml = format!(
        "<rel relloc='{}'>{}</rel>",
        positions.join(" "),
        relation.join(" ")
    );
    for &(role, first, last) in arguments {
        xml += &format!(
            "<arg type='{role}' start='{first}' end='{last}'>{}</arg>",
            words[first..=last].join(" ")
        );
    }
    format!("<example name=''><text>{text}</text><propbank>{xml}</propbank></example>")
}

fn convert(examples: &str, excluded: &[Sentence]) -> Conversion {
    let folder = tempfile::tempdir().unwrap();
    put(
        folder.path(),
        "wash.xml",
        FRAME_FILE.replace("EXAMPLES", examples),
    );
    Inventory::read_dir(folder.path())
        .unwrap()
        .0
        .convert_examples(excluded)
}

fn only(example: String) -> Sentence {
    let mut conversion = convert(&example, &[]);
    assert_eq!(
        (conversion.sentences.len(), conversion.dropped.len()),
        (1, 0),
        "{conversion:?}"
    );
    conversion.sentences.remove(0)
}

#[test]
fn the_inventory_describes_roles_and_skips_malformed_files() {
    let folder = tempfile::tempdir().unwrap();
    assert!(
        Inventory::read_dir(folder.path())
            .unwrap_err()
            .to_string()
            .contains("no PropBank frame files")
    );
    put(folder.path(), "frames/wash.xml", FRAME_FILE);
    put(folder.path(), "frames/bad.xml", "<frameset>\n<a></b>");
    let (inventory, warnings) = Inventory::read_dir(folder.path()).unwrap();
    assert!(
        warnings[0]
            .to_string()
            .contains("bad.xml, line 2: not well-formed XML")
    );
    let wash = inventory.get("wash.01").unwrap();
    assert_eq!(
        (wash.frame_file.as_str(), wash.name.as_str()),
        ("wash", "make clean")
    );
    assert_eq!(
        (
            wash.aliases[2].text.as_str(),
            wash.aliases[1].part_of_speech
        ),
        ("wash_up", PartOfSpeech::Noun)
    );
    assert_eq!(
        ["R-ARG0", "ARGM-LOC", "ARG2"].map(|role| wash.describe(role)),
        [Some("washer"), Some("where"), None]
    );
}

#[test]
fn examples_take_the_treebanks_tokens() {
    let text = "`` *PRO* Ada's co - pilot washed the so-called pan *T*-1 up -LRB- !";
    let sentence = only(example(text, &[6, 11], &[("ARG0", 2, 5), ("ARG1", 7, 10)]));
    assert_eq!(
        sentence.words.join(" "),
        "\" Ada 's co-pilot washed the so - called pan up ( !"
    );
    assert_eq!(
        marked(&sentence.frames[0]),
        [
            ("ARG0", 1, 4),
            ("V", 4, 5),
            ("ARG1", 5, 10),
            ("C-V", 10, 11)
        ]
    );
    assert_eq!(
        (sentence.partial, sentence.tag(4), sentence.tag(0)),
        (true, Some("VB"), None)
    );
}

#[test]
fn roles_are_repaired_where_that_is_safe() {
    let roles = [("R-ARG1", 0, 0), ("ARG1", 1, 1), ("ARGM-PNC", 6, 7)];
    let sentence = only(example("cups that wo n't be washed for tea", &[5], &roles));
    let repaired = [
        ("ARG1", 0, 1),
        ("R-ARG1", 1, 2),
        ("ARGM-MOD", 2, 3),
        ("ARGM-NEG", 3, 4),
        ("V", 5, 6),
        ("ARGM-PRP", 6, 8),
    ];
    assert_eq!(marked(&sentence.frames[0]), repaired);
    let misplaced = example("a wash of the cups", &[1], &[("ARG1", 2, 4)])
        .replace("'2' end='4'", "'3' end='5'");
    let sentence = only(misplaced);
    assert_eq!(
        (marked(&sentence.frames[0])[1], sentence.tag(1)),
        (("ARG1", 2, 5), Some("NN"))
    );
}

#[test]
fn unusable_examples_are_counted_by_reason() {
    let ada = |arguments| example("Ada washed the cups", &[1], arguments);
    for (xml, reason) in [
        (
            "<example><text>Ada washed</text></example>".into(),
            Reason::NoPredicate,
        ),
        (
            ada(&[("ARG0", 0, 0)]).replace(">Ada<", ">Bob<"),
            Reason::NotInText,
        ),
        (ada(&[("ARG0", 0, 1)]), Reason::Overlap),
        (ada(&[("ARG4", 2, 3)]), Reason::UnknownRole),
        (ada(&[("C-ARG1", 2, 3)]), Reason::NoAntecedent),
        (
            ada(&[]).replace("name=''", "name='washily-r'"),
            Reason::OtherWordClass,
        ),
        (ada(&[]).repeat(2), Reason::Duplicate),
        (
            example("*PRO* wash up", &[1], &[("ARG0", 0, 0)]),
            Reason::Trace,
        ),
        (
            example("[Cups]-1 got washed *-1", &[2], &[]),
            Reason::Markup,
        ),
        (
            example("the cook who washed", &[3], &[("ARG0", 2, 2)]),
            Reason::NoAntecedent,
        ),
    ] {
        assert_eq!(convert(&xml, &[]).dropped, [(reason, 1)].into(), "{xml}");
    }
}

#[test]
fn examples_with_the_same_words_are_merged() {
    let text = "Ada washed and Bob washed";
    let sentence = only(example(text, &[4], &[]) + &example(text, &[1], &[]));
    assert_eq!(
        sentence
            .frames
            .iter()
            .map(|frame| frame.predicate)
            .collect::<Vec<_>>(),
        [1, 4]
    );
}

#[test]
fn examples_near_a_held_out_sentence_are_dropped() {
    let held_out = [
        sentence(
            "Last night , the tired cook washed all of the dirty cups before he went home .",
            &[],
        ),
        sentence("Wash to - day", &[]),
    ];
    for (text, predicate, dropped) in [
        ("wash today !", 0, true),
        ("The tired cook washed", 3, true),
        ("John washed all of the dirty cups", 1, true),
        (
            "We washed all of our socks in the river yesterday",
            1,
            false,
        ),
    ] {
        let conversion = convert(&example(text, &[predicate], &[]), &held_out);
        assert_eq!(
            conversion.dropped.contains_key(&Reason::Excluded),
            dropped,
            "{text}"
        );
    }
}
