//! The web page: its files, and the one answer that holds all that it shows and downloads.

mod statements;

use std::future::ready;
use std::hash::{BuildHasher, RandomState};
use std::io::Write;

use axum::Router;
use axum::body::Bytes;
use axum::http::header;
use axum::routing::get;
use rolecall::internal::{HTML_KEY, HTML_STYLE, OutputFormat, keep_predicates};

use super::Limits;
use super::answer::Results;
use super::failure::Failure;
use super::outbox::Outbox;
use super::query::Output;
use crate::formats::ToTable;

/// The page can reach nothing but this server, and runs no script that is written into it.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
                      connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'";

pub fn router<S: Clone + Send + Sync + 'static>(limits: Limits) -> Router<S> {
    let index = include_str!("index.html")
        .replace("{max-body}", &limits.body.to_string())
        .replace("{timeout}", &limits.timeout.as_secs_f64().to_string());
    let files: [(&str, &str, Bytes); 6] = [
        ("/", "html", index.into()),
        ("/page.js", "javascript", include_str!("page.js").into()),
        ("/server.js", "javascript", include_str!("server.js").into()),
        ("/memory.js", "javascript", include_str!("memory.js").into()),
        ("/page.css", "css", include_str!("page.css").into()),
        ("/records.css", "css", HTML_STYLE.into()),
    ];
    let add = |router: Router<S>, (path, kind, content): (&str, &str, Bytes)| {
        let headers = [
            (header::CONTENT_TYPE, format!("text/{kind}; charset=utf-8")),
            (header::CONTENT_SECURITY_POLICY, POLICY.into()),
            (header::CACHE_CONTROL, "no-cache".into()),
        ];
        router.route(path, get(move || ready((headers, content))))
    };
    files.into_iter().fold(Router::new(), add)
}

/// Writes each view's markup and downloads as the fields of a form, and returns its content type.
/// So the text is labelled once, and a download needs no further request.
pub fn write_files(results: &mut Results, outbox: &mut Outbox) -> Result<String, Failure> {
    // Random, so that no text holds it.
    let boundary = format!("{:016x}", RandomState::new().hash_one(()));
    let mut after_field = "";
    let mut start = |name: &str, outbox: &mut Outbox| {
        let before = std::mem::replace(&mut after_field, "\r\n");
        let disposition = format!("Content-Disposition: form-data; name=\"{name}\"");
        write!(outbox, "{before}--{boundary}\r\n{disposition}\r\n\r\n")
    };

    start("statements.html", outbox)?;
    statements::write(&results.records, &results.query.statements, outbox)?;
    start("statements.json", outbox)?;
    results.write(Output::Statements, outbox)?;
    start("statements.csv", outbox)?;
    results.write(Output::StatementFile(ToTable::Csv), outbox)?;

    for record in &mut results.records {
        keep_predicates(record, results.query.options.predicates);
    }
    start("roles.html", outbox)?;
    outbox.write_all(HTML_KEY.as_bytes())?;
    results.write(Output::HtmlFragment, outbox)?;
    start("roles.json", outbox)?;
    results.write(Output::Records, outbox)?;
    start("roles.csv", outbox)?;
    results.write(Output::File(OutputFormat::Csv), outbox)?;

    write!(outbox, "\r\n--{boundary}--\r\n")?;
    Ok(format!("multipart/form-data; boundary={boundary}"))
}
