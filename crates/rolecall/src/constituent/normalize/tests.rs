use rolecall_corpus::tree::Tree;

use super::*;

/// Normalises the named arguments of `verb`, and checks the configuration and rules of the first.
#[track_caller]
fn check(tree: &str, verb: &str, arguments: &[&str], expected: &str, rules: &[&str]) {
    let tree: Tree = tree.parse().unwrap();
    let syntax = Syntax::new(&tree);
    let predicate = syntax.words.iter().position(|word| word == verb).unwrap();
    let candidate = |text: &&str| {
        syntax
            .candidates(predicate)
            .into_iter()
            .find(|&node| syntax.text(node) == *text)
            .unwrap()
    };
    let mut nodes: Vec<NodeId> = arguments.iter().map(candidate).collect();
    let first = nodes[0];
    nodes.sort_unstable();
    let clause = Clause::new(&syntax, predicate);
    let configuration = Configuration::new(&syntax, &clause, &nodes);
    assert_eq!(configuration.base(Some(first)), expected);
    // The tree alone must give the rules, without the fallback that knows the arguments.
    assert_eq!(
        Vec::from_iter(clause.place(&syntax, first).rules.names()),
        rules
    );
}

#[test]
fn an_active_clause_is_its_own_base() {
    let tree = "(S (NP (NNP Ada)) (VP (VBZ has) (VP (VBN given) (NP (NN tea)) (PP (IN to) (NP (NNP Bob))))))";
    check(
        tree,
        "given",
        &["tea", "Ada", "to Bob"],
        "NP_V_[NP]_PP-to",
        &[],
    );
}

#[test]
fn passive() {
    let tree = "(S (NP (NN Tea)) (VP (VBD was) (VP (VBN given) (PP (IN to) (NP (NNP Bob))) (PP (IN by) (NP (NNP Ada))))))";
    check(
        tree,
        "given",
        &["Tea", "to Bob", "by Ada"],
        "NP_V_[NP]_PP-to",
        &["passive"],
    );
    check(
        tree,
        "given",
        &["by Ada", "Tea", "to Bob"],
        "[NP]_V_NP_PP-to",
        &["passive"],
    );
}

#[test]
fn an_unrealised_slot_stays_in_the_base_and_leaves_level_one() {
    let tree: Tree = "(S (NP (NN Tea)) (VP (VBD was) (VP (VBN served))))"
        .parse()
        .unwrap();
    let syntax = Syntax::new(&tree);
    let tea = syntax.node_over(0, 1).unwrap();
    let configuration = Configuration::new(&syntax, &Clause::new(&syntax, 2), &[tea]);
    assert!(configuration.has_unrealized());
    assert_eq!(configuration.base(Some(tea)), "NP_V_[NP]");
    assert_eq!(configuration.level_one(tea), "V_[NP]");
}

#[test]
fn reduced_relative() {
    let tree = "(NP (NP (NN tea)) (VP (VBN grown) (PP (IN by) (NP (NNS monks)))))";
    check(
        tree,
        "grown",
        &["tea", "by monks"],
        "NP_V_[NP]",
        &["passive", "reduced-relative"],
    );
    check(
        "(NP (DT the) (VBG barking) (NN dog))",
        "barking",
        &["dog"],
        "[NP]_V",
        &["reduced-relative"],
    );
}

#[test]
fn relative_clause() {
    let tree = "(NP (NP (NN tea)) (SBAR (WHNP (WDT which)) (S (NP (NNP Ada)) (VP (VBD gave) (NP (NNP Bob))))))";
    check(
        tree,
        "gave",
        &["tea", "which", "Ada", "Bob"],
        "NP_V_NP_[NP]",
        &["relative-clause"],
    );
    check(
        tree,
        "gave",
        &["which", "tea", "Ada", "Bob"],
        "NP_V_NP_[R-NP]",
        &["relative-clause"],
    );
    let subject = "(NP (NP (NNS dogs)) (SBAR (WHNP (WDT that)) (S (VP (VBP bark)))))";
    check(
        subject,
        "bark",
        &["dogs", "that"],
        "[NP]_V",
        &["relative-clause"],
    );
    let infinitive = "(NP (NP (NNS books)) (SBAR (S (VP (TO to) (VP (VB read))))))";
    check(
        infinitive,
        "read",
        &["books"],
        "NP_V_[NP]",
        &["relative-clause"],
    );
}

#[test]
fn wh_question() {
    let tree = "(SBARQ (WHNP (WP What)) (SQ (VBD did) (NP (NNP Ada)) (VP (VB put) (PP (IN on) (NP (PRP it))))))";
    check(
        tree,
        "put",
        &["What", "Ada", "on it"],
        "NP_V_[NP]_PP-on",
        &["wh-question"],
    );
    let distant = "(SBARQ (WHNP (WP Who)) (SQ (VBP do) (NP (PRP you)) (VP (VB think) (SBAR (S (VP (VBD left)))))))";
    check(distant, "left", &["Who"], "[NP]_V", &["wh-question"]);
}

#[test]
fn topicalization_and_quotation() {
    let topic = "(S (NP (DT That)) (NP (PRP I)) (VP (VBP like)))";
    check(
        topic,
        "like",
        &["That", "I"],
        "NP_V_[NP]",
        &["topicalization"],
    );
    let quote = "(S (S (NP (PRP It)) (VP (VBZ rains))) (, ,) (NP (NNP Ada)) (VP (VBD said)))";
    check(
        quote,
        "said",
        &["It rains", "Ada"],
        "NP_V_[S]",
        &["topicalization"],
    );
}

#[test]
fn raising() {
    let tree = "(S (NP (NNP Ada)) (VP (VBZ seems) (S (VP (TO to) (VP (VB like) (NP (NN tea)))))))";
    check(tree, "like", &["Ada", "tea"], "[NP]_V_NP", &["raising"]);
}

#[test]
fn control() {
    let tree = |verb| {
        format!("(S (NP (NNP Ada)) (VP (VBD {verb}) (NP (NNP Bob)) (S (VP (TO to) (VP (VB go))))))")
    };
    check(&tree("promised"), "go", &["Ada"], "[NP]_V", &["control"]);
    check(&tree("persuaded"), "go", &["Bob"], "[NP]_V", &["control"]);
}

#[test]
fn inversion_and_existential() {
    let inverted = "(SINV (PP (IN From) (NP (NNP Rome))) (VP (VBZ comes)) (NP (NN news)))";
    check(
        inverted,
        "comes",
        &["news", "From Rome"],
        "[NP]_V_PP-from",
        &["inversion"],
    );
    check(
        "(S (NP (EX There)) (VP (VBZ is) (NP (NN tea))))",
        "is",
        &["tea"],
        "[NP]_V",
        &["inversion"],
    );
}

#[test]
fn extraposition() {
    let tree = "(S (NP (PRP It)) (VP (VBZ is) (ADJP (JJ odd)) (SBAR (IN that) (S (NP (PRP he)) (VP (VBD left))))))";
    check(
        tree,
        "is",
        &["that he left", "odd"],
        "[SBAR]_V_ADJP",
        &["extraposition"],
    );
    check(
        tree,
        "is",
        &["It", "that he left", "odd"],
        "[EX]_SBAR_V_ADJP",
        &["extraposition"],
    );
}

#[test]
fn coordination() {
    let tree = "(S (NP (NNP Ada)) (VP (VP (VBD brewed)) (CC and) (VP (VBD drank)) (NP (NN tea))))";
    check(
        tree,
        "drank",
        &["Ada", "tea"],
        "[NP]_V_NP",
        &["coordination"],
    );
    check(
        tree,
        "brewed",
        &["tea", "Ada"],
        "NP_V_[NP]",
        &["coordination"],
    );
}

#[test]
fn tough_movement() {
    let tree = "(S (NP (NNP Ada)) (VP (VBZ is) (ADJP (JJ easy) (SBAR (S (VP (TO to) (VP (VB please))))))))";
    check(tree, "please", &["Ada"], "NP_V_[NP]", &["tough-movement"]);
}
