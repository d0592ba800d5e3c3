//! The ways in which a predicate may be spelled in the frame files.

use super::form_of;

/// British spellings, and what the frame files have in their place.
const AMERICAN: [(&str, &str); 7] = [
    ("is", "iz"),
    ("ys", "yz"),
    ("our", "or"),
    ("ough", "ow"),
    ("oul", "ol"),
    ("ce", "se"),
    ("ogu", "og"),
];

/// With *re* these spell another verb, which the hyphen is there to rule out: *re-sign*.
#[rustfmt::skip]
const APART_FROM_RE: &[&str] = &[
    "act", "bound", "call", "cede", "cite", "claim", "coil", "collect", "count", "cover", "dress",
    "form", "fund", "fuse", "lay", "lease", "mark", "move", "pair", "peal", "place", "ply", "port",
    "pose", "present", "press", "prove", "search", "sent", "serve", "side", "sign", "solve", "sort",
    "sound", "store", "strain", "tail", "tire", "treat", "turn", "verse", "view",
];

/// The one roleset of those other verbs that does mean doing it again.
const SIGN_AGAIN: &str = "resign.03";

/// Whether `roleset` is another verb's, which `prefix` and `base` spell only without their hyphen.
pub(super) fn misleads(prefix: &str, base: &str, roleset: &str) -> bool {
    prefix == "re" && APART_FROM_RE.contains(&base) && roleset != SIGN_AGAIN
}

/// A word whose `form` alone inflects: `fine-` and `tuned`.
pub(super) struct Spelling {
    pub prefix: String,
    pub form: String,
}

/// The likeliest first: a compound that the word ends, the word itself, and then respellings.
pub(super) fn spellings(words: &[impl AsRef<str>], predicate: usize) -> Vec<Spelling> {
    let word = form_of(words[predicate].as_ref());
    let spelling = |prefix: &str, form: &str| Spelling {
        prefix: prefix.to_owned(),
        form: form.to_owned(),
    };
    let compound = |first: &str, form: &str| {
        [format!("{first}-"), first.replace('-', "")].map(|prefix| spelling(&prefix, form))
    };
    let mut found = Vec::new();
    // The treebank splits most words at their hyphen, and marks the last part.
    if let [.., first, hyphen] = &words[..predicate]
        && form_of(hyphen.as_ref()) == "-"
    {
        found.extend(compound(&form_of(first.as_ref()), &word));
    }
    found.push(spelling("", &word));
    if let Some((first, last)) = word.rsplit_once('-') {
        found.extend(compound(first, last));
    }
    for (british, american) in AMERICAN {
        if let Some((before, after)) = word.rsplit_once(british).filter(|(it, _)| it.len() > 1) {
            found.push(spelling("", &format!("{before}{american}{after}")));
        }
    }
    found
}
