use rolecall_corpus::Format::Ptb;
use rolecall_corpus::tree::{MAX_DEPTH, Reader, Tree, TreeError};

use crate::outcomes;

const PASSIVE: &str = "( (S (NP-SBJ-1 (DT The) (NN cat))
    (VP (VBD was)
      (VP (VBN fed) (NP (-NONE- *-1))
        (PP-LOC=2 (IN in) (NP (NN bed)))))) )
";

#[test]
fn traces_and_function_tags_are_kept_or_stripped() {
    let tree: Tree = PASSIVE.parse().unwrap();
    assert_eq!(
        tree.words().collect::<Vec<_>>(),
        ["The", "cat", "was", "fed", "*-1", "in", "bed"]
    );
    assert_eq!(tree[2].category(), "NP");
    assert_eq!(tree[2].function_tags().collect::<Vec<_>>(), ["SBJ", "1"]);
    assert_eq!(tree.to_string().parse(), Ok(tree.clone()));
    let stripped = tree.stripped().unwrap();
    assert_eq!(
        stripped.to_parse_bits(),
        ["(TOP(S(NP*", "*)", "(VP*", "(VP*", "(PP*", "(NP*))))))"]
    );
    assert_eq!(Tree::from_sentence(&stripped.to_sentence()), Ok(stripped));
}

#[test]
fn every_kind_of_root_becomes_top() {
    for text in [
        "(S (VB Go))",
        "((S (VB Go)))",
        "(ROOT (S (VB Go)))",
        "(S1(S(VB Go)))",
    ] {
        assert_eq!(
            text.parse::<Tree>().unwrap().to_string(),
            "(TOP (S (VB Go)))"
        );
    }
}

#[test]
fn nesting_is_limited() {
    let nested =
        |depth| format!("{}(NN x){}", "(NP ".repeat(depth), ")".repeat(depth)).parse::<Tree>();
    assert_eq!(nested(10_000), Err(TreeError::TooDeep));
    assert_eq!(nested(MAX_DEPTH).unwrap().head_words()[Tree::ROOT], 0);
}

#[test]
fn the_reader_gives_lines_and_takes_any_layout() {
    let text =
        format!("*x* banner *x*\n\n{PASSIVE}(S (VB Go)) (S (VB Stop))\n  (S\n  (VB Wait))\n");
    let lines: Vec<usize> = Reader::new(text.as_bytes())
        .map(|tree| tree.unwrap().0)
        .collect();
    assert_eq!(lines, [3, 7, 7, 8]);
}

#[test]
fn a_malformed_tree_costs_only_itself() {
    for (bad, cause) in [
        (PASSIVE.replace("bed))", "bed)"), "1 not closed"),
        (PASSIVE.replace("cat))", "cat)))))"), "closes nothing"),
        (
            PASSIVE.replace("(DT The)", "The"),
            "\"The\" is not in a bracket of its own",
        ),
        ("(S (NP) (VB Go))\n".into(), "no words"),
        ("(S (-NONE- *))\n".into(), "no words"),
    ] {
        let results = outcomes(Ptb, format!("(S (VB Go))\n{bad}(S (VB Stop))"));
        assert!(
            results[1].starts_with("line 2: ") && results[1].contains(cause),
            "{results:?}"
        );
        assert_eq!(results[2..], ["Stop"]);
    }
}

#[test]
fn collins_heads_are_function_words_and_first_conjuncts() {
    let tree = PASSIVE.parse::<Tree>().unwrap().stripped().unwrap();
    let (words, heads) = (tree.words().collect::<Vec<_>>(), tree.head_words());
    let phrases = tree
        .nodes()
        .iter()
        .zip(heads)
        .filter(|(node, _)| !node.is_leaf());
    let heads: Vec<&str> = phrases.map(|(_, head)| words[head]).collect();
    assert_eq!(heads, ["was", "was", "cat", "was", "fed", "in", "bed"]);
    let tree: Tree = "(NP (NNS cats) (CC and) (NNS dogs))".parse().unwrap();
    assert_eq!(tree.head_words()[Tree::ROOT], 0);
}
