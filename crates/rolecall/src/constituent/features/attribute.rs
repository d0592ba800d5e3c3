//! What can be observed of a predicate and a candidate. Stored models name these attributes, so
//! neither a name nor its meaning may change.

macro_rules! attributes {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(in crate::constituent) enum Attribute { $($(#[$doc])* $variant,)* }

        impl Attribute {
            pub const ALL: &[(Self, &str)] = &[$((Self::$variant, $name),)*];
        }
    };
}

attributes! {
    /// The same for everything.
    Bias = "bias",

    // Level II (Figure 1).
    Phrase = "phrase",
    Path = "path",
    Voice = "voice",
    Position = "position",
    HeadTag = "head_tag",
    First = "first",
    FirstTag = "first_tag",
    Last = "last",
    LastTag = "last_tag",
    /// The verb's lemma.
    Predicate = "predicate",
    ParentHead = "parent_head",
    ParentTag = "parent_tag",
    RightPhrase = "right_phrase",
    RightHead = "right_head",
    RightTag = "right_tag",
    LeftPhrase = "left_phrase",
    LeftHead = "left_head",
    LeftTag = "left_tag",

    // Of a core argument among the others.
    Bac = "bac",
    LevelOne = "level_one",
    /// The BAC feature without its lemma.
    Configuration = "configuration",
    /// The site once all core arguments are known.
    Slot = "slot",

    // Of the predicate.
    Form = "form",
    VerbTag = "verb_tag",
    /// The categories of the predicate's parent and sisters.
    Subcategorization = "subcategorization",
    /// The types of the phrases after the predicate.
    Complements = "complements",
    Auxiliary = "auxiliary",
    Particle = "particle",
    Previous = "previous",
    Next = "next",
    Subject = "subject",
    Object = "object",
    Preposition = "preposition",
    /// The rules that found the subject and the gap.
    Construction = "construction",
    Roleset = "roleset",
    /// How the roleset fits the words: its word class, number, and distance from its particle.
    Fit = "fit",
    /// The roleset's numbered roles with their functions, from the frame files.
    Inventory = "inventory",
    Role0 = "role0",
    Role1 = "role1",
    Role2 = "role2",
    Role3 = "role3",
    VerbClass = "verb_class",

    // Of the candidate.
    Head = "head",
    Content = "content",
    ContentTag = "content_tag",
    ContentEnding = "content_ending",
    /// A coarse class of the content head.
    ContentClass = "content_class",
    Second = "second",
    /// The phrase type with the preposition, complementiser or verb form that marks it.
    Marker = "marker",
    Expansion = "expansion",
    /// The path with chains of VPs collapsed.
    ShortPath = "short_path",
    /// The category of the lowest node above both.
    Junction = "junction",
    /// The nearest content head above the predicate, on the way to the junction.
    Governor = "governor",
    /// How many clauses and noun phrases lie below the junction.
    Depth = "depth",
    Distance = "distance",
    Width = "width",
    /// The candidate's sisters, with it and the predicate's side marked.
    Frame = "frame",
    Site = "site",
    Rules = "rules",
    WordBefore = "word_before",
    WordAfter = "word_after",
    /// The role that the roleset's examples give to a phrase that begins like this one.
    ExampleRole = "example_role",
}

pub(super) fn hash(text: &str) -> u64 {
    // FNV-1a, which no library update can change.
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// A value for some of the attributes.
#[derive(Clone)]
pub(in crate::constituent) struct Values {
    /// 0 where there is no value.
    hashes: [u64; Attribute::ALL.len()],
    /// Empty unless they are wanted for an explanation.
    texts: Vec<String>,
}

impl Values {
    pub fn new(keep_texts: bool) -> Self {
        let texts = vec![String::new(); if keep_texts { Attribute::ALL.len() } else { 0 }];
        let mut values = Self {
            hashes: [0; _],
            texts,
        };
        values.set(Attribute::Bias, "");
        values
    }

    pub fn set(&mut self, attribute: Attribute, text: &str) {
        self.hashes[attribute as usize] = hash(text) | 1;
        if let Some(kept) = self.texts.get_mut(attribute as usize) {
            text.clone_into(kept);
        }
    }

    pub(super) fn hash(&self, attribute: Attribute) -> Option<u64> {
        Some(self.hashes[attribute as usize]).filter(|&hash| hash != 0)
    }

    pub fn text(&self, attribute: Attribute) -> &str {
        self.texts
            .get(attribute as usize)
            .map_or("", String::as_str)
    }
}
