//! Whole runs on a tiny encoder.

mod blending;
mod formats;
mod safety;
mod students;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::*;
use crate::lexical::Architecture;
use crate::store::Card;
use crate::{Labeler, Options, PredicateKind};

const CORPUS: &str = "tests/fixtures/corpus.conll";
const FORMAT_1: &str = "tests/fixtures/format-1";

/// The stored checkpoint belongs to this recipe, so it must not change.
fn recipe() -> Recipe {
    let mut recipe = Recipe {
        encoder: Some("tests/fixtures/encoder".into()),
        train: vec![Corpus {
            path: CORPUS.into(),
            weight: 20.0,
            ..Corpus::default()
        }],
        dev: vec![CORPUS.into()],
        model: Architecture {
            mlp: 24,
            biaffine: 4,
            headed_rank: 4,
            linked_rank: 8,
            role_rank: 8,
            role_context: 8,
            sense: 4,
            first_order: false,
        },
        ..Recipe::default()
    };
    recipe.loss.syntax = 0.1;
    let it = &mut recipe.optimizer;
    (it.epochs, it.batch_words, it.average_last) = (8, Some(20), 2);
    (
        it.encoder_rate,
        it.head_rate,
        it.encoder_dropout,
        it.head_dropout,
    ) = (Some(5e-3), Some(1e-2), 0.02, 0.02);
    recipe
}

fn recipe_with_kinds() -> Recipe {
    Recipe {
        frames: Some("tests/fixtures/frames".into()),
        role_kinds: true,
        ..recipe()
    }
}

fn adapting() -> Recipe {
    Recipe {
        encoder: None,
        init: Some(format!("{FORMAT_1}/lexical.rolecall")),
        ..recipe()
    }
}

/// Returns the card, unless the run was stopped after step `stop`, and the notes.
fn run(
    recipe: &Recipe,
    output: &Path,
    threads: usize,
    stop: Option<usize>,
) -> Result<(Option<Card>, String)> {
    let job = Job {
        output: output.into(),
        resume: true,
        overwrite: false,
        threads: Some(threads),
    };
    let notes = Mutex::new(String::new());
    let card = train(recipe, &job, &|event| match event {
        Event::Step { done, .. } if Some(done) == stop => ControlFlow::Break(()),
        Event::Note(line) => {
            notes.lock().unwrap().push_str(&format!("{line}\n"));
            ControlFlow::Continue(())
        }
        _ => ControlFlow::Continue(()),
    })?;
    Ok((card, notes.into_inner().unwrap()))
}

fn scratch() -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("model.rolecall");
    (folder, model)
}

fn labeler(model: &Path) -> Labeler {
    Labeler::builder()
        .model(model.to_str().unwrap())
        .threads(1)
        .build()
        .unwrap()
}

fn roles(labeler: &Labeler, text: &str, decode: crate::Decode) -> Vec<String> {
    let document = labeler
        .label_with(
            text,
            &Options {
                decode,
                ..Options::default()
            },
        )
        .unwrap();
    let describe = |frame: &crate::Frame| {
        let arguments = frame
            .arguments()
            .iter()
            .map(|it| format!(" {}:{}", it.role(), it.text()));
        let particles = frame
            .particles()
            .iter()
            .map(|it| format!(" +{}", it.text()));
        frame.roleset().to_owned() + &arguments.chain(particles).collect::<String>()
    };
    document.frames().map(describe).collect()
}

fn assert_knows_the_corpus(model: &Path) {
    let labeler = labeler(model);
    for decode in [crate::Decode::Marginal, crate::Decode::Viterbi] {
        assert_eq!(
            roles(&labeler, "Ana called the match off.", decode),
            ["call_off.06 ARG0:Ana ARG1:the match +off"]
        );
        assert_eq!(
            roles(&labeler, "The cat was fed by Bo.", decode),
            ["be.03", "feed.01 ARG2:The cat ARG0:by Bo"]
        );
    }
    let document = labeler.label("The cat was fed by Bo.").unwrap();
    let frames: Vec<_> = document.frames().collect();
    assert_eq!(frames[0].kind(), PredicateKind::Auxiliary);
    assert_eq!(
        frames[1]
            .arguments()
            .iter()
            .map(|it| it.head())
            .collect::<Vec<_>>(),
        [1, 5]
    );
}

#[test]
fn a_stopped_run_ends_with_the_same_bytes_on_any_number_of_threads() {
    let ((_a, whole), (_b, broken)) = (scratch(), scratch());
    let card = run(&recipe(), &whole, 1, None).unwrap().0.unwrap();
    assert!(
        card.scores.iter().all(|(_, score)| *score == 100.0),
        "{:?}",
        card.scores
    );
    assert_knows_the_corpus(&whole);

    for stop in [7, 190] {
        assert!(run(&recipe(), &broken, 2, Some(stop)).unwrap().0.is_none());
    }
    let refusal = run(
        &Recipe {
            seed: 2,
            ..recipe()
        },
        &broken,
        1,
        None,
    )
    .unwrap_err();
    assert!(
        refusal.to_string().contains("the recipe has changed"),
        "{refusal}"
    );
    assert!(
        run(&recipe(), &broken, 2, None)
            .unwrap()
            .1
            .contains("resuming after step 190")
    );
    assert!(std::fs::read(&whole).unwrap() == std::fs::read(&broken).unwrap());
    assert!(!checkpoint::path_beside(&broken).exists());
}

#[test]
fn the_papers_loss_and_the_first_order_model_learn_too() {
    let mut recipe = recipe();
    (
        recipe.loss.all_roots,
        recipe.model.first_order,
        recipe.model.role_context,
    ) = (true, true, 0);
    let (_folder, model) = scratch();
    let card = run(&recipe, &model, 1, None).unwrap().0.unwrap();
    assert!(card.scores[0].1 > 80.0, "{:?}", card.scores);
}

#[test]
fn a_model_adapts_to_corrected_records_with_a_new_role() {
    for parent in ["1/lexical", "1/adapter", "3/lexical"] {
        let (folder, model) = scratch();
        let corrected = folder.path().join("corrected.jsonl");
        let record = r#"{"text": "Bo left.", "sentences": [{"start": 0, "end": 8, "frames": [{"predicate": {"start": 3, "end": 7, "roleset": "leave.99"}, "arguments": [{"role": "LEAVER", "start": 0, "end": 2}]}]}]}"#;
        std::fs::write(&corrected, record).unwrap();
        let mut recipe = Recipe {
            encoder: None,
            init: Some(format!("tests/fixtures/format-{parent}.rolecall")),
            dev: vec![corrected.clone()],
            ..recipe()
        };
        recipe.train[0].path = corrected;
        recipe.optimizer.epochs = 20;
        run(&recipe, &model, 1, None).unwrap();
        assert_eq!(
            roles(&labeler(&model), "Bo left.", crate::Decode::Marginal),
            ["leave.99 LEAVER:Bo"],
            "{parent}"
        );
    }
}

#[test]
fn a_role_that_the_frame_file_lacks_loses_confidence() {
    let (folder, model) = scratch();
    let frame_file = r#"<frameset><predicate lemma="feed"><roleset id="feed.01" name="give food">
        <aliases><alias pos="v">feed</alias></aliases>
        <roles><role n="0" f="PAG" descr="feeder"/></roles></roleset></predicate></frameset>"#;
    std::fs::write(folder.path().join("feed.xml"), frame_file).unwrap();
    let unrelated = folder.path().join("unrelated.conll");
    std::fs::write(&unrelated, "d 0 0 Go VB (TOP*) go go.02 (V*)\n").unwrap();
    let eater = |model: &Path| {
        let document = labeler(model).label("The cat was fed by Bo.").unwrap();
        let mut arguments = document.frames().flat_map(|frame| frame.arguments());
        let found = arguments.find(|argument| argument.role() == "ARG2");
        found.map_or(0.0, |argument| argument.confidence())
    };
    // A model that has finished with this corpus is too sure for the table to move it.
    let (parent, mut unfinished) = (folder.path().join("parent.rolecall"), recipe());
    unfinished.optimizer.max_steps = Some(75);
    run(&unfinished, &parent, 1, None).unwrap();
    let mut recipe = Recipe {
        encoder: None,
        init: parent.to_str().map(str::to_owned),
        frames: Some(folder.path().into()),
        ..recipe()
    };
    // The weights stay as they are, so that only the table of roles differs.
    let it = &mut recipe.optimizer;
    (it.max_steps, it.encoder_rate, it.head_rate) = (Some(1), Some(0.0), Some(0.0));
    run(&recipe, &model, 1, None).unwrap();
    let attested = eater(&model);
    recipe.train[0].path = unrelated;
    run(&recipe, &model, 1, None).unwrap();
    assert!(eater(&model) < attested);
}

#[test]
fn unusable_sentences_are_counted_with_their_reason() {
    let mut recipe = recipe();
    (recipe.optimizer.max_words, recipe.optimizer.max_steps) = (5, Some(1));
    let notes = run(&recipe, &scratch().1, 1, None).unwrap().1;
    assert!(notes.contains("using 3 of 6 sentences"), "{notes}");
    assert!(
        notes.contains("left out 3 sentences, the first at line 7: it is longer than max_words"),
        "{notes}"
    );
}

#[test]
fn confidences_are_fitted_only_on_enough_dev_data() {
    for (copies, fitted) in [(1, false), (30, true)] {
        let recipe = Recipe {
            dev: vec![CORPUS.into(); copies],
            ..recipe()
        };
        let (card, notes) = run(&recipe, &scratch().1, 1, None).unwrap();
        assert_eq!(notes.contains("too little dev data"), !fitted);
        assert_eq!(card.unwrap().scores[0].1, 100.0);
    }
}

#[test]
fn a_teacher_adds_only_unmarked_predicates() {
    let gold = crate::internal::read_corpus(Path::new(CORPUS)).unwrap();
    let mut sentences = gold.clone();
    sentences[4].frames.remove(0);
    sentences[4].frames[0].roleset = "feed.77".into();
    sentences[4].partial = true;
    sentences[0].frames.clear();
    let teacher = format!("{FORMAT_1}/lexical.rolecall");
    assert_eq!(
        crate::internal::training::complete_frames(&mut sentences, &teacher, &|_, _| ()).unwrap(),
        1
    );
    assert_eq!(sentences[4].frames[0], gold[4].frames[0]);
    assert_eq!(sentences[4].frames[1].roleset, "feed.77");
    assert!(sentences[0].frames.is_empty() && !sentences[4].partial);
}

#[test]
fn a_teachers_guess_does_not_become_a_roleset() {
    for (model_labelled, roleset) in [(false, "fed.77"), (true, "feed.01")] {
        let (folder, model) = scratch();
        let taught = folder.path().join("taught.conll");
        let corpus = std::fs::read_to_string(CORPUS).unwrap();
        std::fs::write(&taught, corpus.replace("feed.01", "fed.77")).unwrap();
        let mut recipe = adapting();
        (recipe.train[0].path, recipe.dev[0]) = (taught.clone(), taught);
        recipe.train[0].model_labelled = model_labelled;
        run(&recipe, &model, 1, None).unwrap();
        let frames = roles(
            &labeler(&model),
            "The cat was fed by Bo.",
            crate::Decode::Marginal,
        );
        assert!(frames[1].starts_with(roleset), "{frames:?}");
    }
}

#[test]
fn rewritten_sentences_and_role_kinds_are_learned_too() {
    let (_folder, model) = scratch();
    let mut recipe = recipe_with_kinds();
    (recipe.augment.joined, recipe.augment.headline) = (0.2, 0.3);
    recipe.optimizer.epochs = 14;
    run(&recipe, &model, 1, None).unwrap();
    assert_knows_the_corpus(&model);
    let headline = roles(
        &labeler(&model),
        "Cat was fed by Bo",
        crate::Decode::Marginal,
    );
    assert_eq!(headline, ["be.03", "feed.01 ARG2:Cat ARG0:by Bo"]);
}

#[test]
fn the_committed_recipes_are_valid() {
    for name in [
        "embedded-1",
        "embedded-2",
        "embedded-3",
        "embedded-taught",
        "embedded",
        "fast",
        "accurate",
        "large-start",
        "large-further",
        "large",
        "paper",
        "ablation",
    ] {
        let recipe = Recipe::read(Path::new(&format!("../../recipes/{name}.toml"))).unwrap();
        assert_eq!(
            recipe.check().map_err(|error| error.to_string()),
            Ok(()),
            "{name}"
        );
    }
}
