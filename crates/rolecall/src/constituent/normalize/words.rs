//! The closed classes of words that the rules need. Open-class verbs are listed by stem.

pub(in crate::constituent) fn is_be(word: &str) -> bool {
    matches!(
        word,
        "be" | "is"
            | "are"
            | "was"
            | "were"
            | "am"
            | "been"
            | "being"
            | "'s"
            | "'re"
            | "'m"
            | "s"
            | "r"
            | "m"
            | "ai"
    )
}

pub(super) fn is_have(word: &str) -> bool {
    matches!(
        word,
        "have" | "has" | "had" | "having" | "'ve" | "'d" | "ve" | "of"
    )
}

pub(super) fn is_auxiliary(word: &str) -> bool {
    is_be(word)
        || is_have(word)
        || matches!(word, "do" | "does" | "did")
        || inflects(word, &["get", "got"])
}

/// Verbs and adjectives that give their subject no role of their own.
pub(super) fn is_raising(word: &str) -> bool {
    const STEMS: [&str; 33] = [
        "seem", "appear", "happen", "tend", "begin", "began", "begun", "start", "continu", "prov",
        "turn", "go", "gon", "us", "suppos", "ought", "got", "keep", "kept", "stop", "ceas",
        "expect", "believ", "said", "thought", "consider", "report", "likely", "unlikely",
        "certain", "sure", "about", "bound",
    ];
    is_be(word) || is_have(word) || inflects(word, &STEMS)
}

/// Verbs whose object, not their subject, is the subject of a clause that follows.
pub(super) fn is_object_control(word: &str) -> bool {
    const STEMS: [&str; 42] = [
        "ask", "tell", "told", "persuad", "forc", "urg", "allow", "encourag", "invit", "advis",
        "convinc", "requir", "order", "instruct", "teach", "taught", "remind", "enabl", "permit",
        "thank", "prevent", "keep", "kept", "stop", "accus", "help", "hir", "send", "sent", "lead",
        "led", "compel", "inspir", "warn", "beg", "authoriz", "prompt", "prohibit", "charg",
        "blam", "assist", "challeng",
    ];
    inflects(word, &STEMS)
}

/// Adjectives whose subject is the object of the infinitive that follows.
pub(super) fn is_tough(word: &str) -> bool {
    const WORDS: [&str; 22] = [
        "easy",
        "easier",
        "easiest",
        "hard",
        "harder",
        "hardest",
        "difficult",
        "tough",
        "tougher",
        "impossible",
        "simple",
        "fun",
        "nice",
        "pleasant",
        "great",
        "worth",
        "expensive",
        "cheap",
        "safe",
        "dangerous",
        "interesting",
        "convenient",
    ];
    WORDS.contains(&word)
}

/// Nouns that head a phrase of time, which stands beside a subject or an object without being one.
pub(in crate::constituent) fn is_temporal(word: &str) -> bool {
    const STEMS: [&str; 24] = [
        "today",
        "yesterday",
        "tomorrow",
        "tonight",
        "morning",
        "afternoon",
        "evening",
        "night",
        "day",
        "week",
        "weekend",
        "month",
        "year",
        "time",
        "hour",
        "minute",
        "summer",
        "monday",
        "tuesday",
        "wednesday",
        "thursday",
        "friday",
        "saturday",
        "sunday",
    ];
    STEMS.contains(&word.strip_suffix('s').unwrap_or(word))
}

fn inflects(word: &str, stems: &[&str]) -> bool {
    let is_ending = |ending: &str| matches!(ending, "" | "e" | "s" | "es" | "ed" | "en" | "ing");
    stems.iter().any(|stem| {
        let doubled = |rest: &str| {
            rest.strip_prefix(&stem[stem.len() - 1..])
                .is_some_and(|ending| ending.len() > 1 && is_ending(ending))
        };
        word.strip_prefix(stem)
            .is_some_and(|rest| is_ending(rest) || doubled(rest))
    })
}
