//! Prints the table of function tags that `rolecall` has built in:
//!
//! ```sh
//! cargo run -p rolecall-corpus --example function_tags -- propbank-frames \
//!     > crates/rolecall/src/senses/function_tags.txt
//! ```

use std::collections::BTreeMap;
use std::path::PathBuf;

use rolecall_corpus::frames::{Inventory, Roleset};

/// The tags of ARG0, ARG1 and so on, with `-` for a role that the roleset lacks.
fn tags(roleset: &Roleset) -> Vec<&str> {
    let tag = |number| {
        let label = format!("ARG{number}");
        let role = roleset.roles.iter().find(|role| role.label == label);
        role.map_or("-", |role| &role.function)
    };
    let mut tags: Vec<&str> = (0..=6).map(tag).collect();
    while tags.pop_if(|tag| *tag == "-").is_some() {}
    tags
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::env::args_os().nth(1).map(PathBuf::from);
    let (inventory, skipped) = Inventory::read_dir(&folder.ok_or("name the frame files' folder")?)?;
    for error in skipped {
        eprintln!("skipped {error}");
    }
    let mut rolesets: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for roleset in inventory.rolesets() {
        let tags = tags(roleset);
        // ARG0 and ARG1 mean the same whatever their tags.
        if tags.len() > 2 {
            let alike = rolesets.entry(tags.join(",")).or_default();
            alike.push(&roleset.id);
        }
    }
    for (tags, rolesets) in rolesets {
        println!("{tags} {}", rolesets.join(" "));
    }
    Ok(())
}
