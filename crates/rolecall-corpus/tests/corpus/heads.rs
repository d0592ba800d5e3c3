use rolecall_corpus::heads::{content_heads, span_head};
use rolecall_corpus::tree::Tree;

#[test]
fn heads_are_content_words() {
    for (text, head) in [
        ("(PP (IN in) (NP (DT the) (JJ old) (NN house)))", "house"),
        (
            "(SBAR (IN that) (S (NP (PRP she)) (VP (MD may) (VP (VB have) (VP (VBN left))))))",
            "left",
        ),
        (
            "(S (VP (TO to) (VP (VB be) (ADJP (RB very) (JJ kind)))))",
            "kind",
        ),
        ("(SQ (VBZ Is) (NP (PRP she)) (NP (DT a) (NN vet)))", "vet"),
        ("(S (NP (EX There)) (VP (VBZ is) (NP (NN milk))))", "is"),
        ("(S (NP (PRP She)) (VP (VBZ has) (NP (NN milk))))", "has"),
        ("(NP (CC both) (NNS cats) (CC and) (NNS dogs))", "cats"),
        ("(NP (NN oil) (CC and) (NN gas) (NNS prices))", "prices"),
        ("(NP (NP (NNP Ada) (POS 's)) (NN cat))", "cat"),
        (
            "(NP (NP (DT a) (NN cat)) (PP (IN of) (NP (NN note))))",
            "cat",
        ),
        ("(NP (NNP Ada) (NNP Lovelace))", "Ada"),
        ("(NP (NNP Baker) (NNP Street))", "Street"),
        ("(NP (QP (IN about) ($ $) (CD 2) (CD million)))", "$"),
    ] {
        let sentence = text.parse::<Tree>().unwrap().to_sentence();
        let governors = content_heads(&sentence).unwrap();
        assert_eq!(
            sentence.words[span_head(&governors, 0, governors.len())],
            head,
            "{text}"
        );
    }
}

#[test]
fn a_span_that_is_no_phrase_takes_its_largest_part() {
    let governors = [Some(1), Some(3), Some(3), None];
    assert_eq!(span_head(&governors, 0, 3), 1);
    assert_eq!(span_head(&governors, 2, 3), 2);
    assert_eq!(content_heads(&crate::sentence("no tree", &[])), None);
}
