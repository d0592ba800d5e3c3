use std::io::ErrorKind;
use std::path::Path;

use rolecall_corpus::Format::{self, Conll, Conllu, Props};
use rolecall_corpus::{MAX_SENTENCE_BYTES, Sentence, Span, conllu};

use crate::{marked, outcomes, read, sentence, written};

const GAVE_UP: &str = "\
diary 3 0 Ada NNP (TOP(S(NP*) - - (ARG0*)
diary 3 1 gave VBD (VP* give give_up.07 (V*)
diary 3 2 the DT (NP* - - (ARG1*
diary 3 3 # NN *) - - *)
diary 3 4 up RP (PRT*)))) - - (C-V*)

";

#[test]
fn conll_reads_every_column_and_writes_the_same_bytes() {
    let sentences = read(Conll, GAVE_UP);
    let Sentence {
        document,
        number,
        line,
        tags,
        frames,
        partial,
        ..
    } = &sentences[0];
    assert_eq!(
        (document.as_str(), *number, *line, *partial),
        ("diary", 3, 1, false)
    );
    assert_eq!(tags[1], "VBD");
    assert_eq!(
        (frames[0].predicate, frames[0].frame_file.as_str()),
        (1, "give")
    );
    assert_eq!(
        marked(&frames[0]),
        [("ARG0", 0, 1), ("V", 1, 2), ("ARG1", 2, 4), ("C-V", 4, 5)]
    );
    assert_eq!(written(Conll, &sentences), GAVE_UP);
}

#[test]
fn line_ends_padding_comments_and_markers_change_nothing() {
    let marked_up = format!(
        "#begin document (diary); part 000\n# note\n\n{}\n#end document\n",
        GAVE_UP.trim()
    );
    for text in [
        GAVE_UP.replace('\n', "\r\n"),
        GAVE_UP.replace('\n', "\r"),
        GAVE_UP.replace(' ', " \t ").replace('\n', "  \n"),
        format!("\u{feff}{}", GAVE_UP.trim()),
        marked_up,
    ] {
        assert_eq!(Format::guess(Path::new("x.txt"), &text), Some(Conll));
        let twice = format!("{text}\n\n{text}");
        assert_eq!(written(Conll, &read(Conll, &twice)), GAVE_UP.repeat(2));
    }
}

#[test]
fn a_bad_sentence_is_one_error_with_its_line_and_the_next_is_read() {
    for (from, to, message) in [
        (
            "- - *)\n",
            "- - *\n",
            "line 3: column 9: unbalanced brackets: \"ARG1\" is never closed",
        ),
        (
            "(ARG1",
            &"(A".repeat(10_000),
            "line 3: column 9: brackets are nested deeper",
        ),
        ("(ARG1*", "*", "line 4: column 9: unbalanced brackets"),
        ("(ARG1*", "B-ARG1", "line 3: column 9: expected a cell like"),
        (" (ARG1*", "", "line 3: this row has 8 columns"),
        (
            "give give_up.07",
            "- -",
            "line 1: the sentence has 0 predicates but 1 argument columns",
        ),
        (
            "3 2 the",
            "3 0 the",
            "line 3: the token number does not rise",
        ),
        (
            "3 2 the",
            "3 x the",
            "line 3: column 3 should be the token number",
        ),
    ] {
        let results = outcomes(Conll, GAVE_UP.replace(from, to) + GAVE_UP);
        assert!(results[0].starts_with(message), "{results:?}");
        assert_eq!(results[1..], ["Ada gave the # up"]);
    }
}

#[test]
fn a_huge_sentence_is_refused_and_the_next_is_read() {
    let huge = vec![b'x'; MAX_SENTENCE_BYTES + 1];
    let results = outcomes(Conll, [&huge[..], b"\n\n", GAVE_UP.as_bytes()].concat());
    assert!(results[0].starts_with("line 1: ") && results[0].contains("over the limit of 16 MB"));
    assert_eq!(results.len(), 2);
}

#[test]
fn what_columns_cannot_hold_is_refused_before_anything_is_written() {
    let sound = sentence("a b c d", &[("b.01", &[("V", 0, 1), ("ARG1", 1, 3)])]);
    let with = |span| {
        let mut sentence = sound.clone();
        sentence.frames[0].spans.push(span);
        sentence
    };
    let twice = Sentence {
        frames: vec![sound.frames[0].clone(); 2],
        ..sound.clone()
    };
    let spans = [
        ("ARG2", 2, 4),
        ("ARG2", 3, 5),
        ("ARG2", 3, 3),
        ("MY ROLE", 3, 4),
    ];
    for bad in spans
        .map(|(role, start, end)| with(Span::new(role, start, end)))
        .into_iter()
        .chain([twice])
    {
        let mut bytes = Vec::new();
        assert_eq!(
            Conll.write(&mut bytes, &[bad]).unwrap_err().kind(),
            ErrorKind::InvalidInput
        );
        assert!(bytes.is_empty());
    }
}

#[test]
fn props_has_the_lemma_and_the_roles() {
    let text = "-\t(ARG0*)\ngive\t(V*)\n-\t(ARG1*\n-\t*)\n-\t(C-V*)\n\n";
    assert_eq!(written(Props, &read(Conll, GAVE_UP)), text);
    assert_eq!(
        marked(&read(Props, text)[0].frames[0]),
        marked(&read(Conll, GAVE_UP)[0].frames[0])
    );
}

const PROPOSITIONS: &str = "\
# sent_id = diary-0002
1 The the DET DT _ 2 det _ _ _ _ _
2 cat cat NOUN NN _ 6 nsubj _ _ _ ARG0 ARG1
3 that that PRON WDT _ 4 nsubj _ _ _ R-ARG0 _
4 purred purr VERB VBD _ 2 acl _ _ purr.01 V _
5-6 'sgone _ _ _ _ _ _ _ _
5 's have AUX VBZ _ 6 aux _ _ _ _ _
6 gone go VERB VBN _ 0 root _ _ go.02 _ V
6.1 went go VERB VBD _ _ _ 0:root _
7 . . PUNCT . _ 6 punct _ _ _ _ _
";

fn propositions() -> String {
    PROPOSITIONS
        .replace(' ', "\t")
        .replace("#\tsent_id\t=\t", "# sent_id = ")
}

#[test]
fn roles_on_heads_read_as_subtrees() {
    let sentence = &read(Conllu, &propositions())[0];
    assert_eq!(
        (
            sentence.document.as_str(),
            sentence.number,
            sentence.words.len()
        ),
        ("diary", 1, 7)
    );
    assert_eq!(
        marked(&sentence.frames[0]),
        [("ARG0", 0, 2), ("R-ARG0", 2, 3), ("V", 3, 4)]
    );
    assert_eq!(marked(&sentence.frames[1]), [("ARG1", 0, 4), ("V", 5, 6)]);
}

#[test]
fn conllu_errors_name_the_line() {
    for (from, to, message) in [
        ("\t6\tnsubj", "\t9\tnsubj", "line 3: the head \"9\""),
        (
            "\tARG0\tARG1",
            "\tARG0",
            "line 3: 2 predicates need 13 columns",
        ),
        ("3\tthat", "4\tthat", "line 4: expected word number 3"),
        (
            "det\t_\t_",
            "det\t_\tSpan=4:2-3",
            "line 2: expected a Span like",
        ),
    ] {
        let results = outcomes(Conllu, propositions().replace(from, to));
        assert!(results[0].starts_with(message), "{results:?}");
    }
    let cycle = propositions()
        .replace("\t0\troot", "\t7\troot")
        .replace("\t4\tnsubj", "\t3\tnsubj");
    assert_eq!(read(Conllu, &cycle)[0].frames.len(), 2);
}

#[test]
fn conllu_puts_roles_on_the_trees_heads_or_on_given_ones() {
    let sentences = read(Conll, GAVE_UP);
    let text = written(Conllu, &sentences);
    assert!(
        text.contains("\n4\t#\t_\t_\tNN\t_\t2\tdep\t_\tSpan=2:3-4\t_\tARG1\n"),
        "{text}"
    );
    let mut bytes = Vec::new();
    conllu::write_with_heads(&mut bytes, &sentences[0], |_, span| {
        (span == 2).then_some(2)
    })
    .unwrap();
    let headed = conllu::read_headed(&bytes[..]).next().unwrap().unwrap();
    let heads: Vec<usize> = headed.frames[0]
        .arguments
        .iter()
        .map(|argument| argument.head)
        .collect();
    assert_eq!(heads, [0, 1, 2, 4]);
}

#[test]
fn prose_is_not_taken_for_a_corpus() {
    for text in [
        "",
        "Ada left.",
        "(A) first (B) second",
        "(see (a) above)",
        "5 * 3 is 15",
        "a b c *",
        "- one\n- two",
        "{\"text\": \"*\"}",
        "In 1990 1 in 4 people had a phone",
    ] {
        assert_eq!(Format::guess(Path::new("notes.txt"), text), None, "{text}");
    }
    assert_eq!(
        Format::guess(Path::new("x.CoNLL.gz"), "damaged"),
        Some(Conll)
    );
}

#[test]
fn a_run_on_with_too_many_role_cells_is_refused_before_anything_is_written() {
    let mut run_on = sentence("go", &[("go.02", &[("V", 0, 1)])]);
    run_on.words = vec!["go".into(); 8_000];
    let frame = |predicate| rolecall_corpus::Frame {
        predicate,
        ..run_on.frames[0].clone()
    };
    run_on.frames = (0..8_000).map(frame).collect();
    for format in Format::ALL
        .into_iter()
        .filter(|format| *format != Format::Ptb)
    {
        let mut output = Vec::new();
        let error = format
            .write(&mut output, std::slice::from_ref(&run_on))
            .unwrap_err();
        assert!(error.to_string().contains("over the limit") && output.is_empty());
    }
}
