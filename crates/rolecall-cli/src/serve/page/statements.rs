//! The Statements view: under each sentence a line for each statement, in the colours of the roles.

use std::io::{self, Write};

use rolecall::internal::{Escaped, each_statement, start_sentence};
use rolecall::{Record, Statement, StatementOptions, Status};

const KEY: &str = "<div class=\"rc-key\" role=\"note\"><p>Each row is one event: who did what to \
    whom, when and where, and whether the writer says that it happened. Under a phrase is \
    the form in which to count it, where that differs. The downloads have every column.</p></div>";

pub fn write(
    records: &[Record],
    options: &StatementOptions,
    output: &mut dyn Write,
) -> io::Result<()> {
    write!(output, "{KEY}<section class=\"rc-record\">")?;
    for record in records {
        let document = match record.document() {
            Ok(document) => document,
            Err(problem) => {
                let problem = Escaped(problem.message());
                writeln!(output, "<p class=\"rc-note rc-error\">Error: {problem}</p>")?;
                continue;
            }
        };
        let mut statements = each_statement(record, options).peekable();
        for (index, sentence) in document.sentences().iter().enumerate() {
            start_sentence(sentence, output)?;
            if statements.peek().is_none_or(|next| next.sentence != index) {
                writeln!(output, "<p class=\"rc-note rc-none\">No statements.</p>")?;
            }
            while let Some(statement) = statements.next_if(|next| next.sentence == index) {
                write_statement(&statement, output)?;
            }
            writeln!(output, "</article>")?;
        }
    }
    writeln!(output, "</section>")
}

fn write_statement(it: &Statement, output: &mut dyn Write) -> io::Result<()> {
    let (verb, not) = (Some(&*it.verb), it.negated.then_some("not"));
    // The colour, the name, the words and their key.
    let parts = [
        ("agent", "agent", it.agent.as_deref(), &it.agent_key),
        ("modifier", "modality", it.modality, &None),
        ("negation", "negated", not, &None),
        ("v", "verb", verb, &None),
        ("patient", "patient", it.patient.as_deref(), &it.patient_key),
        (
            "recipient",
            "recipient",
            it.recipient.as_deref(),
            &it.recipient_key,
        ),
        ("participant", "attribute", it.attribute.as_deref(), &None),
        ("time", "time", it.time.as_deref(), &None),
        ("place", "place", it.place.as_deref(), &None),
        ("modifier", "manner", it.manner.as_deref(), &None),
        ("modifier", "cause", it.cause.as_deref(), &None),
        ("modifier", "purpose", it.purpose.as_deref(), &None),
    ];
    write!(output, "<p class=\"statement\">")?;
    for (colour, name, words, key) in parts {
        let Some(words) = words else { continue };
        write!(
            output,
            "<span class=\"rc-span rc-{colour}\"><bdi>{}</bdi> <span class=\"rc-role\"><b>{name}</b>",
            Escaped(words)
        )?;
        if let Some(key) = key.as_ref().filter(|key| **key != words.to_lowercase()) {
            write!(output, " {}", Escaped(key))?;
        }
        write!(output, "</span></span> ")?;
    }
    let stance = match it.status {
        Status::Conditional => "under a condition",
        Status::Intended => "wanted, planned or tried",
        Status::Question => "asked",
        Status::Command => "commanded",
        other => other.as_str(),
    };
    write!(output, "<span class=\"stance\">{stance}")?;
    if let Some(source) = &it.reported_by {
        write!(output, " (source: {})", Escaped(source))?;
    }
    writeln!(output, "</span></p>")
}
