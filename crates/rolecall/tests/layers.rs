//! The library reads in one direction. docs/development.md has the same table.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

const ENGINE_NEEDS: &str = "text vector file engine senses store encoder read";

/// Bottom to top: each module, and those that it may use besides `error`.
const LAYERS: [(&str, &str); 18] = [
    ("error", ""),
    ("text", ""),
    ("vector", ""),
    ("file", ""),
    ("table", ""),
    ("engine", ""),
    ("senses", "text"),
    ("store", "file"),
    ("encoder", "text store"),
    ("record", "text table engine senses"),
    ("statement", "text table senses record"),
    ("input", "text table engine record"),
    ("read", "text file table record statement input"),
    ("write", "file table engine record statement input"),
    ("summary", "table statement read write"),
    ("lexical", ENGINE_NEEDS),
    ("constituent", ENGINE_NEEDS),
    (
        "labeler",
        "text vector file engine senses store encoder record statement input read write lexical constituent",
    ),
];

fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|name| !name.is_empty())
}

/// The first name of each path that follows `prefix`, looking into `{…}`.
fn roots<'a>(code: &'a str, prefix: &str) -> Vec<&'a str> {
    let mut found = Vec::new();
    for (at, _) in code.match_indices(prefix) {
        let rest = &code[at + prefix.len()..];
        found.extend(names(rest).next());
        let mut depth = 0;
        for (at, c) in rest.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (depth, c) {
                (..=0, _) => break,
                (1, ',') if !rest[at + 1..].trim_start().starts_with('}') => {
                    found.extend(names(&rest[at..]).next());
                }
                _ => {}
            }
        }
    }
    found
}

/// Without comments and tests, which may look at the whole crate.
fn code_of(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap().replace('\r', "");
    let code = text.split("\nmod tests {").next().unwrap().lines();
    Vec::from_iter(code.filter(|line| !line.trim_start().starts_with("//"))).join("\n")
}

fn sources(path: PathBuf, into: &mut Vec<PathBuf>) {
    if path.file_stem().is_some_and(|stem| stem == "tests") {
        return;
    }
    if path.is_dir() {
        for entry in fs::read_dir(path).unwrap() {
            sources(entry.unwrap().path(), into);
        }
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        into.push(path);
    }
}

#[test]
fn the_scan_sees_into_nested_imports() {
    let code = "use crate::{a::{B, C}, D,\n}; crate::e::f(g, h)";
    assert_eq!(roots(code, "crate::"), ["a", "D", "e"]);
}

#[test]
fn the_table_has_no_cycle() {
    for (index, (module, needs)) in LAYERS.iter().enumerate() {
        for need in names(needs) {
            let below = LAYERS[..index].iter().any(|(name, _)| *name == need);
            assert!(below, "{module} is below {need}");
        }
    }
}

#[test]
fn a_module_uses_only_what_its_row_names() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = code_of(&root.join("lib.rs"));
    let mut homes = BTreeMap::new();
    for export in lib.split("pub use ").skip(1) {
        let mut names = names(export.split(';').next().unwrap());
        let home = names.next().unwrap();
        homes.extend(names.map(|name| (name, home)));
    }
    let mut files = Vec::new();
    sources(root.clone(), &mut files);
    assert!(files.len() > 100);

    let mut faults = Vec::new();
    for file in &files {
        let relative = file.strip_prefix(&root).unwrap().with_extension("");
        let module = relative.iter().next().unwrap().to_str().unwrap();
        if ["lib", "internal"].contains(&module) {
            continue;
        }
        let row = LAYERS.iter().find(|(name, _)| *name == module);
        let (_, needs) = row.unwrap_or_else(|| panic!("{module} has no row"));
        let depth = relative.iter().filter(|part| *part != "mod").count();
        let code = code_of(file);
        let mut used = roots(&code, "crate::");
        used.extend(roots(&code, &"super::".repeat(depth)));
        for name in used {
            let home = homes.get(name).copied().unwrap_or(name);
            let is_free = [module, "error", "rolecall_corpus"].contains(&home);
            if !is_free && !names(needs).any(|need| need == home) {
                faults.push(format!("{} uses {home}", relative.display()));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
