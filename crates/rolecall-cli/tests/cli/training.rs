//! The commands that train, on the library's tiny encoder.

use std::fs;
use std::path::Path;

use crate::folder::Folder;

const RECIPE: &str = r#"
encoder = "encoder"
dev = ["corpus.conll"]
train = [{ path = "corpus.conll", weight = 20 }]
model = { mlp = 24, biaffine = 4, headed_rank = 4, linked_rank = 8, role_rank = 8, sense = 4 }
optimizer = { batch_words = 20, encoder_rate = 5e-3, head_rate = 1e-2 }
"#;

fn folder() -> Folder {
    let folder = Folder::new();
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../rolecall/tests/fixtures");
    for name in [
        "corpus.conll",
        "encoder/config.json",
        "encoder/model.safetensors",
        "encoder/tokenizer.json",
    ] {
        folder.put(name, fs::read(fixtures.join(name)).unwrap());
    }
    folder.put("recipe.toml", RECIPE);
    folder
}

#[test]
fn ablate_trains_both_orders_with_each_seed_and_keeps_them_for_a_second_call() {
    let folder = folder();
    let line = "ablate --config recipe.toml --test corpus.conll --seeds 2 -o runs --resume";
    let (table, log) = folder.run(line, 0);
    for (order, first_order) in [("first-order", true), ("full", false)] {
        let row = table.lines().find(|row| row.contains(order)).unwrap();
        for seed in [1, 2] {
            let model = format!("runs/{order}-{seed}.rolecall");
            let card = folder.json(&format!("info {model} --json"));
            let recipe = card["recipe"].as_str().unwrap();
            assert!(recipe.contains(&format!("first_order = {first_order}")));
            assert!(recipe.contains(&format!("seed = {seed}")));
            let scores = folder.json(&format!("eval corpus.conll --model {model} --json"));
            let f1 = scores["overall"]["f1"].as_f64().unwrap();
            assert!(f1 > 50.0 && row.contains(&format!("{f1:.2}")), "{f1}{row}");
        }
    }
    assert!(log.contains("training full-2"), "{log}");
    assert_eq!(folder.run(line, 0), (table, String::new()));
    let refusal = folder.run(&format!("{line} --max-steps 3"), 2).1;
    assert!(refusal.contains("another recipe"), "{refusal}");
}

#[test]
fn a_value_out_of_range_is_named() {
    let folder = folder();
    folder.put("recipe.toml", RECIPE.replace("1e-2", "-1.0"));
    let log = folder.run("train --config recipe.toml -o model", 2).1;
    assert!(
        log.contains("`head_rate` must be from 0 to 1000, not -1"),
        "{log}"
    );
}

#[test]
fn a_model_of_adapters_says_offline_which_files_to_put_where() {
    let folder = Folder::new();
    for (model, encoder) in [("accurate", "base"), ("large", "large")] {
        let output = (folder.command(&format!("label --model {model} --text Go")))
            .env("HF_HOME", folder.path("cache"))
            .env("HF_HUB_OFFLINE", "1")
            .env_remove("HF_HUB_CACHE")
            .output()
            .unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1), "{message}");
        assert!(message.contains("model.safetensors"), "{message}");
        let place = format!("FacebookAI--roberta-{encoder}");
        assert!(message.contains(&place), "{message}");
    }
}

#[test]
fn info_and_a_mistyped_name_both_give_the_numbered_names() {
    let folder = Folder::new();
    let numbered =
        |model: &str| folder.json(&format!("info {model} --json"))["numbered_name"].clone();
    assert_eq!(numbered("large"), "large-1");
    assert_eq!(numbered("accurate-1"), "accurate-1");
    assert!(numbered("constituent").is_null());
    for name in ["larg", "large-2", "fast1"] {
        let message = folder.run(&format!("info {name}"), 1).1;
        assert!(message.contains("accurate-1, large-1"), "{message}");
    }
}

#[test]
fn a_users_model_keeps_a_name_that_was_built_in_later() {
    let folder = Folder::new();
    let name_on_card = |model: &str| {
        let output = folder
            .command(&format!("info {model} --json"))
            .output()
            .unwrap();
        serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["name"].clone()
    };
    for name in ["fast", "large"] {
        folder.put(name, "A text that only has the name.");
        assert_eq!(name_on_card(name), name);
        std::fs::copy(
            "../rolecall/tests/fixtures/format-1/lexical.rolecall",
            folder.path(name),
        )
        .unwrap();
        assert_eq!(name_on_card(name), "");
        assert_eq!(name_on_card(&format!("{name}-1")), name);
    }
}

#[test]
fn neither_engine_writes_over_what_it_trains_on() {
    let folder = folder();
    let before = [folder.get("corpus.conll"), folder.get("recipe.toml")];
    for name in ["texts/a.txt", "m.labels/kept.conll", "m.checkpoint"] {
        folder.put(name, "Ana left.");
    }
    for line in [
        "train --config recipe.toml -o corpus.conll",
        "train --config recipe.toml -o ./recipe.toml",
        "train --config recipe.toml -o encoder/model.safetensors",
        "train --engine constituent --train corpus.conll -o corpus.conll",
        "distil corpus.conll -o corpus.conll",
        "distil texts -o texts/a.txt",
        "distil m.labels/kept.conll -o m",
        "train --config recipe.toml --init m.checkpoint -o m --overwrite",
        "data disputed corpus.conll -o corpus.conll",
    ] {
        let log = folder.run(line, 2).1;
        assert!(log.contains("is also an input"), "{line}: {log}");
    }
    assert_eq!(
        [folder.get("corpus.conll"), folder.get("recipe.toml")],
        before
    );
}

#[test]
fn an_unwritable_model_is_refused_before_any_training() {
    let folder = folder();
    for engine in [
        "--config recipe.toml",
        "--engine constituent --train corpus.conll",
    ] {
        let log = folder
            .run(&format!("train {engine} -o gold.conll/model"), 1)
            .1;
        assert!(log.starts_with("error: gold.conll"), "{log}");
    }
}

#[test]
fn a_student_learns_from_plain_text_what_its_teacher_knows() {
    let folder = folder();
    folder.run("train --config recipe.toml -o teacher", 0);
    folder.run("train --config recipe.toml --max-steps 60 -o student", 0);
    let f1 = |model: &str| {
        let scores = folder.json(&format!("eval corpus.conll --model {model} --json"));
        scores["overall"]["f1"].as_f64().unwrap()
    };
    let text = "Ana fed the cat.\nBo saw a dog today.\nThe dog left.\n\
                Ana called the match off.\nThe cat was fed by Bo.\nToday\n";
    let line =
        "distil text.txt --from lines --teacher teacher --init student -o taught --epochs 30";
    folder.put("text.txt", text);
    let refusal = folder.run(line, 1).1;
    assert!(refusal.contains("only 6 sentences"), "{refusal}");

    folder.put("text.txt", text.repeat(40));
    let log = folder.run(line, 0).1;
    assert!(log.contains("of 228 sentences are disputed"), "{log}");
    assert!(f1("taught") > f1("student"), "{log}");
    assert!(!folder.path("taught.labels").exists());

    folder.put("taught.labels/notes.md", "mine");
    folder.run(&line.replace("30", "1"), 0);
    let left = std::fs::read_dir(folder.path("taught.labels")).unwrap();
    assert_eq!(
        Vec::from_iter(left.map(|it| it.unwrap().file_name())),
        ["notes.md"]
    );
}
