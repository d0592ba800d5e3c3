//! Features are conjunctions of attributes, written `path+voice`.

use serde::{Deserialize, Serialize};

use super::attribute::{Attribute, Values, hash};

/// A feature's hash.
pub(in crate::constituent) type Key = u32;

#[derive(Clone, Debug, PartialEq)]
struct Template {
    name: String,
    seed: u64,
    attributes: Vec<Attribute>,
}

impl Template {
    fn parse(name: &str) -> Result<Self, String> {
        let attribute = |part| {
            let known = Attribute::ALL.iter().find(|(_, name)| *name == part);
            known
                .map(|&(attribute, _)| attribute)
                .ok_or_else(|| format!("`{part}` is no attribute; docs/constituent.md lists them"))
        };
        Ok(Self {
            name: name.to_owned(),
            seed: hash(name),
            attributes: name.split('+').map(attribute).collect::<Result<_, _>>()?,
        })
    }

    fn key(&self, values: &Values) -> Option<Key> {
        let mut state = self.seed;
        for &attribute in &self.attributes {
            state = (state.rotate_left(29) ^ values.hash(attribute)?)
                .wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
        Some((state >> 32) as Key)
    }
}

/// Written as their names, parted by white space.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Templates(Vec<Template>);

impl Templates {
    /// Appends a key for each template whose attributes all have a value.
    pub(in crate::constituent) fn keys(&self, values: &Values, keys: &mut Vec<Key>) {
        keys.extend(self.0.iter().filter_map(|template| template.key(values)));
    }

    /// The key of the template that is one attribute alone, if there is one.
    pub(in crate::constituent) fn key_of(
        &self,
        attribute: Attribute,
        values: &Values,
    ) -> Option<Key> {
        self.0
            .iter()
            .find(|template| template.attributes == [attribute])?
            .key(values)
    }

    /// All keys, each with its feature spelled out: `phrase=NP voice=passive`.
    pub(in crate::constituent) fn spell(&self, values: &Values) -> Vec<(Key, String)> {
        let spell = |template: &Template| {
            let parts =
                template
                    .name
                    .split('+')
                    .zip(&template.attributes)
                    .map(|(name, &attribute)| match attribute {
                        Attribute::Bias => name.to_owned(),
                        _ => format!("{name}={}", values.text(attribute)),
                    });
            Some((template.key(values)?, Vec::from_iter(parts).join(" ")))
        };
        self.0.iter().filter_map(spell).collect()
    }
}

impl TryFrom<String> for Templates {
    type Error = String;

    fn try_from(names: String) -> Result<Self, String> {
        names
            .split_whitespace()
            .map(Template::parse)
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

impl From<Templates> for String {
    fn from(templates: Templates) -> Self {
        Vec::from_iter(templates.0.into_iter().map(|template| template.name)).join(" ")
    }
}
