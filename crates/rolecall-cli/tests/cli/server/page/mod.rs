//! The page, the `html` output and the error report in real browsers, by keyboard alone.

mod mishaps;
mod reading;

use std::path::PathBuf;
use std::process::Command;

use serde_json::json;

use super::browser::{Browser, Key};
use super::{SENTENCE, Server, program};

fn open(browser: &mut Browser, server: &Server) {
    browser.open(&format!("http://{}/", server.address));
    wait_until_ready(browser);
}

fn wait_until_ready(browser: &mut Browser) {
    browser.wait_for("document.querySelector('#about').textContent != ''");
}

fn status(browser: &mut Browser) -> String {
    browser.wait_for("document.querySelector('#records').ariaBusy != 'true'");
    browser.texts("#status").remove(0)
}

/// Pastes all but the last character, and types that.
fn enter(browser: &mut Browser, text: &str) {
    let (pasted, typed) = text.split_at(text.len() - 1);
    browser.tab_to("textarea");
    browser.value(&format!("document.activeElement.value = {}", json!(pasted)));
    browser.driver.type_text(typed);
}

fn submit(browser: &mut Browser, text: &str) -> String {
    enter(browser, text);
    browser.driver.press(Key::ControlEnter);
    status(browser)
}

/// One browser serves for all of this, since it takes longer to start than the rest does.
fn all_works(mut browser: Browser) {
    let (browser, server) = (&mut browser, Server::start(&["--max-body", "6000"]));
    browser.driver.resize(960, 700);
    open(browser, &server);
    reading::explains_its_frames(browser);
    reading::shows_statements(browser);
    reading::switches_engines(browser, &server);
    reading::fits_a_phone(browser);
    reading::keeps_markup_as_text(browser);
    let elsewhere = "performance.getEntriesByType('resource').map(r => r.name)\
        .filter(url => !url.startsWith(location.origin))";
    assert_eq!(browser.value(elsewhere), json!([]));
    assert_eq!(browser.driver.faults(), [""; 0]);

    mishaps::says_what_is_too_long(browser);
    mishaps::a_hung_server_is_cancelled_or_given_up(browser, &server);
    downloads_need_no_server(browser, server);
    mishaps::asks_for_the_token_and_outlives_a_reload(browser);
    mishaps::another_site_needs_cors(browser);
    reading::a_saved_page_keeps_markup_as_text(browser);
    reading::the_report_links_its_kinds_to_examples(browser);
}

#[test]
fn all_works_in_chromium() {
    Browser::chromium().into_iter().for_each(all_works);
}

#[test]
fn all_works_in_firefox() {
    Browser::firefox().into_iter().for_each(all_works);
}

fn downloads_need_no_server(browser: &mut Browser, server: Server) {
    let text = "Zoë opened a café.";
    submit(browser, text);
    let expected = [("roles", "label"), ("statements", "statements")].map(|(view, route)| {
        let ask = |to| server.post(&format!("/v1/{route}?to={to}"), json!({"text": text}));
        (
            view,
            ask("json").body,
            format!("\u{feff}{}", ask("csv").body),
        )
    });
    drop(server);
    let message = submit(browser, SENTENCE);
    assert!(message.contains("cannot be reached") && message.contains("earlier"));
    assert_eq!(browser.texts(".rc-text"), [text]);

    let mut tables = Vec::new();
    for (view, json, csv) in expected {
        browser.choose(&format!("#{view}"));
        browser.choose("#json");
        browser.downloaded(&format!("{view}.json"), &json);
        browser.choose("#csv");
        tables.push(browser.downloaded(&format!("{view}.csv"), &csv));
        assert!(status(browser).starts_with(&format!("Sent {view}.csv")));
    }
    a_spreadsheet_reads_the_accents(browser, &tables);
}

fn a_spreadsheet_reads_the_accents(browser: &Browser, tables: &[PathBuf]) {
    let Some(office) = program(&["soffice"]) else {
        return;
    };
    let folder = browser.folder.path();
    // Commas and quotes, with the encoding left open, as in the dialog that opens a file.
    let converted = Command::new(office)
        .arg(format!(
            "-env:UserInstallation=file://{}/office",
            folder.display()
        ))
        .args(["--headless", "--infilter=CSV:44,34", "--convert-to", "html"])
        .args(tables)
        .current_dir(folder)
        .output();
    assert!(converted.unwrap().status.success());
    for table in tables {
        let sheet = std::fs::read_to_string(table.with_extension("html")).unwrap();
        for cell in [">id</td>", ">Zoë</td>", ">a café</td>"] {
            assert!(sheet.contains(cell), "{cell} in {sheet}");
        }
    }
}

#[test]
#[ignore = "rewrites docs/images/page.png"]
fn screenshot() {
    let (mut browser, server) = (Browser::chromium().unwrap(), Server::start(&[]));
    browser.driver.resize(960, 600);
    open(&mut browser, &server);
    let text = "Last spring the mayor gave a medal to the nurse who saved his son.";
    submit(&mut browser, text);
    browser.value("document.querySelector('details').open = true");
    browser.value("document.activeElement.blur()");
    let root = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..");
    browser.screenshot(960, &root.join("docs/images/page.png"));
}
