//! The ways in which a text can present an event.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

/// How a text presents an event. Whether it is negated is another matter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// The writer says so.
    #[default]
    Asserted,
    /// Someone is said to say or believe so.
    Reported,
    /// It is a condition: *if the river floods*.
    Conditional,
    /// It is wanted, planned, tried or promised.
    Intended,
    /// It is asked about.
    Question,
    /// It is an order or a proposal: *close the door*, *let's go*.
    Command,
}

impl Status {
    /// Every status.
    pub const ALL: [Self; 6] = [
        Self::Asserted,
        Self::Reported,
        Self::Conditional,
        Self::Intended,
        Self::Question,
        Self::Command,
    ];

    /// Its name in a table.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Asserted => "asserted",
            Self::Reported => "reported",
            Self::Conditional => "conditional",
            Self::Intended => "intended",
            Self::Question => "question",
            Self::Command => "command",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

impl FromStr for Status {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let is_named = |status: &Self| status.as_str().eq_ignore_ascii_case(name.trim());
        Self::ALL.into_iter().find(is_named).ok_or_else(|| {
            let names = Self::ALL.map(Self::as_str).join(", ");
            Error::Options(format!("{name:?} is no status; those are {names}"))
        })
    }
}
