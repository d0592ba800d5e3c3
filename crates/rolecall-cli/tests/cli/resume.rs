//! Long runs that are killed and continued.

use std::process::Stdio;
use std::time::Duration;

use serde_json::Value;

use crate::folder::Folder;

/// Enough for several gzip members, yet quick, since the sentences repeat. Record 2 is an error.
fn folder() -> Folder {
    let folder = Folder::new();
    let line = |n: usize| {
        format!(
            "{{\"text\": \"Ada gave Bob {} books.\", \"n\": {n}}}\n",
            n % 9
        )
    };
    folder.put(
        "in.jsonl",
        line(0) + "oops\n" + &(1..3000).map(line).collect::<String>(),
    );
    folder
}

fn journal(folder: &Folder, output: &str) -> Option<Value> {
    let bytes = std::fs::read(folder.path(&format!(".{output}.rolecall-run"))).ok()?;
    serde_json::from_slice(&bytes).ok()
}

/// Starts a run that is slow for want of its cache, and kills it when its journal is `ready`.
fn kill(folder: &Folder, output: &str, ready: impl Fn(&Value) -> bool) {
    let line = format!("label in.jsonl -o {output} --resume --threads 1 --no-cache");
    let mut child = folder.command(&line).stderr(Stdio::null()).spawn().unwrap();
    let is_ready = || journal(folder, output).is_some_and(|journal| ready(&journal["checkpoint"]));
    while !is_ready() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(10));
    }
    assert!(is_ready());
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn a_killed_run_ends_with_the_bytes_of_an_unbroken_one() {
    let folder = folder();
    let parquet = cfg!(feature = "parquet").then_some("out.parquet");
    for name in ["out.jsonl.gz", "out.csv"].into_iter().chain(parquet) {
        folder.run(&format!("label in.jsonl -o whole.{name}"), 3);
        kill(&folder, name, |_| true);
        kill(&folder, name, |checkpoint| checkpoint["bytes"] != 0);
        folder.run(&format!("label in.jsonl -o {name} --resume"), 3);
        let (_, message) = folder.run(&format!("label in.jsonl -o {name} --resume"), 3);
        assert!(
            message.contains("nothing to do") && message.contains("3001 records"),
            "{message}"
        );
        let [resumed, whole] =
            [name, &format!("whole.{name}")].map(|name| std::fs::read(folder.path(name)).unwrap());
        assert!(resumed == whole, "{name}");
    }
}

#[test]
fn an_unfinished_output_is_continued_only_by_the_same_run() {
    let folder = folder();
    folder.run("label in.jsonl -o out", 3);
    let (input, whole) = (folder.get("in.jsonl"), folder.get("out"));
    // As if the kill came after the last record, in the middle of writing something more.
    let mut unfinished = journal(&folder, "out").unwrap();
    unfinished["checkpoint"]["complete"] = false.into();
    folder.put(".out.rolecall-run", unfinished.to_string());
    folder.put("out", whole.clone() + "{\"id\":");
    let refused = |options: &str, cause: &str| {
        let (_, message) = folder.run(&format!("label in.jsonl {options}"), 1);
        assert!(
            message.contains(cause) && message.contains("--overwrite"),
            "{message}"
        );
    };
    refused("-o out", "unfinished");
    refused("-o out --resume --predicates verbs", "options have changed");
    refused("-o gold.conll --resume", "no run is known");
    folder.put("in.jsonl", input.replacen("Ada", "Eve", 1));
    refused("-o out --resume", "input has changed");
    folder.put("in.jsonl", input);
    folder.run("label in.jsonl -o out --resume --threads 3", 3);
    assert!(folder.get("out") == whole);
    folder.put("out", whole.replacen("Ada", "Eve", 1));
    refused("-o out --resume", "output has been edited");
    folder.put("out", &whole[..1000]);
    refused("-o out --resume", "no run is known");
    folder.run("label in.jsonl -o out --overwrite", 3);
    assert!(folder.get("out") == whole);
}
