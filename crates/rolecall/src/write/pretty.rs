//! Records for reading on a terminal.

use std::io::{self, Write};

use crate::{Argument, Frame, Reason, Record};

pub(super) const BOLD: &str = "1";
pub(super) const FAINT: &str = "2";
pub(super) const RED: &str = "31";
pub(super) const GREEN: &str = "1;32";
pub(super) const YELLOW: &str = "33";
pub(super) const CYAN: &str = "36";

#[derive(Clone, Copy)]
pub(super) struct Painter {
    pub colour: bool,
}

impl Painter {
    /// Also keeps the text on one line, and keeps its control characters from the terminal.
    pub fn paint(self, style: &str, text: &str) -> String {
        let text = text.replace(char::is_control, " ");
        if self.colour && !style.is_empty() {
            format!("\x1b[{style}m{text}\x1b[0m")
        } else {
            text
        }
    }
}

pub(super) fn write(record: &Record, colour: bool, output: &mut dyn Write) -> io::Result<()> {
    let painter = Painter { colour };
    let id = painter.paint(FAINT, &format!("[{}]", record.id_text()));
    let document = match record.document() {
        Ok(document) => document,
        Err(problem) => {
            return writeln!(
                output,
                "{id} {}\n",
                painter.paint(RED, &format!("error: {problem}"))
            );
        }
    };
    if document.sentences().is_empty() {
        writeln!(output, "{id} {}", painter.paint(FAINT, "(empty)"))?;
    }
    for sentence in document.sentences() {
        writeln!(output, "{id} {}", painter.paint(BOLD, sentence.text()))?;
        if sentence.frames().is_empty() {
            writeln!(output, "  {}", painter.paint(FAINT, "(no predicates)"))?;
        }
        let arguments = sentence.frames().iter().flat_map(Frame::arguments);
        let role_width = arguments
            .map(|argument| role(argument).len())
            .max()
            .unwrap_or(0);
        for frame in sentence.frames() {
            write_frame(frame, role_width, painter, output)?;
        }
    }
    for warning in document.warnings() {
        writeln!(
            output,
            "  {}",
            painter.paint(YELLOW, &format!("warning: {warning}"))
        )?;
    }
    writeln!(output)
}

/// `ARG0 (agent)`
fn role(argument: &Argument) -> String {
    match argument.function() {
        Some(function) => format!("{} ({function})", argument.role()),
        None => argument.role().into(),
    }
}

fn write_frame(
    frame: &Frame,
    role_width: usize,
    painter: Painter,
    output: &mut dyn Write,
) -> io::Result<()> {
    let particles = frame
        .particles()
        .iter()
        .map(|particle| (particle.token(), particle.text()));
    let mut words: Vec<_> = particles.chain([(frame.token(), frame.text())]).collect();
    words.sort_unstable();
    let words: Vec<&str> = words.into_iter().map(|(_, word)| word).collect();
    let predicate = painter.paint(GREEN, &words.join(" "));
    let gloss = |description: Option<&str>| {
        description.map_or_else(String::new, |d| painter.paint(FAINT, &format!("  “{d}”")))
    };
    let roleset = painter.paint("", frame.roleset()) + &gloss(frame.description());
    let kind = painter.paint(FAINT, &format!("({})", frame.kind().name()));
    writeln!(output, "  {predicate}  {roleset}  {kind}")?;
    let note = |line: &str| painter.paint(FAINT, line);
    if let Some(explanation) = frame.explanation() {
        writeln!(output, "    {}", note(&explanation.summary()))?;
    }
    for (index, argument) in frame.arguments().iter().enumerate() {
        let role = painter.paint(CYAN, &format!("{:role_width$}", role(argument)));
        let confidence = painter.paint(FAINT, &format!("{:.2}", argument.confidence()));
        writeln!(
            output,
            "    {role}  {confidence}  {}",
            painter.paint("", argument.text()) + &gloss(argument.description())
        )?;
        let reason = frame.explanation().and_then(|all| all.arguments.get(index));
        for line in reason.into_iter().flat_map(Reason::lines) {
            writeln!(output, "      {}", note(&line))?;
        }
    }
    Ok(())
}
