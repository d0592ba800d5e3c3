//! Records for reading in a browser: `--to html`, the server's page and notebooks.
//!
//! The markup needs no script and no outside file. Every class starts with `rc-`.

mod drawing;
mod frame;
pub(crate) mod markup;
pub(crate) mod sentence;
pub(crate) mod short;
mod tree;

use std::io::{self, Write};

use markup::Escaped;

use crate::Record;
use crate::record::{Trees, stored};

/// The style sheet for [`write_html`]. It suits light and dark pages, and styles nothing else.
pub const HTML_STYLE: &str = include_str!("records.css");

/// What the colours, words and numbers mean. It goes above the records.
pub const HTML_KEY: &str = include_str!("key.html");

pub(super) const FOOTER: &str = "</main>\n</body>\n</html>\n";

pub(super) fn header() -> String {
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" \
         content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>Semantic roles</title>\n<style>\n\
         :root {{ color-scheme: light dark; }}\n\
         main {{ max-width: 62rem; margin: 0 auto; }}\n\
         {HTML_STYLE}</style>\n</head>\n<body>\n<main>\n{HTML_KEY}"
    )
}

/// A JSON record's markup with its own style sheet, for a notebook; `None` if it is no record.
pub fn html_fragment(record_json: &str) -> Option<String> {
    let mut html = format!("<style>{HTML_STYLE}</style>").into_bytes();
    write_html(&stored::read_record(record_json).ok()?, false, &mut html).ok()?;
    String::from_utf8(html).ok()
}

/// Writes a record's markup a frame at a time, under its id if it is `named`.
pub fn write_html(record: &Record, named: bool, output: &mut dyn Write) -> io::Result<()> {
    // The last two classes keep notebooks from taking "$5 or $6" for a formula.
    output.write_all(b"<section class=\"rc-record tex2jax_ignore mathjax_ignore\">\n")?;
    if record.header.trees == (Trees::LeftOut { is_first: true }) {
        note(output, "rc-none", &short::why_no_trees())?;
    }
    if named {
        write_name(record, output)?;
    }
    match record.document() {
        Err(problem) => note(output, "rc-error", &format!("Error: {problem}"))?,
        Ok(document) => {
            let sentences = document.sentences();
            for warning in document.warnings() {
                let code = warning.code();
                if !sentences.iter().any(|one| one.warnings.contains(&code)) {
                    note(output, "rc-warning", &format!("Warning: {warning}"))?;
                }
            }
            if sentences.is_empty() {
                note(output, "rc-none", "No text.")?;
            }
            for one in sentences {
                sentence::write(one, record.header.trees, output)?;
            }
        }
    }
    output.write_all(b"</section>\n")
}

fn write_name(record: &Record, output: &mut dyn Write) -> io::Result<()> {
    write!(output, "<p class=\"rc-id\">{}", Escaped(&record.id_text()))?;
    match record.place() {
        (None, _) => {}
        (Some(source), 0) => write!(output, " · {}", Escaped(source))?,
        (Some(source), line) => write!(output, " · {}, line {line}", Escaped(source))?,
    }
    writeln!(output, "</p>")
}

fn note(output: &mut dyn Write, class: &str, text: &str) -> io::Result<()> {
    writeln!(output, "<p class=\"rc-note {class}\">{}</p>", Escaped(text))
}
