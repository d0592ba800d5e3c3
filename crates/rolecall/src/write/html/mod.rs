//! Records for reading in a browser: `--to html`, the server's page and notebooks.
//!
//! The markup needs no script and no outside file. Every class starts with `rc-`.

mod drawing;
mod frame;
pub(crate) mod markup;
mod tree;

use markup::{Escaped, put};

use crate::Record;
use crate::record::stored;

/// The style sheet for [`html_record`]. It suits light and dark pages, and styles nothing else.
pub const HTML_STYLE: &str = include_str!("records.css");

pub(super) const FOOTER: &str = "</main>\n</body>\n</html>\n";

pub(super) fn header() -> String {
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" \
         content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>Semantic roles</title>\n<style>\n\
         :root {{ color-scheme: light dark; }}\n\
         main {{ max-width: 62rem; margin: 0 auto; padding: 0 .5rem; }}\n\
         {HTML_STYLE}</style>\n</head>\n<body>\n<main>\n"
    )
}

/// A JSON record's markup with its own style sheet, for a notebook; `None` if it has no tokens.
pub fn html_fragment(record_json: &str) -> Option<String> {
    let html = html_record(&stored::read_record(record_json).ok()?, false);
    Some(format!("<style>{HTML_STYLE}</style>{html}"))
}

/// A record's markup, under its id if it is `named`.
pub fn html_record(record: &Record, named: bool) -> String {
    // The last two classes keep notebooks from taking "$5 or $6" for a formula.
    let mut html = String::from("<section class=\"rc-record tex2jax_ignore mathjax_ignore\">\n");
    if named {
        put!(
            &mut html,
            "<p class=\"rc-id\">{}",
            Escaped(&record.id_text())
        );
        match record.place() {
            (None, _) => {}
            (Some(source), 0) => put!(&mut html, " · {}", Escaped(source)),
            (Some(source), line) => put!(&mut html, " · {}, line {line}", Escaped(source)),
        }
        html.push_str("</p>\n");
    }
    match record.document() {
        Err(problem) => note(&mut html, "rc-error", &format!("Error: {problem}")),
        Ok(document) => {
            for warning in document.warnings() {
                note(&mut html, "rc-warning", &format!("Warning: {warning}"));
            }
            if document.sentences().is_empty() {
                note(&mut html, "rc-none", "No text.");
            }
        }
    }
    for sentence in record.sentences() {
        let text = Escaped(sentence.text());
        put!(
            &mut html,
            "<article class=\"rc-sentence\">\n<h2 class=\"rc-text\">{text}</h2>\n"
        );
        if sentence.frames().is_empty() {
            note(&mut html, "rc-none", "No predicates.");
        }
        let penn = tree::penn_tree(sentence);
        for frame in sentence.frames() {
            frame::write(&mut html, sentence, frame, penn.as_ref());
        }
        html.push_str("</article>\n");
    }
    html + "</section>\n"
}

fn note(html: &mut String, class: &str, text: &str) {
    put!(html, "<p class=\"rc-note {class}\">{}</p>\n", Escaped(text));
}
