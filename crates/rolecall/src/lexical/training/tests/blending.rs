//! Runs that start from the mean of several models.

use super::*;
use crate::store::container::Container;

fn blending(init: &Path, others: &[&Path]) -> Recipe {
    let name = |path: &Path| path.to_str().unwrap().to_owned();
    let mut recipe = adapting();
    recipe.init = Some(name(init));
    recipe.blend = others.iter().copied().map(name).collect();
    recipe.optimizer.max_steps = Some(0);
    recipe
}

#[test]
fn a_run_of_no_steps_writes_the_mean_of_its_models() {
    let ((_a, first), (_b, second), (_c, mean)) = (scratch(), scratch(), scratch());
    let mut recipe = recipe();
    recipe.optimizer.adapter_rank = 4;
    run(&recipe, &first, 1, None).unwrap();
    let mut further = adapting();
    further.init = first.to_str().map(str::to_owned);
    run(&further, &second, 1, None).unwrap();

    run(&blending(&first, &[&second, &second]), &mean, 1, None).unwrap();
    assert_knows_the_corpus(&mean);
    for name in ["heads.roles", "network.towers.0.output.bias"] {
        let [first, second, mean] = [&first, &second, &mean]
            .map(|path| Container::open(path).unwrap().tensor(name).unwrap().values);
        assert!(first != second, "{name}");
        for ((first, second), mean) in first.iter().zip(&second).zip(&mean) {
            assert!((mean - (first + 2.0 * second) / 3.0).abs() < 1e-6, "{name}");
        }
    }
}

#[test]
fn unlike_models_are_not_blended() {
    let [whole, adapter] =
        ["lexical", "adapter"].map(|it| PathBuf::from(format!("{FORMAT_1}/{it}.rolecall")));
    let refusal = |recipe: &Recipe| run(recipe, &scratch().1, 1, None).unwrap_err().to_string();
    assert!(refusal(&blending(&whole, &[&adapter])).contains("other labels or sizes"));
    let mut fresh = recipe();
    fresh.blend = blending(&whole, &[&whole]).blend;
    assert!(refusal(&fresh).contains("mixes other models into `init`"));
}
