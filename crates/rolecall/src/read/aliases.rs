//! A table that maps keys to the user's own.

use std::collections::BTreeMap;
use std::path::Path;

use super::table::read_table;
use super::{ReadOptions, refusal};
use crate::statement::as_key;
use crate::{Error, Result};

/// A first row made of these is a header. Any other is the first alias.
#[rustfmt::skip]
const HEADINGS: &[&str] = &[
    "a", "actor", "alias", "aliases", "b", "canonical", "category", "entity", "from", "group", "key",
    "keys", "label", "name", "new", "old", "original", "replacement", "source", "target", "term",
    "to", "value", "variant", "word",
];

/// No key has an article, though people type one.
fn without_article(text: &str) -> String {
    let key = as_key(text);
    match key.split_once(' ') {
        Some(("the" | "a" | "an", rest)) => rest.into(),
        _ => key,
    }
}

/// Reads the columns `key` and `alias`, or a table of two columns with or without a header. A key
/// whose alias is empty keeps its name.
pub fn read_aliases(path: &Path) -> Result<BTreeMap<String, String>> {
    let rows = read_table(path, &[], &ReadOptions::default())?;
    let first = Vec::from_iter(rows.columns().iter().map(|column| column.name.clone()));
    let used = Vec::from_iter((0..first.len()).filter(|&column| !first[column].is_empty()));
    let called = |name| {
        used.iter()
            .copied()
            .find(|&column| as_key(&first[column]) == name)
    };
    let named = called("key").zip(called("alias"));
    let used = named.map_or(used.clone(), |(key, alias)| vec![key, alias]);
    let [key, alias] = used[..] else {
        let cause = format!(
            "aliases need two columns, a key and your name for it; {}",
            rows.listing()
        );
        return if used.is_empty() {
            Ok(BTreeMap::new())
        } else {
            Err(refusal(path, cause))
        };
    };
    let mut aliases = BTreeMap::new();
    if !used
        .iter()
        .all(|&column| HEADINGS.contains(&&*as_key(&first[column])))
    {
        aliases.insert(without_article(&first[key]), first[alias].clone());
    }
    for row in rows {
        let row = row?;
        let (key, alias) = (
            without_article(&row.cells[key].text()),
            row.cells[alias].text(),
        );
        let alias = alias.trim();
        if !alias.is_empty()
            && let Some(earlier) = aliases.insert(key.clone(), alias.into())
            && earlier != alias
        {
            let (path, line) = (path.display(), row.line);
            return Err(Error::Input(format!(
                "{path}, line {line}: {key:?} has two aliases, {earlier:?} and {alias:?}; keep one"
            )));
        }
    }
    Ok(aliases)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<(String, String)>> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("aliases.csv");
        std::fs::write(&path, text).unwrap();
        read_aliases(&path).map(Vec::from_iter)
    }

    #[test]
    fn aliases_are_read_as_people_type_them() {
        let expected =
            [("u.s.", "USA"), ("united states", "USA")].map(|(a, b)| (a.into(), b.into()));
        for text in [
            "u.s.,USA\nunited states,USA\n",
            "key,alias\nU.S.,USA\nUnited  States,USA\nu.s.,USA\nfrance,\n",
            "My actors\n\nFrom;To\r\n\r\nu.s. ; USA\r\nunited states;USA",
            "Alias,Key,note\nUSA,the U.S.,x\nUSA,The United States,\n",
            "u.s.\tUSA\t\nunited states\tUSA\t\n",
        ] {
            assert_eq!(read(text).unwrap(), expected, "{text:?}");
        }
        assert_eq!(read("").unwrap(), []);
    }

    #[test]
    fn a_table_that_maps_nothing_clearly_is_refused() {
        for (text, cause) in [
            ("america\nbritain\n", "two columns"),
            (
                "from,to,note\nus,USA,x\n",
                r#"the columns are "from", "to", "note""#,
            ),
            ("us,USA\nUS,America\n", r#"line 2: "us" has two aliases"#),
        ] {
            let message = read(text).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
