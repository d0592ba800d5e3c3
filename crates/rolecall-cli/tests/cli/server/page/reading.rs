//! What a reader sees.

use serde_json::json;

use super::super::label;
use super::{Browser, Key, SENTENCE, Server, status, submit};
use crate::folder::Folder;

const MARKUP: &str = "Ada gave <img src=x onerror=alert(1)> to \"><script>alert(2)</script> and \
    </text></svg><u id='x'>sold</u> &lt;it&gt; &amp; 👋 Averyveryveryveryveryverylongwordindeed.";

/// The tags that are not the rendering's own.
const FOREIGN: &str = "[...document.querySelectorAll('.rc-record *')].map(e => e.localName)\
    .filter(n => !/^(p|article|h2|div|b|i|span|bdi|details|summary|svg|path|rect|text|tspan)$/\
    .test(n))";

/// An expression for where the first such element is.
fn place(selector: &str) -> String {
    format!("document.querySelector('{selector}').getBoundingClientRect()")
}

fn open_first_tree(browser: &mut Browser) -> Vec<String> {
    browser.choose(".rc-tree summary");
    browser.wait_for("document.querySelector('.rc-tree text').checkVisibility()");
    browser.texts("details[open] text")
}

pub fn explains_its_frames(browser: &mut Browser) {
    assert!(browser.texts("#about")[0].contains("Predicates are"));
    assert!(submit(browser, SENTENCE).ends_with("in 1 sentence"));
    assert!(browser.texts(".rc-sense")[0].starts_with("give.01 verb "));
    let words = browser.texts(".rc-role b");
    assert_eq!(words, ["agent", "recipient", "patient"]);
    assert!(browser.texts(".rc-span.rc-agent")[0].starts_with("Ada agent ARG0 "));
    let above = format!("{}.bottom <= {}.top", place(".rc-key"), place(".rc-text"));
    assert_eq!(browser.value(&above), true);
    let colours = "new Set([...document.querySelectorAll('.rc-span')]\
        .map(e => getComputedStyle(e).backgroundColor)).size";
    assert_eq!(browser.value(colours), 4);
    let nodes = open_first_tree(browser);
    assert_eq!((nodes.len(), &nodes[0][..]), (6, "Ada ARG0"));

    submit(browser, "Ada has sold the car.");
    assert_eq!(browser.texts(".rc-bare > summary"), ["Without roles: has"]);
    let folded = "document.querySelector('.rc-bare .rc-frame').checkVisibility()";
    assert_eq!(browser.value(folded), false);
}

pub fn shows_statements(browser: &mut Browser) {
    submit(browser, "Ada did not sell the car.");
    browser.choose("#statements");
    assert_eq!(status(browser), "1 statement in 1 sentence");
    let parts = browser.texts(".statement bdi");
    assert_eq!(parts, ["Ada", "not", "sell", "the car"]);
    browser.choose("#roles");
}

pub fn switches_engines(browser: &mut Browser, server: &Server) {
    let engines = server.get("/healthz").ok()["engines"].take();
    assert_eq!(engines, json!(["lexical", "constituent"]));
    assert_eq!(json!(browser.texts("#engine option")), engines);
    submit(browser, SENTENCE);
    browser.tab_to("#engine");
    browser.driver.press(Key::Down);
    browser.wait_for("document.querySelector('.rc-phrase') != null");
    assert!(browser.texts("#about")[0].contains("constituent engine"));
    assert!(open_first_tree(browser).contains(&"NP ARG0".into()));
    browser.value("document.querySelector('#engine').value = 'lexical'");
}

pub fn fits_a_phone(browser: &mut Browser) {
    browser.driver.resize(390, 700);
    let height = format!("{}.height", place("textarea"));
    let before = browser.value(&height).as_f64();
    let text = "After the long and very cold winter of that year, the mayor of the little town by \
        the river gave a medal to the nurse from the old hospital on the hill.";
    submit(browser, text);
    assert!(browser.value(&height).as_f64() > before);
    let parted = "[...document.querySelectorAll('.rc-role')].filter(role => {\
        const [tag, words] = [role, role.previousElementSibling].map(e => e.getBoundingClientRect());\
        return Math.abs(tag.left - words.left) > 1 || Math.abs(tag.top - words.bottom) > 1 }).length";
    assert_eq!(browser.value(parted), 0);

    open_first_tree(browser);
    let root = place(".rc-tree rect.rc-v");
    browser.wait_for(&format!("{root}.left > 0 && {root}.right < 390"));
    // It stays where the reader scrolls it.
    let tree = "document.querySelector('.rc-tree div')";
    browser.wait_for(&format!("{tree}.scrollLeft > 0"));
    browser.wait_for(&format!("({tree}.scrollLeft = 0, {tree}.scrollLeft == 0)"));
}

pub fn keeps_markup_as_text(browser: &mut Browser) {
    browser.driver.resize(320, 600);
    submit(browser, MARKUP);
    open_first_tree(browser);
    for view in ["#statements", "#roles"] {
        assert!(browser.texts(".rc-text").concat().contains("<img src=x"));
        assert_eq!(browser.value(FOREIGN), json!([]));
        let overflows = "document.documentElement.scrollWidth > innerWidth";
        assert_eq!(browser.value(overflows), false);
        browser.choose(view);
    }
}

pub fn a_saved_page_keeps_markup_as_text(browser: &mut Browser) {
    let tokens = Vec::from_iter(MARKUP.split(' '));
    let input = json!([{"id": MARKUP, "tokens": tokens, "predicates": [1]}, {MARKUP: MARKUP}]);
    let path = browser.folder.path().join("saved.html");
    label(&["-o", path.to_str().unwrap()], &input.to_string());
    browser.open(&format!("file://{}", path.display()));
    assert_eq!(browser.texts(".rc-id")[0], MARKUP);
    assert_eq!(browser.texts(".rc-text"), [MARKUP]);
    assert!(browser.texts(".rc-error")[0].contains("<img"));
    assert!(browser.texts(".rc-key")[0].contains("agent who does it"));
    assert_eq!(open_first_tree(browser).len(), tokens.len());
    assert_eq!(browser.value(FOREIGN), json!([]));
}

pub fn the_report_links_its_kinds_to_examples(browser: &mut Browser) {
    let sentence = |roles: [&str; 4]| {
        let words = [
            "The DT * - -",
            "cat NN * - -",
            "ate VBD * eat eat.01",
            "fish NN * - -",
        ];
        let line = |word: usize| format!("one 0 {word} {} {}\n", words[word], roles[word]);
        (0..4).map(line).collect::<String>() + "\n"
    };
    let gold = sentence(["(ARG0*", "*)", "(V*)", "(ARG1*)"]);
    let narrow = sentence(["*", "(ARG0*)", "(V*)", "(ARG1*)"]);
    let short = sentence(["*", "(ARG0*)", "(V*)", "*"]);
    let wild = sentence(["(ARGM-TMP*)", "(ARG0*)", "(V*)", "(ARG2*)"]);
    let folder = Folder::new();
    folder.put("gold.conll", gold.repeat(4));
    folder.put(
        "predicted.conll",
        [&narrow[..], &short, &short, &wild].concat(),
    );
    let scores = folder.json("score gold.conll predicted.conll --json --report report.html");
    let errors = json!({"missed": 2, "wrong_boundary": 4, "wrong_role": 1, "spurious": 1});
    assert_eq!(scores["errors"], errors);

    browser.open(&format!("file://{}", folder.path("report.html").display()));
    let kinds = ["wrong boundary", "missed", "wrong role", "spurious"];
    assert_eq!(browser.texts(".kinds a"), kinds);
    let marks = "[...document.querySelectorAll('.kinds a')]\
        .map(a => document.querySelector(`${a.hash} td mark.${a.closest('tr').className}`))";
    let examples = browser.value(&format!("{marks}.map(mark => mark.lastChild.data.trim())"));
    assert_eq!(examples, json!(["The cat", "fish", "fish", "The"]));
    let colours = format!("new Set({marks}.map(e => getComputedStyle(e).backgroundColor)).size");
    assert_eq!(browser.value(&colours), 4);
}
