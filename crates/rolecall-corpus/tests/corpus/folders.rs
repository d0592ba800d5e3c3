use std::io::Write;

use flate2::write::GzEncoder;
use rolecall_corpus::{Format, folder_tree, is_corpus_folder, read_path};

use crate::shared_tasks::ONTONOTES;
use crate::{marked, put, read};

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_conll2012_tree_gives_its_english_gold_files_in_order() {
    let root = tempfile::tempdir().unwrap();
    for name in [
        "english/annotations/wb/b.v4_gold_conll",
        "english/annotations/nw/00/a.v4_gold_conll",
        "english/annotations/nw/00/a.v4_auto_conll",
        "english/annotations/nw/00/a.v4_gold_skel",
        "chinese/annotations/nw/c.v4_gold_conll",
    ] {
        put(
            root.path(),
            name,
            ONTONOTES.replace("nw/diary/00/diary_0001", name),
        );
    }
    let sentences = read_path(root.path(), None).unwrap();
    let documents: Vec<&str> = sentences
        .iter()
        .step_by(2)
        .map(|s| &s.document[20..])
        .collect();
    assert_eq!(documents, ["nw/00/a.v4_gold_conll", "wb/b.v4_gold_conll"]);
}

#[test]
fn a_conll2005_tree_is_pasted_together() {
    let root = tempfile::tempdir().unwrap();
    let root = root.path();
    put(
        root,
        "devel/words/devel.24.words.gz",
        gzip("Ada\nleft\n\n#\n\n"),
    );
    put(
        root,
        "devel/synt.cha/devel.24.synt.cha.gz",
        gzip("NNP (S1(S(NP*)\nVBD (VP*)))\n\n# (S1*)\n\n"),
    );
    put(
        root,
        "devel/senses/devel.24.senses.gz",
        gzip("-\n01\n\n-\n\n"),
    );
    put(
        root,
        "devel/props/devel.24.props.gz",
        gzip("- (A0*)\nleave (V*)\n\n-\n\n"),
    );
    let sentences = read_path(&root.join("devel"), None).unwrap();
    assert_eq!(sentences[0].tags, ["NNP", "VBD"]);
    assert_eq!(sentences[0].frames[0].roleset, "leave.01");
    assert_eq!(
        marked(&sentences[0].frames[0]),
        [("ARG0", 0, 1), ("V", 1, 2)]
    );
    assert_eq!(sentences[1].words, ["#"]);

    put(root, "devel/senses/devel.24.senses.gz", gzip("-\n\n-\n\n"));
    let message = read_path(root, None).unwrap_err().to_string();
    assert!(message.contains("devel.24.senses.gz, line 1: 1 rows in the sentence here, but 2 in"));
}

#[test]
fn written_trees_read_back_and_stay_inside_their_folder() {
    let mut sentences = read(Format::Conll2012, ONTONOTES);
    sentences[1].document = "/../z/..".into();
    for format in [Format::Conll2005, Format::Conll2012] {
        let root = tempfile::tempdir().unwrap();
        for (name, content) in folder_tree(&sentences, format, "set").unwrap() {
            assert!(name.is_relative() && !name.to_string_lossy().contains(".."));
            put(root.path(), name, content);
        }
        let again = read_path(root.path(), None).unwrap();
        assert_eq!(again.len(), 2);
        for (a, b) in sentences.iter().zip(&again) {
            assert_eq!(
                (&a.words, &a.parse_bits, &a.frames),
                (&b.words, &b.parse_bits, &b.frames)
            );
        }
    }
}

#[test]
fn what_is_no_corpus_is_named() {
    let root = tempfile::tempdir().unwrap();
    let message = |name| {
        read_path(&root.path().join(name), None)
            .unwrap_err()
            .to_string()
    };
    put(root.path(), "notes.txt", "Ada left.");
    assert!(!is_corpus_folder(root.path()));
    assert!(message("").contains("no corpus files in this folder"));
    assert!(message("notes.txt").contains("notes.txt: this is not conll"));
    assert!(message("missing.conll").contains("missing.conll: "));
    put(root.path(), "cut.conll.gz", &gzip(ONTONOTES)[..60]);
    assert!(message("cut.conll.gz").contains("cut.conll.gz: "));
}
