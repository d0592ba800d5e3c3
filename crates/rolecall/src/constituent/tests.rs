use std::path::Path;

use rolecall_corpus::Format;
use rolecall_corpus::score::score;

use super::training::{Recipe, tables, trace_agreement, train};
use crate::internal::{read_corpus, to_corpus};
use crate::store::container::{Container, ContainerWriter};
use crate::{EngineKind, Frame, Input, Labeler, Options, Record};

const CORPUS: &str = "tests/fixtures/trees.conll";

/// No training sentence has *give* in the passive.
const PASSIVE: &str = "(S (NP-SBJ-1 (NNS Books)) (VP (VBD were) (VP (VBN given) (NP (-NONE- *-1))
    (PP-DTV (IN to) (NP (NNP Ada))) (PP (IN by) (NP-LGS (NNP Bob))))) (. .))";

fn recipe(settings: &str) -> Recipe {
    let text = format!(
        "train = ['{CORPUS}']\n{settings}\nidentifier.epochs = 40\nroles.epochs = 40\nparser.epochs = 0"
    );
    toml::from_str(&text).unwrap()
}

fn load(path: impl AsRef<Path>) -> Labeler {
    Labeler::builder()
        .model(path.as_ref().to_str().unwrap())
        .threads(1)
        .build()
        .unwrap()
}

fn trained(recipe: &Recipe) -> Labeler {
    let file = tempfile::NamedTempFile::new().unwrap();
    train(recipe, file.path(), &|_| ()).unwrap();
    load(file.path())
}

fn explained() -> Options {
    Options {
        explain: true,
        ..Options::default()
    }
}

fn label_tree(labeler: &Labeler, tree: &str, options: &Options) -> Record {
    let sentence = Format::Ptb.read(tree.as_bytes()).next().unwrap().unwrap();
    labeler
        .label_batch([Input::from_corpus(sentence, false)], options)
        .unwrap()
        .remove(0)
}

fn last_frame(record: &Record) -> &Frame {
    record.document().unwrap().frames().last().unwrap()
}

fn roles(frame: &Frame) -> Vec<(&str, &str)> {
    frame
        .arguments()
        .iter()
        .map(|argument| (argument.role(), argument.text()))
        .collect()
}

/// End-to-end F1 on the corpus, with its trees or from its words alone.
fn f1(labeler: &Labeler, with_trees: bool) -> f64 {
    let gold = read_corpus(Path::new(CORPUS)).unwrap();
    let input = |sentence: &rolecall_corpus::Sentence| match with_trees {
        true => Input::from_corpus(sentence.clone(), false),
        false => Input::tokens(&sentence.words),
    };
    let records = labeler
        .label_batch(gold.iter().map(input), &Options::default())
        .unwrap();
    score(&gold, &Vec::from_iter(records.iter().flat_map(to_corpus)))
        .unwrap()
        .overall
        .f1()
}

#[test]
fn every_preset_and_classifier_learns_its_corpus() {
    for features in ["baseline", "bac", "level-1", "level-2", "extended"] {
        for classifier in ["logistic", "knn"] {
            let labeler = trained(&recipe(&format!(
                "features = '{features}'\nclassifier = '{classifier}'\nneighbours = 1"
            )));
            assert_eq!(f1(&labeler, true), 100.0, "{features} {classifier}");
        }
    }
}

#[test]
fn the_bac_feature_carries_roles_from_active_to_passive() {
    let labeler = trained(&recipe(
        "features = 'bac'\nclassifier = 'knn'\ntemplates.identifier = 'site site+marker'",
    ));
    // The lexicon has not seen "given".
    let record = label_tree(&labeler, &PASSIVE.replace("given", "gave"), &explained());
    let frame = last_frame(&record);
    assert_eq!(
        roles(frame),
        [("ARG1", "Books"), ("ARG2", "to Ada"), ("ARG0", "by Bob")]
    );
    let explanation = frame.explanation().unwrap();
    assert_eq!(
        (&*explanation.configuration, &explanation.rules[..]),
        ("give:NP_V_NP_PP-to", &["passive".to_owned()][..])
    );
    let reason = &explanation.arguments[0];
    assert_eq!(
        (reason.configuration.as_deref(), &*reason.level),
        (Some("give:NP_V_[NP]_PP-to"), "bac")
    );
    assert_eq!(reason.neighbours[0].text, "gave: tea");
}

#[test]
fn an_unknown_verb_backs_off_to_level_two() {
    let tree = "(S (NP (NNP Eve)) (VP (VBD zonked) (NP (DT a) (NN window))) (. .))";
    let record = label_tree(&trained(&recipe("features = 'bac'")), tree, &explained());
    assert_eq!(roles(last_frame(&record)), []);
    let record = label_tree(
        &trained(&recipe("features = 'level-2'")),
        tree,
        &explained(),
    );
    assert_eq!(
        roles(last_frame(&record)),
        [("ARG0", "Eve"), ("ARG1", "a window")]
    );
    let reasons = &last_frame(&record).explanation().unwrap().arguments;
    assert!(
        reasons
            .iter()
            .all(|reason| reason.level == "level-2" && !reason.features.is_empty())
    );
}

#[test]
fn odd_input_is_labelled_or_refused() {
    let labeler = trained(&recipe(""));
    let deep = format!(
        "{}(VB go){}",
        "(S (NP (PRP we)) (VP (VBP want) ".repeat(400),
        "))".repeat(400)
    );
    let record = label_tree(&labeler, &deep, &explained());
    assert_eq!(
        record.document().unwrap().warnings()[0].code(),
        "long_sentence"
    );
    for tree in [
        "(VB go)",
        "(TOP (VP (VB go)))",
        "(PP (VB a) (PP (IN b)) (SBAR (VBN c)))",
    ] {
        assert!(label_tree(&labeler, tree, &explained()).document().is_ok());
    }

    let mut broken = read_corpus(Path::new(CORPUS)).unwrap().remove(0);
    broken.parse_bits[0].push_str(")))");
    let records = labeler
        .label_batch([Input::from_corpus(broken, true)], &Options::default())
        .unwrap();
    assert_eq!(serde_json::to_value(&records[0]).unwrap()["line"], 1);
    assert!(
        records[0]
            .document()
            .unwrap_err()
            .message()
            .contains("line 1")
    );
    assert!(
        labeler
            .label("No tree.")
            .unwrap_err()
            .to_string()
            .contains("no parser")
    );
}

#[test]
fn bad_recipes_and_mismatched_engines_are_refused() {
    assert!(
        toml::from_str::<Recipe>("templates.identifier = 'path+colour'")
            .unwrap_err()
            .to_string()
            .contains("`colour`")
    );
    assert!(train(&recipe("neighbours = 0"), Path::new("unwritten"), &|_| ()).is_err());
    let file = tempfile::NamedTempFile::new().unwrap();
    train(&recipe(""), file.path(), &|_| ()).unwrap();
    let path = file.path().to_str().unwrap();
    let refusal = Labeler::builder()
        .model(path)
        .engine(EngineKind::Lexical)
        .build()
        .unwrap_err();
    assert!(refusal.to_string().contains("constituent engine"));

    let text = tables(&recipe(""), path, Path::new(CORPUS), &|_| ()).unwrap();
    assert!(
        text.contains("| 1: BAC, KNN | 100.00 | 100.00 | 100.00 | 92.42 |")
            && text.contains("Table 2"),
        "{text}"
    );
}

#[test]
fn the_normaliser_agrees_with_the_traces_in_masc() {
    let Some(data) = rolecall_corpus::test_data() else {
        return;
    };
    let table =
        trace_agreement(&data.join("masc/train.conll"), &data.join("masc/train.mrg")).unwrap();
    let moved = table
        .lines()
        .find(|line| line.contains("not in place"))
        .unwrap();
    assert!(
        moved
            .split('|')
            .nth(3)
            .unwrap()
            .trim()
            .parse::<f64>()
            .unwrap()
            > 95.0,
        "{table}"
    );
}

#[test]
fn it_learns_to_parse_and_refuses_another_encoder() {
    let folder = tempfile::tempdir().unwrap();
    let (encoder, model) = (folder.path().join("encoder"), folder.path().join("model"));
    std::fs::copy("tests/fixtures/format-1/lexical.rolecall", &encoder).unwrap();
    let mut recipe = Recipe::read(Path::new("tests/fixtures/constituent.toml")).unwrap();
    recipe.encoder = encoder.to_str().unwrap().to_owned();
    train(&recipe, &model, &|_| ()).unwrap();
    assert!(f1(&load(&model), false) > 80.0);

    // An encoder of the same shape with other weights.
    let original = Container::open(&encoder).unwrap();
    let mut weights = original.weights("network.").unwrap();
    weights.get_mut("layers.0.expand.bias").unwrap().values[0] += 1.0;
    let mut changed = ContainerWriter::default();
    for entry in ["card", "settings", "tokenizer"] {
        changed.bytes(entry, original.bytes(entry).unwrap().to_vec());
    }
    changed.weights("network.", &weights);
    changed.save(&encoder).unwrap();
    let labeler = load(&model);
    assert!(
        labeler
            .label("Ada left.")
            .unwrap_err()
            .to_string()
            .contains("another encoder")
    );
    assert_eq!(f1(&labeler, true), 100.0);
}

#[test]
fn the_model_of_every_format_labels_as_it_did() {
    for version in 1..=crate::store::container::FORMAT_VERSION {
        let labeler = load(format!(
            "tests/fixtures/format-{version}/constituent.rolecall"
        ));
        assert_eq!(f1(&labeler, true), 100.0);
        assert!(f1(&labeler, false) > 80.0);
    }
}

#[cfg(feature = "builtin-models")]
#[test]
fn the_built_in_model_labels_trees_and_text() {
    let labeler = Labeler::builder()
        .engine(EngineKind::Constituent)
        .threads(1)
        .build()
        .unwrap();
    let expected = [("ARG1", "Books"), ("ARG2", "to Ada"), ("ARG0", "by Bob")];
    assert_eq!(
        roles(last_frame(&label_tree(&labeler, PASSIVE, &explained()))),
        expected
    );
    let record = labeler
        .label_batch(["Books were given to Ada by Bob."], &Options::default())
        .unwrap()
        .remove(0);
    assert_eq!(roles(last_frame(&record)), expected);
    assert_eq!(to_corpus(&record)[0].parse_bits[0], "(TOP(S(NP*)");
}
