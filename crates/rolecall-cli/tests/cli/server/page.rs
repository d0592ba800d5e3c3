//! The page in a real browser, by keyboard alone.

use std::path::PathBuf;

use serde_json::json;

use super::browser::{Browser, CTRL};
use super::{SENTENCE, Server, label, wait_until};

const MARKUP: &str = "Ada gave <img src=x onerror=alert(1)> to \"><script>alert(2)</script> and \
    </text></svg><u id='x'>sold</u> &lt;it&gt; &amp; 👋 Averyveryveryveryveryverylongwordindeed.";

/// The tags that are not the rendering's own.
const FOREIGN: &str = "[...document.querySelectorAll('.rc-record *')].map(e => e.localName)\
    .filter(n => !/^(p|article|h2|div|b|i|span|bdi|details|summary|svg|path|rect|text|tspan)$/\
    .test(n))";

fn open(browser: &mut Browser, server: &Server) {
    browser.open(&format!("http://{}/", server.address));
    browser.wait_for("document.querySelector('#engine option') != null");
}

fn wait_for_answer(browser: &mut Browser) -> String {
    browser.wait_for("document.querySelector('#records').ariaBusy == 'false'");
    browser.texts("#status").remove(0)
}

fn submit(browser: &mut Browser, text: &str) -> String {
    browser.tab_to("textarea");
    browser.value("document.activeElement.select()");
    browser.type_text(text);
    browser.press("Enter", CTRL);
    wait_for_answer(browser)
}

fn open_first_tree(browser: &mut Browser) -> Vec<String> {
    browser.tab_to("summary");
    browser.press("Enter", 0);
    assert_eq!(
        browser.value("document.querySelector('svg').checkVisibility()"),
        true
    );
    browser.texts("details[open] text")
}

/// One browser serves for all of this, since it takes longer to start than the rest does.
#[test]
fn the_page_works() {
    let Some(mut browser) = Browser::start() else {
        return;
    };
    let server = Server::start(&["--max-body", "2000"]);
    open(&mut browser, &server);
    shows_frames_and_trees(&mut browser);
    downloads_what_it_shows(&mut browser, &server);
    switches_engines(&mut browser, &server);
    keeps_markup_as_text_on_a_narrow_screen(&mut browser);

    let requests = browser.events("Network.requestWillBeSent", "/request/url");
    let own = format!("http://{}/", server.address);
    let is_own = |url: &String| url.starts_with(&own) || url.starts_with("data:");
    assert!(
        requests.len() > 5 && requests.iter().all(is_own),
        "{requests:?}"
    );
    let mut faults = browser.events("Log.entryAdded", "/entry/text");
    faults.extend(browser.events("Runtime.exceptionThrown", "/exceptionDetails/text"));
    assert_eq!(faults, [""; 0]);

    assert!(submit(&mut browser, &"long ".repeat(500)).contains("over the limit"));
    assert_eq!(browser.texts(".rc-frame, .downloads :enabled"), [""; 0]);
    asks_for_the_token(&mut browser);
    a_saved_page_keeps_markup_as_text(&mut browser);
}

fn shows_frames_and_trees(browser: &mut Browser) {
    assert!(submit(browser, SENTENCE).ends_with("in 1 sentence"));
    assert!(browser.texts(".rc-sense")[0].starts_with("give.01 verb "));
    assert!(browser.texts(".rc-span.rc-arg0")[0].starts_with("Ada ARG0\u{a0}"));
    let colours = "new Set([...document.querySelectorAll('.rc-span')]\
        .map(e => getComputedStyle(e).backgroundColor)).size";
    assert!(browser.value(colours).as_u64().unwrap() >= 3);
    let nodes = open_first_tree(browser);
    assert!(
        nodes.len() == 6 && nodes[..2] == ["Ada ARG0", "gave V"],
        "{nodes:?}"
    );
}

fn downloads_what_it_shows(browser: &mut Browser, server: &Server) {
    browser.tab_to("textarea");
    browser.type_text("Not yet labelled.");
    for format in ["json", "csv"] {
        browser.tab_to(&format!("#{format}"));
        browser.press("Enter", 0);
        let path = browser.folder.path().join(format!("roles.{format}"));
        let expected = server.post(&format!("/v1/label?to={format}"), json!({"text": SENTENCE}));
        wait_until("the download", || {
            std::fs::read_to_string(&path).is_ok_and(|saved| saved == expected.body)
        });
    }
}

fn switches_engines(browser: &mut Browser, server: &Server) {
    let engines = server.get("/healthz").ok()["engines"].take();
    let is_built_in = rolecall::internal::describe(Some("constituent")).is_ok();
    assert_eq!(engines == json!(["lexical", "constituent"]), is_built_in);
    assert_eq!(json!(browser.texts("#engine option")), engines);
    if is_built_in {
        submit(browser, SENTENCE);
        browser.tab_to("#engine");
        browser.press("ArrowDown", 0);
        wait_for_answer(browser);
        let nodes = open_first_tree(browser);
        assert!(nodes.contains(&"NP ARG0".into()), "{nodes:?}");
    }
}

fn keeps_markup_as_text_on_a_narrow_screen(browser: &mut Browser) {
    browser.resize(320, 600);
    submit(browser, MARKUP);
    open_first_tree(browser);
    assert_eq!(browser.texts(".rc-text").join(" "), MARKUP);
    assert_eq!(browser.value(FOREIGN), json!([]));
    assert_eq!(browser.value("document.documentElement.scrollWidth"), 320);
}

fn asks_for_the_token(browser: &mut Browser) {
    let server = Server::with_token("s3cret", &[]);
    open(browser, &server);
    assert!(submit(browser, SENTENCE).contains("needs its token"));
    browser.type_text("s3cret");
    browser.press("Enter", 0);
    assert!(wait_for_answer(browser).ends_with("in 1 sentence"));
}

fn a_saved_page_keeps_markup_as_text(browser: &mut Browser) {
    let tokens = Vec::from_iter(MARKUP.split(' '));
    let input = json!([{"id": MARKUP, "tokens": tokens, "predicates": [1]}, {MARKUP: MARKUP}]);
    let path = browser.folder.path().join("saved.html");
    label(&["-o", path.to_str().unwrap()], &input.to_string());
    browser.open(&format!("file://{}", path.display()));
    assert_eq!(browser.texts(".rc-id")[0], MARKUP);
    assert_eq!(browser.texts(".rc-text"), [MARKUP]);
    assert!(browser.texts(".rc-error")[0].contains("<img"));
    assert_eq!(open_first_tree(browser).len(), tokens.len());
    assert_eq!(browser.value(FOREIGN), json!([]));
}

#[test]
#[ignore = "rewrites docs/images/page.png"]
fn screenshot() {
    let (mut browser, server) = (Browser::start().unwrap(), Server::start(&[]));
    browser.resize(960, 600);
    open(&mut browser, &server);
    let text = "Last spring the mayor gave a medal to the nurse who saved his son.";
    submit(&mut browser, text);
    browser.value("document.querySelector('details').open = true");
    browser.value("document.activeElement.blur()");
    let root = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..");
    browser.screenshot(960, &root.join("docs/images/page.png"));
}
