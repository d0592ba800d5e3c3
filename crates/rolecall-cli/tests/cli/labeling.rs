//! `label` and `eval` on files, folders and pipes.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::folder::{Folder, records};

fn column(records: &[Value], key: &str) -> Value {
    records.iter().map(|record| record[key].clone()).collect()
}

#[test]
fn a_bad_record_is_reported_in_its_place_and_the_run_goes_on() {
    let folder = Folder::new();
    folder.put(
        "a.jsonl",
        "{\"body\": \"Jo left.\", \"key\": 1.50}\n{oops\n{\"body\": \"\"}\n",
    );
    let (output, messages) = folder.run("label a.jsonl --field body --id-field key --no-tokens", 3);
    assert!(
        output.starts_with("{\"id\":1.50,") && !output.contains("\"tokens\":[{"),
        "{output}"
    );
    assert_eq!(
        column(&records(&output), "code"),
        json!([null, "invalid_json", null])
    );
    assert!(
        messages.contains("a.jsonl, line 2: ")
            && messages.contains("3 records, 0 warnings, 1 error")
    );

    folder.put("a.conll", folder.get("gold.conll").replace("*)\n", "*\n"));
    let (output, messages) = folder.run("label a.conll --to conll", 3);
    assert!(
        output.starts_with("two 0 0 Hello UH") && messages.contains("a.conll, line "),
        "{messages}"
    );
}

#[test]
fn records_of_a_folder_carry_their_place_and_shards_share_them_out() {
    let folder = Folder::new();
    folder.put("in/a.txt", "One.\n\n\nTwo.\n");
    folder.put("in/b/c.pdf", "%PDF-1.4");
    folder.put("in/d.txt", "Three.");
    folder.put("in/.hidden", "No.");
    let all = records(&folder.run("label in", 3).0);
    assert_eq!(
        column(&all, "source"),
        json!(["in/a.txt", "in/a.txt", "in/b/c.pdf", "in/d.txt"])
    );
    assert_eq!(column(&all, "line"), json!([1, 4, null, 1]));
    assert_eq!(all[2]["code"], "unreadable_file");
    assert_eq!(
        column(&records(&folder.run("label in --shard 1/2", 3).0), "id"),
        json!([1, 3])
    );
    for last in ["2/2", "0/2"] {
        let shard = records(&folder.run(&format!("label in --shard {last}"), 0).0);
        assert_eq!(shard, [all[1].clone(), all[3].clone()]);
    }
}

#[test]
fn wrong_usage_and_wrong_files_have_their_own_status_and_touch_no_output() {
    let folder = Folder::new();
    folder.put("a.txt", "Jo left.");
    folder.put("a.pdf", "%PDF-1.4");
    folder.put("out", "precious");
    for (line, status, cause) in [
        ("missing.txt", 1, "missing.txt"),
        ("a.pdf", 1, "PDF"),
        ("a.txt --model a.txt", 1, "a.txt"),
        ("a.txt --shard 3/2", 2, "1/4"),
        ("a.txt --min-confidence 2", 2, "from 0 to 1"),
        ("a.txt --threads 0", 2, "threads"),
        ("a.txt --encoding morse", 2, "morse"),
        ("a.txt --gold-predicates", 2, "corpus file"),
        ("--text Hi --resume", 2, "--resume needs"),
        ("./out", 2, "both the input and the output"),
        (".", 2, "both the input and the output"),
    ] {
        let (_, message) = folder.run(&format!("label {line} -o out"), status);
        assert!(message.contains(cause), "{line}: {message}");
        assert_eq!(folder.get("out"), "precious");
    }
}

#[test]
fn eval_scores_what_label_writes_in_any_format() {
    let folder = Folder::new();
    let direct = folder.json("eval gold.conll --gold-predicates --json");
    assert_eq!(direct["predicates"]["f1"], 100.0);
    for name in [
        "a.conll",
        "a.jsonl.gz",
        "a.conllu",
        "a.conll2012",
        "a.props",
    ] {
        folder.run(&format!("label gold.conll --gold-predicates -o {name}"), 0);
        let scored = folder.json(&format!("score gold.conll {name} --json"));
        assert_eq!(scored["overall"], direct["overall"], "{name}");
    }
    assert!(
        folder
            .get("a.conll")
            .starts_with("one 0 0 The DT (TOP(S(NP* ")
    );
    assert_eq!(
        folder.json("eval a.jsonl.gz --json --gold-predicates")["overall"]["f1"],
        100.0
    );
}

#[test]
fn each_line_of_a_pipe_is_answered_at_once_and_a_closed_pipe_is_a_quiet_end() {
    let folder = Folder::new();
    let mut command = folder.command("label --from lines");
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
    for text in ["Jo left.", "", "Al stayed."] {
        writeln!(input, "{text}").unwrap();
        assert_eq!(records(&output.next().unwrap().unwrap())[0]["text"], text);
    }
    drop(output);
    // Another test's child may hold the pipe for a moment, so write until it is really closed.
    while writeln!(input, "Nobody reads this.").is_ok() {}
    let ended = child.wait_with_output().unwrap();
    assert_eq!(
        (ended.status.code(), &ended.stderr[..]),
        (Some(0), &b""[..])
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_clear_error() {
    let (_, message) = Folder::new().run("label --text Hi -o /dev/full", 1);
    assert!(message.contains("/dev/full: No space left"), "{message}");
}
