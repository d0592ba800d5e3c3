//! The stored formats, which every release must open.

use super::*;
use crate::store::container::FORMAT_VERSION;

fn format_folder(version: u32) -> PathBuf {
    format!("tests/fixtures/format-{version}").into()
}

fn adapter_recipe() -> Recipe {
    let mut recipe = recipe();
    recipe.optimizer.adapter_rank = 4;
    recipe
}

#[test]
fn the_models_of_every_format_load() {
    for folder in (1..=FORMAT_VERSION).map(format_folder) {
        assert_knows_the_corpus(&folder.join("lexical.rolecall"));
        assert_knows_the_corpus(&folder.join("adapter.rolecall"));
    }
}

#[test]
fn the_checkpoint_of_every_format_resumes() {
    for folder in (1..=FORMAT_VERSION).map(format_folder) {
        let (_folder, model) = scratch();
        let stored = folder.join("stopped.rolecall.checkpoint");
        std::fs::copy(stored, checkpoint::path_beside(&model)).unwrap();
        let notes = run(&recipe(), &model, 1, None).unwrap().1;
        assert!(notes.contains("resuming after step 190"), "{notes}");
        assert_knows_the_corpus(&model);
    }
}

#[test]
#[ignore = "run once for each new format version"]
fn write_format_fixtures() {
    let folder = format_folder(FORMAT_VERSION);
    assert!(
        !folder.join("lexical.rolecall").exists(),
        "stored fixtures are never written again"
    );
    std::fs::create_dir_all(&folder).unwrap();
    run(
        &recipe_with_kinds(),
        &folder.join("lexical.rolecall"),
        1,
        None,
    )
    .unwrap();
    run(&adapter_recipe(), &folder.join("adapter.rolecall"), 1, None).unwrap();
    run(&recipe(), &folder.join("stopped.rolecall"), 1, Some(190)).unwrap();
    std::fs::remove_file(folder.join("stopped.rolecall")).unwrap();
}
