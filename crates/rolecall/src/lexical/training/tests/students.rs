//! Runs that shrink their encoder, or learn from teachers.

use super::*;
use crate::lexical::file::Settings;
use crate::store::container::Container;

fn taught_by(models: &[&str]) -> Recipe {
    let mut recipe = adapting();
    let path = |name: &&str| format!("tests/fixtures/format-{name}.rolecall");
    recipe.teachers.models = models.iter().map(path).collect();
    recipe
}

fn refusal(recipe: &Recipe) -> String {
    let error = run(recipe, &scratch().1, 1, None).unwrap_err();
    error.to_string()
}

#[test]
fn a_shrunken_student_learns_and_resumes_to_the_same_bytes() {
    let mut recipe = taught_by(&["1/lexical", "3/lexical"]);
    recipe.teachers.hints = 1.0;
    (recipe.shrink.layers, recipe.shrink.units) = (vec![2], Some(10));
    let ((_a, whole), (_b, broken)) = (scratch(), scratch());
    run(&recipe, &whole, 1, None).unwrap();
    assert_knows_the_corpus(&whole);
    let settings = Settings::read(&Container::open(&whole).unwrap()).unwrap();
    assert_eq!(
        (settings.encoder.layers, settings.encoder.intermediate),
        (1, 10)
    );

    run(&recipe, &broken, 2, Some(40)).unwrap();
    let mut changed = recipe.clone();
    changed.teachers.models.pop();
    let refusal = run(&changed, &broken, 1, None).unwrap_err().to_string();
    assert!(refusal.contains("the teacher has changed"), "{refusal}");
    run(&recipe, &broken, 2, None).unwrap();
    assert!(std::fs::read(&whole).unwrap() == std::fs::read(&broken).unwrap());
}

#[test]
fn a_teachers_share_decides_between_it_and_the_labels() {
    let cases = [
        (0.2, true, "ARG1", 0.8),
        (0.8, true, "ARG2", 0.8),
        (0.8, false, "ARG1", 1.0),
    ];
    for (share, taught, role, confidence) in cases {
        let (folder, model) = scratch();
        let relabelled = folder.path().join("relabelled.conll");
        let corpus = std::fs::read_to_string(CORPUS).unwrap();
        std::fs::write(&relabelled, corpus.replace("ARG2", "ARG1")).unwrap();
        let mut recipe = Recipe {
            teachers: taught_by(&["3/lexical"]).teachers,
            ..recipe()
        };
        // The student meets `ARG2` among the roles, but never in a step.
        recipe.train[0].weight = 0.0;
        recipe.train.push(Corpus {
            path: relabelled.clone(),
            weight: 160.0,
            taught,
            ..Corpus::default()
        });
        (recipe.teachers.share, recipe.optimizer.epochs) = (share, 1);
        run(&recipe, &model, 1, None).unwrap();
        let document = labeler(&model).label("The cat was fed by Bo.").unwrap();
        let eater = &document.frames().nth(1).unwrap().arguments()[0];
        assert_eq!(eater.role(), role);
        assert!((eater.confidence() - confidence).abs() < 0.1, "{eater:?}");
    }
}

#[test]
fn adapters_over_frozen_layers_start_from_a_teachers_heads_and_adapt_further() {
    let ((_a, student), (_b, adapted)) = (scratch(), scratch());
    let mut recipe = Recipe {
        teachers: taught_by(&["3/lexical"]).teachers,
        model: Architecture::default(),
        ..recipe()
    };
    (recipe.teachers.hints, recipe.teachers.fade) = (4.0, Some(0.5));
    (
        recipe.optimizer.adapter_rank,
        recipe.optimizer.frozen_layers,
    ) = (4, 1);
    run(&recipe, &student, 1, None).unwrap();

    let mut further = adapting();
    further.init = student.to_str().map(str::to_owned);
    run(&further, &adapted, 1, None).unwrap();
    for model in [&student, &adapted] {
        assert_knows_the_corpus(model);
        let file = Container::open(model).unwrap();
        assert_eq!(Settings::read(&file).unwrap().architecture, further.model);
        let stored = ["0", "1"].map(|it| file.weights(&format!("network.layers.{it}.")).unwrap());
        assert_eq!(stored.map(|it| it.is_empty()), [true, false]);
    }
    further.optimizer.frozen_layers = 2;
    assert!(refusal(&further).contains("has adapters from layer 2 up"));
}

#[test]
fn what_cannot_be_shrunk_or_taught_is_refused_with_its_key() {
    let shrunk = |init: &str, layers: &[usize], units| {
        let mut recipe = adapting();
        recipe.init = Some(format!("{FORMAT_1}/{init}.rolecall"));
        (recipe.shrink.layers, recipe.shrink.units) = (layers.to_vec(), units);
        refusal(&recipe)
    };
    for layers in [&[0][..], &[3], &[2, 1], &[1, 1]] {
        assert!(shrunk("lexical", layers, None).contains("`layers` must be rising"));
    }
    for units in [0, 9999] {
        assert!(shrunk("lexical", &[], Some(units)).contains("`units` must be from 1"));
    }
    assert!(shrunk("adapter", &[2], None).contains("only keep its lowest"));
    assert!(shrunk("adapter", &[], Some(4)).contains("only keep its lowest"));
    let mut frozen = adapting();
    (frozen.shrink.units, frozen.optimizer.frozen_layers) = (Some(4), 1);
    assert!(refusal(&frozen).contains("leave `frozen_layers` out"));

    let mut hinted = taught_by(&["3/lexical"]);
    hinted.teachers.hints = 1.0;
    assert!(refusal(&hinted).contains("put that first"));
    let mut idle = taught_by(&["3/lexical"]);
    idle.train[0].taught = false;
    assert!(refusal(&idle).contains("nothing to read"));
    assert!(refusal(&taught_by(&["3/constituent"])).contains("a teacher must be a lexical model"));
}
