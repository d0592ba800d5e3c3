//! No command writes over what it reads, or works for an output that it cannot write.

use std::fs;

use crate::folder::{Folder, GOLD};

#[test]
fn an_output_is_refused_if_it_is_an_input_under_any_name() {
    let folder = Folder::new();
    for name in [
        "own.rolecall",
        "words.txt",
        "frames/go.xml",
        "corpus/a.conll",
        "corpus/scores.txt",
    ] {
        folder.put(name, GOLD);
    }
    fs::hard_link(folder.path("gold.conll"), folder.path("linked")).unwrap();
    for line in [
        "label gold.conll -o linked",
        "label --text Go --model own.rolecall -o own.rolecall",
        "label gold.conll --abbreviations words.txt -o words.txt",
        "label gold.conll --frames frames -o frames/go.xml",
        "eval gold.conll --model own.rolecall -o own.rolecall",
        "eval gold.conll --model own.rolecall --report ./own.rolecall",
        "score corpus predicted.conll -o corpus/a.conll",
        "convert corpus -o corpus/a.conll",
        "data frames frames -o frames/go.xml",
        "data split gold.conll --documents one --rest linked",
        "data complete gold.conll --model own.rolecall -o own.rolecall",
    ] {
        assert!(folder.run(line, 2).1.contains("is also an input"), "{line}");
        assert_eq!(folder.get(line.rsplit(' ').next().unwrap()), GOLD);
    }
    let appended = fs::File::options()
        .append(true)
        .open(folder.path("linked"))
        .unwrap();
    let output = folder
        .command("convert gold.conll --to conll")
        .stdout(appended)
        .output();
    assert_eq!(output.unwrap().status.code(), Some(2));
    folder.run("score corpus predicted.conll -o corpus/scores.txt", 0);
}

#[test]
fn an_unwritable_output_is_found_before_any_input_or_model_is_read() {
    let folder = Folder::new();
    for command in [
        "label gold.conll --model missing",
        "eval gold.conll --model missing",
        "score missing missing",
        "convert missing --to conll",
        "data complete missing --model missing",
        "data ewt --propbank missing --ud missing",
    ] {
        let (_, message) = folder.run(&format!("{command} -o gold.conll/out"), 1);
        assert!(
            message.contains("gold.conll") && !message.contains("missing"),
            "{message}"
        );
    }
}

#[test]
fn a_corpus_folder_obeys_the_encoding() {
    let folder = Folder::new();
    folder.put("corpus/a.gold_conll", b"d 0 0 \xb3\xb1 NN - - -\n");
    for command in ["convert", "label"] {
        let line = format!("{command} corpus --to conll --encoding iso-8859-2");
        assert!(
            folder.run(&line, 0).0.starts_with("d 0 0 łą NN"),
            "{command}"
        );
    }
}
