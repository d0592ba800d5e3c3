//! `score`, `convert` and `data`, which need no model.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::folder::{Folder, GOLD};

#[test]
fn score_prints_a_table_or_json_and_tests_later_predictions_against_the_first() {
    let folder = Folder::new();
    let (table, _) = folder.run("score gold.conll predicted.conll", 0);
    assert!(
        table.contains("overall          50.00   50.00   50.00        1       1       1\n"),
        "{table}"
    );
    let scores = folder.json("score gold.conll predicted.conll --json");
    assert_eq!(
        (&scores["overall"]["f1"], &scores["roles"]["ARG2"]["excess"]),
        (&json!(50.0), &json!(1))
    );
    assert!(scores.get("calibration").is_none());
    let both = folder.json("score gold.conll predicted.conll gold.conll --json");
    assert_eq!(both[1]["against_first"]["f1_difference"], 50.0);
}

#[test]
fn official_scores_need_no_words_and_accept_either_spelling_of_roles() {
    let folder = Folder::new();
    folder.put("gold.props", "- (A0*\n- *)\neat (V*)\n- (A1*)\n\n-\n");
    assert!(
        folder
            .run("score --official gold.props gold.props", 0)
            .0
            .contains("\n        A0        1 ")
    );
    let (report, _) = folder.run("score --official gold.props predicted.conll", 0);
    assert!(report.contains("   Overall        1       1       1    50.00   50.00   50.00\n"));
    folder.run("score --official --json gold.props gold.props", 2);
}

#[test]
fn json_records_are_scored_with_their_confidences_and_heads() {
    let folder = Folder::new();
    let arguments = json!([
        {"role": "ARG2", "tokens": [3, 4], "confidence": 0.25},
        {"role": "ARG0", "tokens": [0, 2], "confidence": 0.75, "head": 0},
    ]);
    let tokens = ["The", "<cat>", "ate", "fish"].map(|text| json!({"text": text}));
    let frames = json!([{"predicate": {"token": 2, "roleset": "eat.01"}, "arguments": arguments}]);
    let sentences = json!([{"tokens": tokens, "frames": frames}, {"tokens": [{"text": "Hello"}]}]);
    folder.put(
        "predicted.jsonl",
        json!({"sentences": sentences}).to_string(),
    );
    folder.run("convert gold.conll -o heads.conllu", 0);
    let scores = folder.json("score gold.conll predicted.jsonl --json --heads heads.conllu");
    assert_eq!(scores["calibration"]["expected_error"], 0.25);
    assert_eq!(
        scores["heads"],
        json!({"accuracy": 0.0, "correct": 0, "total": 1})
    );
    let (conllu, _) = folder.run("convert predicted.jsonl --to conllu", 0);
    assert!(
        conllu
            .lines()
            .any(|row| row.starts_with("1\tThe") && row.ends_with("\tARG0"))
    );
}

#[test]
fn the_report_is_self_contained_and_escapes_the_corpus() {
    let folder = Folder::new();
    folder.run(
        "score gold.conll predicted.conll gold.conll --report out/report.html",
        0,
    );
    let page = folder.get("out/report.html");
    assert!(page.contains("<mark class=confused><small>ARG1</small>&nbsp;fish</mark>"));
    assert!(page.contains("<mark class=confused><small>ARG2</small>&nbsp;fish</mark>"));
    assert_eq!(page.matches("<polyline").count(), 4);
    for absent in ["<cat>", "<script", "http", "NaN"] {
        assert!(!page.contains(absent), "{absent}");
    }
}

#[test]
fn bad_input_is_named_with_its_place() {
    let folder = Folder::new();
    folder.put("other.conll", GOLD.replace("Hello", "Bye"));
    folder.put("open.conll", GOLD.replace("(ARG1*)", "(ARG1*"));
    folder.put("empty.conll", "");
    for (line, message) in [
        (
            "score gold.conll other.conll",
            "other.conll: gold and predicted do not line up at sentence 2",
        ),
        (
            "score gold.conll open.conll",
            "open.conll, line 4: column 9: unbalanced brackets",
        ),
        (
            "score empty.conll empty.conll",
            "empty.conll: there are no sentences",
        ),
        ("convert missing.conll --to props", "missing.conll: "),
        ("data frames .", "no PropBank frame files"),
        (
            "data ewt --propbank . --ud . -o out",
            "name a checkout of github.com/propbank",
        ),
        (
            "data split gold.conll --documents three",
            "has no document \"three\"",
        ),
    ] {
        let (_, stderr) = folder.run(line, 1);
        assert!(stderr.contains(message), "{stderr}");
    }
}

#[test]
fn no_output_replaces_an_input() {
    let folder = Folder::new();
    folder.run("convert gold.conll --to props -o ./gold.conll", 2);
    folder.run("score gold.conll predicted.conll --report gold.conll", 2);
    folder.run(
        "data split gold.conll --documents one -o a.conll --rest ./a.conll",
        2,
    );
    assert_eq!(folder.get("gold.conll"), GOLD);
}

#[test]
fn roles_survive_every_format_and_folder_tree() {
    let folder = Folder::new();
    for (to, name) in [
        ("conll", "a.conll.gz"),
        ("conll2012", "b"),
        ("conll2005", "c"),
        ("props", "d"),
        ("conllu", "e"),
        ("jsonl", "f"),
        ("conll2012", "g/"),
        ("conll2005", "h/"),
    ] {
        folder.run(&format!("convert gold.conll --to {to} -o {name}"), 0);
        folder.run(&format!("convert {name} -o back.conll"), 0);
        assert_eq!(
            folder.json("score gold.conll back.conll --json")["overall"]["f1"],
            100.0,
            "{name}"
        );
    }
    assert_eq!(
        folder.get("h/props/gold.props"),
        "- (A0*\n- *)\neat (V*)\n- (A1*)\n\n-\n\n"
    );
    folder.run("convert gold.conll", 2);
}

#[test]
fn a_sentence_that_the_format_cannot_hold_is_reported_and_left_out() {
    let folder = Folder::new();
    folder.put("some.conll", GOLD.replace("(TOP(INTJ*))", "-"));
    let (trees, stderr) = folder.run("convert some.conll --to ptb", 3);
    assert_eq!(
        trees,
        "(TOP (S (NP (DT The) (NN <cat>)) (VP (VBD ate) (NP (NN fish)))))\n"
    );
    assert!(
        stderr.contains("some.conll, line 6: the sentence lacks a parse bit"),
        "{stderr}"
    );
}

#[test]
fn split_sets_documents_aside() {
    let folder = Folder::new();
    let (held, _) = folder.run(
        "data split gold.conll --documents two --partial --rest rest.conll",
        0,
    );
    assert_eq!(
        held,
        "# complete = false\ntwo 0 0 Hello UH (TOP(INTJ*)) - -\n\n"
    );
    assert_eq!(folder.get("rest.conll").lines().count(), 6);
}

#[test]
fn ewt_joins_skeletons_with_the_words_that_fit_them() {
    let folder = Folder::new();
    let skeleton = GOLD.replace("two 0", "one 1").replace("<cat>", "[WORD]");
    let row = |(id, word, tag)| format!("{id}\t{word}\t_\t_\t{tag}\t_\t_\t_\t_\t_\n");
    let first = [
        (1, "The", "DT"),
        (2, "<cat>", "NNP"),
        (3, "ate", "VBD"),
        (4, "fish", "NN"),
    ]
    .map(row)
    .concat();
    let longer = [(1, "Hello", "UH"), (2, "!", ".")].map(row).concat();
    folder.put("pb/data/google/ewt/email/00/one.xml.gold_skel", skeleton);
    folder.put(
        "ud/not-to-release/sources/email/one.xml.conllu",
        format!("{first}\n{longer}\n{longer}"),
    );
    for (split, list) in [
        ("train", ""),
        ("dev", "email/00/one.xml.conllu\n"),
        ("test", ""),
    ] {
        folder.put(&format!("pb/docs/evaluation/ewt.{split}.txt"), list);
    }
    let (_, counts) = folder.run("data ewt --propbank pb --ud ud -o out", 0);
    assert_eq!(
        folder.get("out/dev.conll"),
        GOLD.split_inclusive("\n\n").next().unwrap()
    );
    assert!(counts.contains("left out 1 where the sources disagree and 1 without roles"));
}

#[test]
fn ewt_is_rebuilt_exactly_from_the_published_sources() {
    let Some(data) = rolecall_corpus::test_data() else {
        return;
    };
    let folder = Folder::new();
    for name in ["propbank-release", "UD_English-EWT"] {
        let archive = data.join(format!("upstream/{name}.tar.gz"));
        let mut tar = Command::new("tar");
        assert!(
            tar.arg("-xzf")
                .arg(archive)
                .arg("-C")
                .arg(folder.0.path())
                .status()
                .unwrap()
                .success()
        );
    }
    folder.run(
        "data ewt --propbank propbank-release --ud UD_English-EWT -o ewt",
        0,
    );
    for name in ["ewt/train.conll", "ewt/dev.conll", "ewt/test.conll"] {
        assert!(
            folder.get(name) == fs::read_to_string(data.join(name)).unwrap(),
            "{name}"
        );
    }
}
