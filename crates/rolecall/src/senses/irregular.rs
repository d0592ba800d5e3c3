//! The irregular verbs of English, which a corpus has too few forms of to teach.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// A verb a line: its base, its past and its participle, with `/` between variants.
const VERBS: &str = include_str!("irregular.txt");

/// A verb inflects as it does without one of these: *undid*, *overthrown*.
#[rustfmt::skip]
const PREFIXES: [&str; 31] = [
    "a", "back", "be", "brow", "by", "counter", "cross", "down", "en", "for", "fore", "gain",
    "ghost", "ham", "hand", "in", "inter", "mis", "off", "out", "over", "par", "pre", "re", "sight",
    "sub", "type", "un", "under", "up", "with",
];

static BASES: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let mut bases = FxHashMap::default();
    for (base, forms) in VERBS.lines().filter_map(|line| line.split_once(' ')) {
        let forms = forms.split([' ', '/']).filter(|&form| form != base);
        bases.extend(forms.map(|form| (form, base)));
    }
    bases
});

/// The verb of which `form` is an irregular past or participle.
pub(super) fn base(form: &str) -> Option<String> {
    let after = |prefix: &str| {
        let base = BASES.get(form.strip_prefix(prefix)?)?;
        Some(format!("{prefix}{base}"))
    };
    after("").or_else(|| PREFIXES.into_iter().find_map(after))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_leads_to_its_own_verb() {
        for line in VERBS.lines() {
            let columns: Vec<_> = line.split(' ').collect();
            assert_eq!(columns.len(), 3, "{line}");
            for form in line.split([' ', '/']).filter(|&form| form != columns[0]) {
                assert_eq!(base(form).as_deref(), Some(columns[0]));
            }
        }
    }

    #[test]
    fn a_prefix_keeps_the_inflection() {
        assert_eq!(base("undid").as_deref(), Some("undo"));
        assert_eq!(base("underwent").as_deref(), Some("undergo"));
        assert_eq!(base("candid"), None);
    }
}
