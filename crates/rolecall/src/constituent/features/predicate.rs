//! The attributes of a predicate.

use rolecall_corpus::tree::NodeId;

use super::{ABSENT, Attribute as A, MAX_LISTED, Values};
use crate::constituent::lexicon::Profile;
use crate::constituent::normalize::{Clause, auxiliary, phrase_type};
use crate::constituent::syntax::Syntax;
use crate::senses::lemma;

/// A predicate with its roleset, ready to meet its candidates.
pub(in crate::constituent) struct Predicate<'a> {
    pub syntax: &'a Syntax<'a>,
    pub clause: &'a Clause,
    pub lemma: &'a str,
    pub profile: Profile<'a>,
    pub values: Values,
}

impl<'a> Predicate<'a> {
    /// `values` come from [`describe_verb`].
    pub fn new(
        syntax: &'a Syntax<'a>,
        clause: &'a Clause,
        roleset: &'a str,
        profile: Profile<'a>,
        mut values: Values,
    ) -> Self {
        describe_roleset(roleset, &profile, &mut values);
        Self {
            syntax,
            clause,
            lemma: verb_of(roleset),
            profile,
            values,
        }
    }
}

/// `give` for `give_up.07`.
fn verb_of(roleset: &str) -> &str {
    lemma(roleset).split('_').next().unwrap_or_default()
}

/// What is known of a predicate before its roleset is.
pub(in crate::constituent) fn describe_verb(
    syntax: &Syntax,
    clause: &Clause,
    keep_texts: bool,
) -> Values {
    let mut values = Values::new(keep_texts);
    let (verb, word) = (clause.verb, clause.predicate);
    let after = syntax.sisters_after(verb);
    let head = |node: Option<NodeId>| node.map_or(ABSENT, |node| syntax.head_word(node));
    let content =
        |node: Option<NodeId>| node.map_or(ABSENT, |node| &syntax.words[syntax.content_head(node)]);
    values.set(A::Voice, if clause.passive { "passive" } else { "active" });
    values.set(A::Form, &syntax.words[word]);
    values.set(A::VerbTag, syntax.tag(word));
    values.set(A::Auxiliary, head(auxiliary(syntax, verb)));
    values.set(A::Particle, head(syntax.find(after, &["PRT"])));
    values.set(
        A::Previous,
        word.checked_sub(1)
            .map_or(ABSENT, |word| &syntax.words[word]),
    );
    values.set(
        A::Next,
        syntax.words.get(word + 1).map_or(ABSENT, String::as_str),
    );
    values.set(
        A::Subject,
        content(clause.subject.map(|subject| subject.node)),
    );
    let object = syntax
        .find(after, &["NP", "ADJP"])
        .or(clause.gap.map(|gap| gap.node));
    values.set(
        A::Object,
        content(
            object.or(clause
                .subject
                .filter(|_| clause.passive)
                .map(|subject| subject.node)),
        ),
    );
    values.set(A::Preposition, head(syntax.find(after, &["PP"])));

    let mut text = format!("{}>", syntax.category(syntax.parent(verb)));
    let near = syntax
        .sisters_before(verb)
        .last()
        .into_iter()
        .chain([&verb])
        .chain(after.iter().take(MAX_LISTED));
    text.extend(near.flat_map(|&node| {
        [
            if node == verb {
                "V"
            } else {
                syntax.category(node)
            },
            "_",
        ]
    }));
    values.set(A::Subcategorization, text.trim_end_matches('_'));

    text.clear();
    let is_complement = |node: &&NodeId| {
        matches!(
            syntax.category(**node),
            "NP" | "PP" | "S" | "SBAR" | "ADJP" | "VP" | "PRT"
        )
    };
    for &node in after.iter().filter(is_complement).take(2) {
        text.extend([&phrase_type(syntax, node), "_"]);
    }
    values.set(A::Complements, text.trim_end_matches('_'));

    text.clear();
    for (name, filler) in [("subject:", clause.subject), ("gap:", clause.gap)] {
        if let Some(filler) = filler {
            text.push_str(name);
            text.extend(filler.rules.names().flat_map(|rule| [rule, ","]));
        }
    }
    values.set(A::Construction, text.trim_end_matches(','));
    values
}

pub(in crate::constituent) fn describe_roleset(
    roleset: &str,
    profile: &Profile,
    values: &mut Values,
) {
    values.set(A::Predicate, verb_of(roleset));
    values.set(A::Roleset, roleset);
    values.set(A::Inventory, profile.inventory);
    values.set(A::VerbClass, profile.verb_class);
    for (number, attribute) in
        ['0', '1', '2', '3']
            .into_iter()
            .zip([A::Role0, A::Role1, A::Role2, A::Role3])
    {
        values.set(attribute, profile.role(number).unwrap_or(ABSENT));
    }
}
