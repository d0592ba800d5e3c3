//! What the page says and keeps when something goes wrong.

use serde_json::json;

use super::{Browser, Key, SENTENCE, Server, enter, open, status, submit, wait_until_ready};

pub fn says_what_is_too_long(browser: &mut Browser) {
    submit(browser, &format!("{SENTENCE:5500}{SENTENCE}"));
    assert!(browser.texts(".rc-note")[0].starts_with("Trees are left out"));
    let message = submit(browser, &"long ".repeat(1400));
    assert!(message.contains("7,000 characters"), "{message}");
    assert!(!message.contains("--") && !message.contains("bytes"));
}

pub fn a_hung_server_is_cancelled_or_given_up(browser: &mut Browser, server: &Server) {
    server.signal("STOP");
    enter(browser, SENTENCE);
    browser.driver.press(Key::ControlEnter);
    browser.choose("#cancel");
    assert!(status(browser).contains("you cancelled"));

    browser.value("void (window.usualTimeout = window.setTimeout.bind(window))");
    browser.value("void (window.setTimeout = (then, ms) => window.usualTimeout(then, ms / 1000))");
    assert!(submit(browser, SENTENCE).contains("no answer in 70 seconds"));
    browser.value("void (window.setTimeout = window.usualTimeout)");
    server.signal("CONT");
}

pub fn asks_for_the_token_and_outlives_a_reload(browser: &mut Browser) {
    let server = Server::with_token("s3cret", &["--engine", "lexical"]);
    open(browser, &server);
    assert!(submit(browser, SENTENCE).contains("needs an access token"));
    for (token, message) in [("guess", "is wrong"), ("s3cret", "in 1 sentence")] {
        browser.driver.type_text(token);
        browser.driver.press(Key::Enter);
        assert!(status(browser).contains(message));
    }
    browser.tab_to("#predicates");
    browser.driver.press(Key::Down);
    status(browser);
    browser.choose("#statements");
    enter(browser, "Not yet labelled.");

    let state = "[...document.querySelectorAll('textarea, #predicates, input')].map(e => e.value)\
        .concat(document.querySelector('#records').textContent)";
    let before = browser.value(state);
    assert_eq!([&before[1], &before[2]], ["verbs", "s3cret"]);
    browser.reload();
    wait_until_ready(browser);
    assert_eq!(browser.value(state), before);

    // With the tab's storage all but full, the results are asked for again.
    browser.value(
        "void (() => { sessionStorage.removeItem('files'); sessionStorage.full = '';\
         for (let n = 1 << 23; n > 400; n >>= 1) \
         try { sessionStorage.full += 'x'.repeat(n) } catch {}\
         sessionStorage.full = sessionStorage.full.slice(400) })()",
    );
    submit(browser, "Bob left.");
    assert_eq!(
        browser.value("sessionStorage.getItem('files')"),
        json!(null)
    );
    browser.reload();
    browser.wait_for("document.querySelector('.rc-text')?.textContent == 'Bob left.'");
}

pub fn another_site_needs_cors(browser: &mut Browser) {
    // The page itself may call no other server, but this answer has no such policy.
    let site = Server::start(&["--engine", "lexical"]);
    let origin = format!("http://{}", site.address);
    browser.open(&format!("{origin}/metrics"));
    for (allowed, outcome) in [(&origin[..], "1"), ("https://example.org", "blocked")] {
        let server = Server::with_token("s3cret", &["--engine", "lexical", "--cors", allowed]);
        let call = format!(
            "fetch('http://{}/v1/label', {{method: 'POST', body: '{{}}', \
             headers: {{Authorization: 'Bearer s3cret', 'Content-Type': 'application/json'}}}})\
             .then(answer => answer.json()).then(record => `${{record.id}}`, () => 'blocked')",
            server.address
        );
        assert_eq!(browser.value(&call), outcome);
    }
}
