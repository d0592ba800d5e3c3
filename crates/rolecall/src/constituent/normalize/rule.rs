//! The constructions that take an argument from its base position.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rule {
    Passive,
    ReducedRelative,
    RelativeClause,
    WhQuestion,
    /// Also a quotation before or around its verb.
    Topicalization,
    Raising,
    Control,
    /// Also existential *there*.
    Inversion,
    Extraposition,
    Coordination,
    ToughMovement,
}

impl Rule {
    pub const ALL: [(Self, &str); 11] = [
        (Self::Passive, "passive"),
        (Self::ReducedRelative, "reduced-relative"),
        (Self::RelativeClause, "relative-clause"),
        (Self::WhQuestion, "wh-question"),
        (Self::Topicalization, "topicalization"),
        (Self::Raising, "raising"),
        (Self::Control, "control"),
        (Self::Inversion, "inversion"),
        (Self::Extraposition, "extraposition"),
        (Self::Coordination, "coordination"),
        (Self::ToughMovement, "tough-movement"),
    ];
}

/// A set of rules, since several can move one argument: *the door that seems to be locked*.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rules(u16);

impl Rules {
    pub fn with(self, rule: Rule) -> Self {
        Self(self.0 | 1 << rule as u16)
    }

    pub fn with_if(self, applies: bool, rule: Rule) -> Self {
        if applies { self.with(rule) } else { self }
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn has(self, rule: Rule) -> bool {
        self.with(rule) == self
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        Rule::ALL
            .into_iter()
            .filter(move |&(rule, _)| self.has(rule))
            .map(|(_, name)| name)
    }
}
