//! CoNLL-U as other tools write it.

use std::path::Path;

use rolecall_corpus::Format::{self, Conllu};

use crate::{outcomes, read, sentence, written};

/// With spaces for tabs.
const TREEBANK: &str = "\
#_newdoc_id_=_d
#_sent_id_=_s7a
#_text_=_Al's_gone.
1-2 Al's _ _ _ _ _ _ _ _
1 Al Al PROPN NNP Number=Sing 3 nsubj 3:nsubj _
2 's have AUX VBZ _ 3 aux 3:aux _
3 gone go VERB VBN Tense=Past 0 root 0:root SpaceAfter=No
3.1 gone go VERB VBN _ _ _ 0:root _
4 . . PUNCT . _ 3 punct 3:punct _

";

fn with_tabs(text: &str) -> String {
    let line = |line: &str| match line.starts_with('#') {
        true => line.replacen("#_", "# ", 1).replace("_=_", " = ") + "\n",
        false => line.replace(' ', "\t") + "\n",
    };
    text.lines().map(line).collect()
}

#[test]
fn all_that_a_sentence_came_with_is_written_again_beside_its_roles() {
    let treebank = with_tabs(TREEBANK);
    let mut sentences = read(Conllu, &treebank);
    let roles = [("go.02", &[("ARG0", 0, 2), ("V", 2, 3)][..])];
    sentences[0].frames = sentence("Al 's gone .", &roles).frames;
    let output = written(Conllu, &sentences);
    assert_eq!(output.lines().count(), treebank.lines().count());
    for (before, after) in treebank.lines().zip(output.lines()) {
        assert!(after.starts_with(before.trim_end_matches('_')), "{after}");
    }
    assert!(
        output.contains("\tSpaceAfter=No|Span=3:3-3\tgo.02\tV\n"),
        "{output}"
    );
    let back = read(Conllu, &output);
    assert_eq!(back, sentences);
    assert_eq!(written(Conllu, &back), output);

    sentences[0].words[0] = "Bo".into();
    assert!(written(Conllu, &sentences).contains("# text = Bo 's gone ."));
}

#[test]
fn conllu_plus_is_read_by_the_names_of_its_columns() {
    let plus = |names: &str, rows: &str| format!("# global.columns = {names}\n{}", with_tabs(rows));
    for (names, rows) in [
        ("ID FORM UPOS", "1 Al PROPN\n2 left VERB\n\n1 Go VERB\n"),
        ("UPOS FORM", "PROPN Al\nVERB left\n\nVERB Go\n"),
    ] {
        let text = plus(names, rows);
        assert_eq!(Format::guess(Path::new("a.txt"), &text), Some(Conllu));
        assert_eq!(outcomes(Conllu, text), ["Al left", "Go"]);
    }
    let names = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE";
    let cupt = read(Conllu, &plus(names, "1 Go go VERB VB _ 0 root _ _ 1:VID\n"));
    assert!(cupt[0].frames.is_empty());
    assert_eq!(
        written(Conllu, &cupt),
        with_tabs("1 Go go VERB VB _ 0 root _ PARSEME:MWE=1:VID _\n\n")
    );
    for text in [
        plus("ID UP:PRED", "1 go.02\n"),
        plus("ID FORM UPOS", "1 Go\n"),
    ] {
        assert!(outcomes(Conllu, text)[0].contains("CoNLL-U Plus"));
    }
}
