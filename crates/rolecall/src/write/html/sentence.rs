//! One sentence: its text, its warnings and its frames.

use std::io::{self, Write};

use super::markup::{Clipped, Escaped};
use super::{frame, note, tree};
use crate::record::Trees;
use crate::{Frame, Sentence};

/// How many predicates the line of folded frames names.
const NAMED: usize = 6;

/// Opens a sentence's `article`, with its text and its warnings.
pub fn start_sentence(sentence: &Sentence, output: &mut dyn Write) -> io::Result<()> {
    writeln!(
        output,
        "<article class=\"rc-sentence\"><h2 class=\"rc-text\">{}</h2>",
        Escaped(sentence.text())
    )?;
    for code in &sentence.warnings {
        note(output, "rc-warning", warning(code))?;
    }
    Ok(())
}

pub(super) fn write(sentence: &Sentence, trees: Trees, output: &mut dyn Write) -> io::Result<()> {
    start_sentence(sentence, output)?;
    if sentence.frames().is_empty() {
        note(output, "rc-none", "No predicates.")?;
    } else if trees == Trees::Wanted && !trees.cover(sentence) {
        let most = Trees::MAX_WORDS;
        let why = format!("Trees are left out, because this sentence is over {most} words.");
        note(output, "rc-none", &why)?;
    }
    let penn = trees.cover(sentence).then(|| tree::penn_tree(sentence));
    let write_frame = |frame: &Frame, output: &mut dyn Write| {
        let penn = penn.as_ref().and_then(Option::as_ref);
        output.write_all(frame::markup(sentence, frame, penn).as_bytes())
    };
    let frames = sentence.frames().iter();
    let (bare, full): (Vec<&Frame>, Vec<&Frame>) = frames.partition(|f| f.arguments().is_empty());
    for frame in full {
        write_frame(frame, output)?;
    }
    if !bare.is_empty() {
        let names = bare.iter().take(NAMED);
        let names = Vec::from_iter(names.map(|frame| Clipped(frame.text(), 40).to_string()));
        writeln!(
            output,
            "<details class=\"rc-bare\"><summary>Without roles: {}{}</summary>",
            names.join(", "),
            if bare.len() > NAMED { ", …" } else { "" }
        )?;
        for frame in bare {
            write_frame(frame, output)?;
        }
        writeln!(output, "</details>")?;
    }
    writeln!(output, "</article>")
}

/// The record's own messages point to a sentence by its offset, which a reader cannot see.
fn warning(code: &str) -> &str {
    match code {
        "long_sentence" => {
            "This sentence is too long to label whole, so it was labelled in pieces."
        }
        "long_token" => "The model read only the start of a very long word in this sentence.",
        "other_script" => "This sentence is not in Latin letters; the model knows only English.",
        other => other,
    }
}
