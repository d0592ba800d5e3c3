//! Our own sentences, in the layouts that the shared tasks publish.

use std::path::Path;

use rolecall_corpus::Format::{self, Conll2005, Conll2012};

use crate::{marked, outcomes, read, written};

pub const ONTONOTES: &str = "\
#begin document (nw/diary/00/diary_0001); part 000
nw/diary/00/diary_0001   0   0      Ada   NNP  (TOP(S(NP*)     -   -   -   Speaker#1  (PERSON)  (ARG0*)   (1)
nw/diary/00/diary_0001   0   1      fed   VBD        (VP*    feed  01   1   Speaker#1        *      (V*)    -
nw/diary/00/diary_0001   0   2      her  PRP$        (NP*      -   -   -   Speaker#1        *   (ARG1*   (2|(1)
nw/diary/00/diary_0001   0   3      cat    NN        *))))   cat   -   1   Speaker#1        *        *)    2)

#end document
#begin document (nw/diary/00/diary_0001); part 001
nw/diary/00/diary_0001   1   0      Yes    UH  (TOP(INTJ*))    -   -   -   -   *   -

#end document
";

#[test]
fn conll2012_keeps_rolesets_and_skips_word_senses_entities_and_coreference() {
    assert_eq!(
        Format::guess(Path::new("x.conll"), ONTONOTES),
        Some(Conll2012)
    );
    let sentences = read(Conll2012, ONTONOTES);
    assert_eq!(sentences[0].frames.len(), 1);
    assert_eq!(sentences[0].frames[0].roleset, "feed.01");
    assert_eq!(
        marked(&sentences[0].frames[0]),
        [("ARG0", 0, 1), ("V", 1, 2), ("ARG1", 2, 4)]
    );
    assert_eq!((sentences[1].number, sentences[1].frames.len()), (1, 0));
    let text = written(Conll2012, &sentences);
    assert!(text.starts_with("#begin document (nw/diary/00/diary_0001); part 000\n"));
    assert!(text.contains(" 0 1 fed VBD (VP* feed 01 - - * (V*) -\n"));
    assert!(text.ends_with("\n\n#end document\n"));
}

#[test]
fn conll2012_trusts_its_columns_over_a_stray_frameset() {
    let sentences = read(Conll2012, &ONTONOTES.replace("cat   -   1", "cat  01   1"));
    assert_eq!(sentences[0].frames, read(Conll2012, ONTONOTES)[0].frames);
}

#[test]
fn conll2005_finds_its_columns_in_any_usual_order() {
    let words = ["Ada", "spent", "#", "5", "there"];
    let tags = ["NNP", "VBD", "#", "CD", "RB"];
    let parse = ["(S(NP*)", "(VP*", "(NP*", "*)", "(ADVP*)))"];
    let chunks = ["(NP*)", "(VP*)", "(NP*", "*)", "(ADVP*)"];
    let clauses = ["(S*", "*", "*", "*", "*)"];
    let entities = ["(PER*)", "*", "*", "*", "*"];
    let senses = ["-", "02", "-", "-", "-"];
    let props = ["- (A0*)", "spend (V*)", "- (A3*", "- *)", "- (AM-LOC*)"];
    for columns in [
        vec![words, tags, parse, entities, senses, props],
        vec![words, entities, tags, chunks, clauses, parse, senses, props],
        vec![words, tags, parse, entities, props],
        vec![words, props],
    ] {
        let row = |row: usize| {
            columns
                .iter()
                .map(|column| column[row])
                .collect::<Vec<_>>()
                .join("  ")
                + "\n"
        };
        let text: String = (0..5).map(row).collect();
        assert_eq!(
            Format::guess(Path::new("train-set"), &text),
            Some(Conll2005)
        );
        let sentence = &read(Conll2005, &text)[0];
        assert_eq!(sentence.words, words);
        assert_eq!(sentence.tags == tags, columns.contains(&tags));
        assert_eq!(sentence.parse_bits == parse, columns.contains(&parse));
        assert_eq!(
            sentence.frames[0].roleset == "spend.02",
            columns.contains(&senses)
        );
        assert_eq!(
            marked(&sentence.frames[0]),
            [
                ("ARG0", 0, 1),
                ("V", 1, 2),
                ("ARG3", 2, 4),
                ("ARGM-LOC", 4, 5)
            ]
        );
        assert!(written(Conll2005, std::slice::from_ref(sentence)).contains(" - - (AM-LOC*)\n"));
    }
}

#[test]
fn conll2005_needs_a_target_column() {
    assert!(outcomes(Conll2005, "Ada (A0*)\nleft (V*)\n")[0].contains("target verbs"));
}
