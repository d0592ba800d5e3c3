//! What predicates do to the clauses that they take, by lemma. A noun or an adjective has the
//! lemma of its verb, so *refusal* is under *refuse*.

/// The event of their infinitive or gerund does not happen.
#[rustfmt::skip]
pub(super) const NEGATING: &[&str] = &[
    "avoid", "ban", "cease", "decline", "fail", "failure", "forbid", "forget", "give_up",
    "hesitate", "inability", "neglect", "prevent", "prohibit", "quit", "refusal", "refuse", "stop",
    "unable", "unwilling", "unwillingness",
];

/// The same, with *from*: *kept them from leaving*.
#[rustfmt::skip]
pub(super) const HINDERING: &[&str] = &[
    "bar", "block", "deter", "discourage", "keep", "protect", "refrain", "restrain", "save",
];

/// Their agent says or believes the clause.
#[rustfmt::skip]
pub(super) const REPORTING: &[&str] = &[
    "accuse", "acknowledge", "add", "admit", "agree", "allege", "announce", "answer", "argue",
    "assert", "assume", "assure", "believe", "charge", "claim", "comment", "complain", "concede",
    "conclude", "confirm", "consider", "contend", "convince", "declare", "emphasize", "estimate",
    "expect", "explain", "fear", "feel", "find", "forecast", "guess", "hear", "hold", "imagine",
    "imply", "indicate", "inform", "insist", "maintain", "mention", "note", "observe", "point_out",
    "predict", "proclaim", "quote", "recall", "reckon", "remark", "remind", "reply", "report",
    "respond", "reveal", "rule", "say", "shout", "show", "speculate", "state", "stress", "suggest",
    "suppose", "suspect", "tell", "testify", "think", "tweet", "warn", "worry", "write",
];

/// Those of them that stand between commas within what is said, and never without it.
#[rustfmt::skip]
pub(super) const SAYING: &[&str] = &[
    "add", "believe", "claim", "insist", "note", "report", "say", "think",
];

/// Their agent says or believes the opposite.
pub(super) const DENYING: &[&str] = &["deny", "dispute", "doubt"];

/// *I do not think it works* says that it does not.
pub(super) const OPINING: &[&str] = &["believe", "expect", "suppose", "think"];

/// Their clause is wanted, planned, tried or promised.
#[rustfmt::skip]
pub(super) const INTENDING: &[&str] = &[
    "aim", "aspire", "attempt", "call_on", "call_upon", "commit", "demand", "desire", "encourage",
    "hope", "intend", "need", "plan", "pledge", "pray", "prefer", "prepare", "promise", "propose",
    "recommend", "request", "require", "seek", "strive", "threaten", "try", "urge", "vow", "want",
    "wish",
];

/// The same, of an infinitive or gerund alone: *agreed to pay*, but *agreed that it was fair*.
#[rustfmt::skip]
pub(super) const INTENDING_TO: &[&str] = &[
    "advise", "agree", "ask", "call", "challenge", "consider", "decide", "design", "determine", "direct",
    "fight", "instruct", "invite", "look", "mean", "offer", "order", "press", "push",
    "remind", "resolve", "schedule", "set", "struggle", "suppose", "tell", "vote", "warn", "work",
];

/// The same, after *would*.
pub(super) const LIKING: &[&str] = &["like", "love"];

pub(super) const ASKING: &[&str] = &["ask", "inquire", "question", "wonder"];

/// After these, *if* means *whether*.
pub(super) const UNSURE: &[&str] = &[
    "clear",
    "known",
    "sure",
    "uncertain",
    "unclear",
    "unknown",
    "unsure",
];

/// The agent of their noun is that of its infinitive: *her plan to leave*, but not *her order to leave*.
#[rustfmt::skip]
pub(super) const UNDERTAKING: &[&str] = &[
    "attempt", "commit", "decide", "desire", "effort", "fail", "intend", "plan", "pledge",
    "promise", "refuse", "threaten",
];

/// Their gerund happens only if they do: *did not start paying*, but *does not regret paying*.
#[rustfmt::skip]
pub(super) const CONTINUING: &[&str] = &[
    "begin", "bother", "continue", "end_up", "finish", "go", "go_on", "keep", "keep_on", "resume",
    "spend", "start", "succeed",
];

/// What is said of a clause that holds, and of one that does not.
pub(super) const TRUE: &[&str] = &["case", "true"];
pub(super) const FALSE: &[&str] = &["false", "untrue"];

/// The roleset of *used to smoke*.
pub(super) const USED_TO: &str = "use.03";

/// They take an infinitive without *to*.
pub(super) const CAUSING: &[&str] = &["have", "help", "let", "make"];

/// An infinitive after a noun or an adjective is only in view (*a chance to win*), but for these.
#[rustfmt::skip]
pub(super) const REALISED_AFTER: &[&str] = &[
    "able", "careful", "delighted", "first", "fortunate", "glad", "grateful", "happy", "honored",
    "last", "likely", "lucky", "nice", "pleased", "proud", "quick", "relieved", "sad", "shocked",
    "sorry", "surprised", "thankful", "thrilled", "unable", "unwilling",
];

#[rustfmt::skip]
pub(super) const AUXILIARIES: &[&str] = &[
    "'m", "'re", "'s", "'ve", "ai", "am", "are", "be", "been", "being", "did", "do", "does", "had",
    "has", "have", "having", "is", "was", "were",
];

#[rustfmt::skip]
const MODALS: &[(&str, &str)] = &[
    ("'d", "would"), ("'ll", "will"), ("ca", "can"), ("can", "can"), ("could", "could"),
    ("ll", "will"), ("may", "may"), ("might", "might"), ("must", "must"), ("sha", "shall"),
    ("shall", "shall"), ("should", "should"), ("will", "will"), ("wo", "will"), ("would", "would"),
];

/// Modals of two words, of which the second is *to*.
#[rustfmt::skip]
const MODALS_WITH_TO: &[(&str, &str)] = &[
    ("going", "will"), ("gon", "will"), ("got", "must"), ("had", "must"), ("has", "must"),
    ("have", "must"), ("having", "must"), ("ought", "should"),
];

fn modality(table: &[(&str, &'static str)], word: &str) -> Option<&'static str> {
    let entry = table.iter().find(|(form, _)| *form == word);
    entry.map(|(_, modality)| *modality)
}

pub(super) fn modal(word: &str) -> Option<&'static str> {
    modality(MODALS, word)
}

pub(super) fn modal_with_to(word: &str) -> Option<&'static str> {
    modality(MODALS_WITH_TO, word)
}

/// Words that make a condition of the clause after them.
#[rustfmt::skip]
pub(super) const CONDITIONS: &[&[&str]] = &[
    &["if"], &["unless"], &["whether"], &["as", "long", "as"], &["so", "long", "as"],
    &["in", "case"], &["provided", "that"], &["providing", "that"], &["assuming"],
    &["on", "condition", "that"], &["in", "the", "event", "that"], &["as", "though"],
];

/// A clause with a tense after one of these is taken for granted: *want to see how it works*.
pub(super) const PRESUPPOSING: &[&str] = &["how", "what", "where", "who", "why"];

/// So is the clause of one of these verbs: *want them to know that it works*.
#[rustfmt::skip]
pub(super) const KNOWING: &[&str] = &[
    "discover", "forget", "know", "learn", "notice", "realize", "recognize", "remember", "understand",
];

/// The gerund after one of these has the subject of its sentence.
pub(super) const BEFORE_GERUND: &[&str] = &["after", "before", "by", "when", "while", "without"];

/// The clause after one of these is no part of a question.
pub(super) const GRANTING: &[&str] = &["although", "since", "though", "whereas", "while"];

/// Words that deny the clause after them.
pub(super) const EXCLUSIONS: &[&[&str]] = &[&["without"], &["instead", "of"], &["rather", "than"]];

/// Modifiers that deny their event, whatever role they are given.
#[rustfmt::skip]
pub(super) const DENIALS: &[&[&str]] = &[
    &["never"], &["neither"], &["nor"], &["nowhere"], &["no", "longer"], &["by", "no", "means"],
    &["in", "no", "way"], &["at", "no", "time"], &["under", "no"],
];
