//! What roles mean, in plain words.
//!
//! ARG0 is the agent and ARG1 the patient. The frame files' function tags are uneven, so they
//! settle only the other roles. `function_tags.txt` has a line for each list of tags, with the
//! rolesets that have it; the example `function_tags` of `rolecall-corpus` makes it.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub(crate) const AGENT: &str = "agent";
pub(crate) const PATIENT: &str = "patient";
pub(crate) const RECIPIENT: &str = "recipient";
pub(crate) const ATTRIBUTE: &str = "attribute";

/// Linking verbs, with the numbers of the subject and of what is said of it.
#[rustfmt::skip]
const LINKING: &[(&str, usize, usize)] = &[
    ("be.01", 1, 2), ("become.01", 1, 2), ("come.04", 1, 2), ("end_up.03", 1, 2), ("fall.07", 1, 2),
    ("feel.05", 1, 2), ("get.03", 1, 2), ("go.08", 1, 2), ("grow.02", 1, 2), ("look.02", 0, 1),
    ("remain.01", 1, 3), ("smell.02", 1, 2), ("sound.01", 1, 2), ("stay.01", 1, 3),
    ("taste.02", 1, 2), ("turn_out.11", 1, 2),
];

/// The tags of modifiers, which numbered roles have too.
#[rustfmt::skip]
const WORDS: &[(&str, &str)] = &[
    ("ADJ", "quality"), ("ADV", "circumstance"), ("CAU", "cause"), ("COM", "companion"),
    ("CXN", "comparison"), ("DIR", "direction"), ("DIS", "connective"), ("DSP", "quotation"),
    ("EXT", "extent"), ("GOL", "goal"), ("LOC", "place"), ("LVB", "light verb"), ("MNR", "manner"),
    ("MOD", "modality"), ("NEG", "negation"), ("PNC", "purpose"), ("PRD", ATTRIBUTE),
    ("PRP", "purpose"), ("PRR", "event"), ("REC", "each other"), ("TMP", "time"),
];

static TAGS: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let lines = include_str!("function_tags.txt").lines();
    let lines = lines.filter_map(|line| line.split_once(' '));
    let entries = lines.flat_map(|(tags, rolesets)| rolesets.split(' ').map(move |id| (id, tags)));
    entries.collect()
});

fn linking(roleset: &str) -> Option<(usize, usize)> {
    let entry = LINKING.iter().find(|(id, ..)| *id == roleset);
    entry.map(|&(_, subject, attribute)| (subject, attribute))
}

/// Whether a roleset only says something of its subject, as *be* and *become* do.
pub(crate) fn is_linking(roleset: &str) -> bool {
    linking(roleset).is_some()
}

/// Whether a roleset is something that its ARG0 does, unlike *rise*. One of under three roles has
/// no tags here, and is taken to be.
pub(crate) fn has_doer(roleset: &str) -> bool {
    TAGS.get(roleset).is_none_or(|tags| tags.starts_with("PAG"))
}

/// A numbered role in plain words, such as `recipient` for ARG2 of `give.01`.
pub(crate) fn function(roleset: &str, role: &str) -> Option<&'static str> {
    let number: usize = role.rsplit_once("ARG")?.1.parse().ok()?;
    match (linking(roleset), number) {
        (Some((subject, _)), _) if number == subject => Some(PATIENT),
        (Some((_, attribute)), _) if number == attribute => Some(ATTRIBUTE),
        (_, 0) => Some(AGENT),
        (_, 1) => Some(PATIENT),
        _ => by_tag(roleset, number),
    }
}

fn by_tag(roleset: &str, number: usize) -> Option<&'static str> {
    let tags: Vec<&str> = TAGS.get(roleset)?.split(',').collect();
    // Verbs of motion and change have a start in ARG3 and an end in ARG4: *rise from 3 to 5*.
    let is_end_point = |number: usize| number == 4 && tags[3] == "DIR";
    let is_first = |tag| (2..number).all(|other| tags[other] != tag || is_end_point(other));
    Some(match *tags.get(number)? {
        "-" => return None,
        "PAG" if tags[0] == "-" && is_first("PAG") && !is_linking(roleset) => AGENT,
        "GOL" | "LOC" if is_end_point(number) => "goal",
        "GOL" if is_first("GOL") => RECIPIENT,
        "GOL" => "beneficiary",
        "PAG" => "participant",
        "PPT" => "theme",
        "DIR" | "SRC" => "source",
        other => word_for(other).unwrap_or("detail"),
    })
}

fn word_for(tag: &str) -> Option<&'static str> {
    let entry = WORDS.iter().find(|(known, _)| *known == tag);
    entry.map(|(_, word)| *word)
}

/// Any role in plain words: a numbered role's function, or `time` for `ARGM-TMP`.
pub fn plain_word(roleset: &str, role: &str) -> Option<&'static str> {
    match role.rsplit_once("ARGM-") {
        Some((_, tag)) => word_for(tag),
        None => function(roleset, role),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbered_roles_have_plain_words() {
        for (roleset, role, expected) in [
            ("give.01", "ARG0", Some("agent")),
            ("give.01", "R-ARG1", Some("patient")),
            ("give.01", "C-ARG2", Some("recipient")),
            ("give.01", "ARG5", None),
            ("offer.01", "ARG2", Some("detail")),
            ("offer.01", "ARG3", Some("recipient")),
            ("sell.01", "ARG4", Some("beneficiary")),
            ("buy.01", "ARG2", Some("source")),
            ("hit.01", "ARG1", Some("patient")),
            ("hit.01", "ARG2", Some("manner")),
            ("fall.01", "ARG4", Some("goal")),
            ("rise.01", "ARG4", Some("goal")),
            ("fall.05", "ARG2", Some("agent")),
            ("look.02", "ARG0", Some("patient")),
            ("get.03", "ARG2", Some("attribute")),
            ("unheard_of.01", "ARG0", Some("agent")),
            ("unheard_of.01", "ARG2", None),
            ("give.01", "ARGM-TMP", None),
            ("give.01", "V", None),
        ] {
            assert_eq!(function(roleset, role), expected, "{role} of {roleset}");
        }
    }

    #[test]
    fn modifiers_have_plain_words_in_any_roleset() {
        assert_eq!(plain_word("", "ARGM-TMP"), Some("time"));
        assert_eq!(plain_word("give.01", "R-ARGM-LOC"), Some("place"));
        assert_eq!(plain_word("give.01", "ARG2"), Some("recipient"));
        assert_eq!(plain_word("give.01", "ARGM-XYZ"), None);
    }

    #[test]
    fn no_roleset_has_two_patients_or_recipients() {
        for roleset in TAGS.keys() {
            for word in [PATIENT, RECIPIENT] {
                let has_it = |n: &usize| function(roleset, &format!("ARG{n}")) == Some(word);
                assert!((0..=6).filter(has_it).count() <= 1, "{word} of {roleset}");
            }
        }
        assert!(TAGS.len() > 5000);
    }
}
