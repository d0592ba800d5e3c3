//! Gives an example the tokens that the English Web Treebank would have for it.

use super::Reason;
use crate::{Span, penn};

/// The treebank splits words at hyphens, except after these.
const PREFIXES: &str = "anti arch bi co counter cross de e ex extra hyper inter intra macro micro \
    mid mini mis multi neo non over post pre pro pseudo psycho quasi re semi socio sub super \
    tri ultra un vice";

const CLITICS: [&str; 7] = ["n't", "'s", "'m", "'d", "'re", "'ve", "'ll"];

/// Returns the new words, and moves the spans onto them.
pub(super) fn respell(old: &[String], spans: &mut [Span]) -> Result<Vec<String>, Reason> {
    let has_traces = old.iter().any(|word| is_trace(word));
    let is_coindexed = |word: &String| {
        let index = word
            .rsplit_once('-')
            .filter(|(_, index)| matches!(index.as_bytes(), [b'1'..=b'9']));
        word.contains("]-") || (has_traces && (word.contains(['[', ']']) || index.is_some()))
    };
    if old.iter().filter(|word| !is_trace(word)).any(is_coindexed) {
        return Err(Reason::Markup);
    }
    let is_boundary = |at| spans.iter().any(|span| span.start == at || span.end == at);
    let mut words = Vec::new();
    // For each old position, the number of new words before it.
    let mut moved = Vec::new();
    while moved.len() < old.len() {
        let at = moved.len();
        moved.push(words.len());
        match &old[at..] {
            [prefix, hyphen, stem, ..]
                if hyphen == "-"
                    && is_prefix(prefix)
                    && stem.starts_with(char::is_alphanumeric)
                    && !(is_boundary(at + 1) || is_boundary(at + 2)) =>
            {
                moved.extend([words.len(); 2]);
                words.push(format!("{prefix}-{stem}"));
            }
            _ if is_trace(&old[at]) => {}
            _ => split(&unescape(&old[at]), &mut words),
        }
    }
    moved.push(words.len());
    for span in spans {
        (span.start, span.end) = (moved[span.start], moved[span.end]);
        if span.start == span.end {
            return Err(Reason::Trace);
        }
    }
    Ok(words)
}

/// `*`, `*T*-1`, `[*PRO*]` and their like, but not a starred word such as `*really*`.
fn is_trace(word: &str) -> bool {
    let name = word.trim_matches(|c: char| "*[]-?".contains(c) || c.is_ascii_digit());
    word.trim_start_matches('[').starts_with('*')
        && matches!(
            name,
            "" | "T" | "U" | "PRO" | "trace" | "EXP" | "ICH" | "RNR" | "PPA"
        )
}

fn is_prefix(word: &str) -> bool {
    PREFIXES
        .split(' ')
        .any(|prefix| prefix.eq_ignore_ascii_case(word))
}

fn unescape(word: &str) -> String {
    match word {
        "`" => "'".into(),
        // OntoNotes marks the punctuation of transcripts with a slash.
        "/." | "/?" | "/-" => word[1..].into(),
        _ => penn::unescape(word).replace("\\/", "/"),
    }
}

fn split(word: &str, words: &mut Vec<String>) {
    let is_word = |part: &str| !part.is_empty() && part.chars().all(char::is_alphabetic);
    let with_clitic = |clitic: &&str| word.strip_suffix(clitic).filter(|stem| is_word(stem));
    if let Some(stem) = CLITICS.iter().find_map(with_clitic) {
        words.extend([stem.into(), word[stem.len()..].into()]);
    } else if word.split('-').all(is_word) && !word.split('-').next().is_some_and(is_prefix) {
        words.extend(
            word.split('-')
                .flat_map(|part| ["-", part])
                .skip(1)
                .map(String::from),
        );
    } else {
        words.push(word.into());
    }
}
