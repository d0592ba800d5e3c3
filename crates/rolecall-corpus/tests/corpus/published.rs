//! Tests on the real corpora. They run when `ROLECALL_DATA` names the folder that holds them.

use std::fs;
use std::path::PathBuf;

use rolecall_corpus::score::{self, Prediction};
use rolecall_corpus::tree::Tree;
use rolecall_corpus::{Format, Sentence, conllu, read_path};

use crate::{read, written};

fn data(name: &str) -> Option<PathBuf> {
    rolecall_corpus::test_data().map(|folder| folder.join(name))
}

fn corpus(name: &str) -> Option<Vec<Sentence>> {
    data(name).map(|path| read_path(&path, None).unwrap())
}

#[test]
fn every_conll_file_is_written_back_unchanged_and_keeps_its_roles_in_other_formats() {
    for name in [
        "ewt/train",
        "ewt/dev",
        "ewt/test",
        "masc/train",
        "masc/test",
    ] {
        let Some(path) = data(&format!("{name}.conll")) else {
            return;
        };
        let sentences = read_path(&path, None).unwrap();
        assert!(
            written(Format::Conll, &sentences) == fs::read_to_string(path).unwrap(),
            "{name}"
        );
        for format in [
            Format::Conll2012,
            Format::Conll2005,
            Format::Props,
            Format::Conllu,
        ] {
            let scores =
                score::score(&sentences, &read(format, &written(format, &sentences))).unwrap();
            assert_eq!(
                (scores.overall.f1(), scores.predicates.f1()),
                (100.0, 100.0),
                "{name} {format:?}"
            );
        }
    }
}

#[test]
fn stripped_treebank_trees_have_the_words_and_tags_of_the_columns() {
    for name in ["masc/train", "masc/test"] {
        let Some(trees) = corpus(&format!("{name}.mrg")) else {
            return;
        };
        let sentences = corpus(&format!("{name}.conll")).unwrap();
        score::check_alignment(&sentences, &trees).unwrap();
        assert!(
            trees
                .iter()
                .all(|sentence| Tree::from_sentence(sentence).is_ok())
        );
    }
}

#[test]
fn the_official_report_is_reproduced() {
    let file = |name| format!("../oracles/scorer/{name}");
    let Some(gold) = corpus(&file("gold.props")) else {
        return;
    };
    let report = score::official(&gold, &corpus(&file("predicted.props")).unwrap()).unwrap();
    assert_eq!(
        report.to_string(),
        fs::read_to_string(data(&file("official.txt")).unwrap()).unwrap()
    );
}

#[test]
fn content_heads_agree_with_universal_propositions() {
    let Some(gold) = corpus("ewt/dev.conll") else {
        return;
    };
    let file = rolecall_corpus::open(&data("ewt/heads-dev.conllu").unwrap()).unwrap();
    let reference: Vec<_> = conllu::read_headed(file).map(Result::unwrap).collect();
    let prediction = Prediction {
        sentences: gold.clone(),
        ..Prediction::default()
    };
    let agreement = score::head_agreement(&gold, &prediction, &reference);
    assert!(
        agreement.total > 4000 && agreement.percent() > 95.0,
        "{agreement:?}"
    );
}
