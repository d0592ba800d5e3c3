//! The attributes of a candidate argument.

use rolecall_corpus::tree::NodeId;

use super::{ABSENT, Attribute as A, MAX_LISTED, Predicate, Values};
use crate::constituent::normalize::{Configuration, is_temporal, phrase_type};
use crate::constituent::syntax::Syntax;

/// The predicate's attributes together with those of a node that does not cover it.
pub(in crate::constituent) fn describe_candidate(predicate: &Predicate, node: NodeId) -> Values {
    let (syntax, mut values) = (predicate.syntax, predicate.values.clone());
    let mut text = String::with_capacity(64);
    describe_words(syntax, node, &mut values);
    describe_neighbours(syntax, node, &mut values);
    describe_shape(predicate, node, &mut values, &mut text);
    describe_route(predicate, node, &mut values, &mut text);

    let placement = predicate.clause.place(syntax, node);
    values.set(A::Site, placement.site.name());
    text.clear();
    text.extend(
        placement
            .rules
            .names()
            .chain(placement.antecedent.map(|_| "pronoun"))
            .flat_map(|rule| [rule, ","]),
    );
    values.set(A::Rules, text.trim_end_matches(','));
    values.set(
        A::ExampleRole,
        predicate
            .profile
            .example_role(syntax.first_word(node))
            .unwrap_or(ABSENT),
    );
    values
}

/// Adds the BAC and Level-I features of a core argument.
pub(in crate::constituent) fn describe_slot(
    predicate: &Predicate,
    configuration: &Configuration,
    node: NodeId,
    values: &mut Values,
) {
    let base = configuration.base(Some(node));
    values.set(A::Bac, &[predicate.lemma, ":", &base].concat());
    values.set(A::Configuration, &base);
    if configuration.has_unrealized() {
        values.set(
            A::LevelOne,
            &[predicate.lemma, ":", &configuration.level_one(node)].concat(),
        );
    }
    values.set(
        A::Slot,
        configuration
            .placement(node)
            .map_or(ABSENT, |placement| placement.site.name()),
    );
}

fn describe_words(syntax: &Syntax, node: NodeId, values: &mut Values) {
    let (start, end, content) = (
        syntax.tree[node].start,
        syntax.tree[node].end,
        syntax.content_head(node),
    );
    for (word, text, tag) in [
        (start, A::First, A::FirstTag),
        (end - 1, A::Last, A::LastTag),
        (syntax.head(node), A::Head, A::HeadTag),
        (content, A::Content, A::ContentTag),
        (
            syntax.head(syntax.parent(node)),
            A::ParentHead,
            A::ParentTag,
        ),
    ] {
        values.set(text, &syntax.words[word]);
        values.set(tag, syntax.tag(word));
    }
    let word = |index: Option<usize>| {
        index
            .and_then(|index| syntax.words.get(index))
            .map_or(ABSENT, String::as_str)
    };
    values.set(
        A::Second,
        word(Some(start + 1).filter(|&second| second < end)),
    );
    values.set(A::WordBefore, word(start.checked_sub(1)));
    values.set(A::WordAfter, word(Some(end)));
    let head = &syntax.words[content];
    values.set(
        A::ContentEnding,
        &head[head.floor_char_boundary(head.len().saturating_sub(3))..],
    );
    values.set(A::ContentClass, word_class(head, syntax.tag(content)));
    values.set(A::Width, magnitude(end - start));
}

fn word_class<'a>(word: &str, tag: &'a str) -> &'a str {
    const MONTHS: [&str; 12] = [
        "january",
        "february",
        "march",
        "april",
        "may",
        "june",
        "july",
        "august",
        "september",
        "october",
        "november",
        "december",
    ];
    match word {
        _ if is_temporal(word) || tag == "NNP" && MONTHS.contains(&word) => "time",
        _ if tag == "CD"
            && (word.contains([':', '/'])
                || word.len() == 4 && (word.starts_with("19") || word.starts_with("20"))) =>
        {
            "time"
        }
        "i" | "me" | "we" | "us" | "you" | "he" | "him" | "she" | "her" | "they" | "who"
        | "people" | "someone" | "anyone" | "everyone" => "person",
        "it" | "this" | "that" | "which" | "what" | "something" | "anything" | "everything"
        | "nothing" => "thing",
        _ if tag.starts_with("NNP") => "name",
        _ => tag.get(..2).unwrap_or(tag),
    }
}

fn describe_neighbours(syntax: &Syntax, node: NodeId, values: &mut Values) {
    for (sister, [phrase, head, tag]) in [
        (
            syntax.sisters_before(node).last(),
            [A::LeftPhrase, A::LeftHead, A::LeftTag],
        ),
        (
            syntax.sisters_after(node).first(),
            [A::RightPhrase, A::RightHead, A::RightTag],
        ),
    ] {
        values.set(
            phrase,
            sister.map_or(ABSENT, |&sister| syntax.category(sister)),
        );
        values.set(
            head,
            sister.map_or(ABSENT, |&sister| syntax.head_word(sister)),
        );
        values.set(
            tag,
            sister.map_or(ABSENT, |&sister| syntax.tag(syntax.head(sister))),
        );
    }
}

fn describe_shape(predicate: &Predicate, node: NodeId, values: &mut Values, text: &mut String) {
    let syntax = predicate.syntax;
    let category = syntax.category(node);
    values.set(A::Phrase, category);
    let head = syntax.head(node);
    text.clear();
    match category {
        "SBAR"
            if matches!(
                syntax.tag(syntax.tree[node].start),
                "IN" | "WRB" | "WP" | "WDT" | "RB"
            ) =>
        {
            text.extend(["SBAR-", syntax.first_word(node)])
        }
        "S" | "VP" => text.extend([category, "-", syntax.tag(head)]),
        _ => text.push_str(&phrase_type(syntax, node)),
    }
    values.set(A::Marker, text);

    text.clear();
    text.extend([category, ">"]);
    text.extend(
        syntax
            .children(node)
            .iter()
            .take(MAX_LISTED)
            .flat_map(|&child| [syntax.category(child), "_"]),
    );
    values.set(A::Expansion, text.trim_end_matches('_'));

    text.clear();
    let (before, after) = (syntax.sisters_before(node), syntax.sisters_after(node));
    let near = before[before.len().saturating_sub(MAX_LISTED / 2)..]
        .iter()
        .chain([&node])
        .chain(after.iter().take(MAX_LISTED / 2));
    for &sister in near {
        match syntax.category(sister) {
            category if sister == node => text.extend(["[", category, "]_"]),
            _ if syntax.covers(sister, predicate.clause.predicate) => text.push_str("V_"),
            "ADVP" | "RB" | "." | "``" | "''" => {}
            category => text.extend([category, "_"]),
        }
    }
    values.set(A::Frame, text.trim_end_matches('_'));
}

/// Paths lead up from the candidate and down to the predicate: `NP^S!VP!VBD`.
fn describe_route(predicate: &Predicate, node: NodeId, values: &mut Values, text: &mut String) {
    let (syntax, word, verb) = (
        predicate.syntax,
        predicate.clause.predicate,
        predicate.clause.verb,
    );
    text.clear();
    text.push_str(syntax.category(node));
    let mut junction = node;
    for (_, parent) in syntax
        .climb(node)
        .take_while(|&(below, _)| !syntax.covers(below, word))
    {
        text.extend(["^", syntax.category(parent)]);
        junction = parent;
    }
    let rise = text.len();
    let below: Vec<NodeId> = syntax
        .climb(verb)
        .map(|(_, parent)| parent)
        .take_while(|&parent| parent != junction)
        .collect();
    text.extend(
        below
            .iter()
            .rev()
            .chain([&verb])
            .flat_map(|&node| ["!", syntax.category(node)]),
    );
    values.set(A::Path, text);

    text.truncate(rise);
    let mut above = syntax.category(junction);
    for category in below.iter().rev().map(|&node| syntax.category(node)) {
        if category != "VP" || above != "VP" {
            text.extend(["!", category]);
        }
        above = category;
    }
    values.set(A::ShortPath, text);
    values.set(A::Junction, syntax.category(junction));

    let governor = below
        .iter()
        .chain([&junction])
        .map(|&node| syntax.content_head(node))
        .find(|&head| head != word);
    values.set(
        A::Governor,
        governor.map_or(ABSENT, |head| &syntax.words[head]),
    );
    let barriers = below
        .iter()
        .filter(|&&node| matches!(syntax.category(node), "S" | "SBAR" | "NP" | "SQ" | "SINV"));
    values.set(A::Depth, magnitude(barriers.count()));
    let (start, end) = (syntax.tree[node].start, syntax.tree[node].end);
    values.set(A::Position, if start < word { "before" } else { "after" });
    values.set(
        A::Distance,
        magnitude(if start < word {
            word.saturating_sub(end)
        } else {
            start.saturating_sub(word + 1)
        }),
    );
}

fn magnitude(count: usize) -> &'static str {
    match count {
        0..4 => ["0", "1", "2", "3"][count],
        4..7 => "4-6",
        7..13 => "7-12",
        _ => "13+",
    }
}
