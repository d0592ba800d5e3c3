//! A run never costs the user a model or a checkpoint.

use super::*;

fn start_afresh(output: &Path, overwrite: bool) -> Result<Option<Card>> {
    let job = Job {
        output: output.into(),
        overwrite,
        threads: Some(1),
        ..Job::default()
    };
    train(&recipe(), &job, &|_| ControlFlow::Break(()))
}

#[test]
fn a_finished_model_stays_until_the_next_is_finished() {
    let (_folder, model) = scratch();
    let finished = std::fs::read(format!("{FORMAT_1}/adapter.rolecall")).unwrap();
    std::fs::write(&model, &finished).unwrap();
    run(&recipe(), &model, 1, Some(60)).unwrap();
    assert!(std::fs::read(&model).unwrap() == finished);
    run(&recipe(), &model, 1, None).unwrap();
    assert!(std::fs::read(&model).unwrap() != finished);
}

#[test]
fn a_stopped_run_leaves_its_best_model_where_there_was_none() {
    let (_folder, model) = scratch();
    run(&recipe(), &model, 1, Some(60)).unwrap();
    run(&recipe(), &model, 1, Some(190)).unwrap();
    assert_knows_the_corpus(&model);
}

#[test]
fn a_checkpoint_is_replaced_only_on_request() {
    let (_folder, model) = scratch();
    run(&recipe(), &model, 1, Some(7)).unwrap();
    let checkpoint = || std::fs::read(checkpoint::path_beside(&model)).unwrap();
    let before = checkpoint();
    let refusal = start_afresh(&model, false).unwrap_err().to_string();
    assert!(refusal.contains("--resume") && refusal.contains("--overwrite"));
    assert!(checkpoint() == before);
    start_afresh(&model, true).unwrap();
    assert!(checkpoint() != before);
}

#[test]
fn a_run_resumes_only_with_its_own_dev_data_and_starting_model() {
    let (_folder, model) = scratch();
    run(&adapting(), &model, 1, Some(3)).unwrap();
    let (mut other_dev, mut other_start) = (adapting(), adapting());
    other_dev.dev = vec!["tests/fixtures/trees.conll".into()];
    other_start.init = Some("tests/fixtures/format-3/lexical.rolecall".into());
    for (recipe, part) in [(other_dev, "dev data"), (other_start, "to start from")] {
        let refusal = run(&recipe, &model, 1, None).unwrap_err().to_string();
        assert!(
            refusal.contains(&format!("{part} has changed")),
            "{refusal}"
        );
    }
}

#[test]
fn the_starting_weights_stay_when_training_only_harms_them() {
    let (_folder, model) = scratch();
    let mut recipe = adapting();
    let it = &mut recipe.optimizer;
    (it.epochs, it.encoder_rate, it.head_rate) = (1, Some(1.0), Some(1.0));
    let notes = run(&recipe, &model, 1, None).unwrap().1;
    assert!(
        notes.contains("no epoch beat the starting model"),
        "{notes}"
    );
    assert_knows_the_corpus(&model);

    let weights = |path: &Path| {
        let file = crate::store::container::Container::open(path).unwrap();
        file.weights("network.").unwrap()
    };
    let start = weights(recipe.init.unwrap().as_ref());
    assert!(!start.is_empty() && start == weights(&model));
}
