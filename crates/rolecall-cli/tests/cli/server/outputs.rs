//! `label --frames` and `--to allennlp`.

use rolecall::Predicates;
use rolecall::internal::{allennlp, from_corpus, srl_string};
use rolecall_corpus::conll;
use serde_json::{Value, json};

use super::{SENTENCE, frame_files, label};

pub fn annotated(columns: &str) -> rolecall::Record {
    let sentence = conll::Reader::new(columns.as_bytes()).next().unwrap();
    from_corpus(&sentence.unwrap(), 1)
}

pub const PARTICLES: &str = "\
a 0 0 She PRP (TOP(S(NP*) - - (ARG0*) (ARG0*) *
a 0 1 gave VBD (VP(VP* give give_up.08 (V* * *
a 0 2 up RP *) - - *) * *
a 0 3 and CC * - - * * *
a 0 4 called VBD (VP* call call_off.08 * (V*) *
a 0 5 the DT (NP* - - * (ARG1* *
a 0 6 fight NN *) fight fight.01 * *) (V*)
a 0 7 off RP *)))) - - * (C-V*) *
";

#[test]
fn frames_describe_every_output_that_has_room() {
    let folder = frame_files();
    let frames = folder.path().to_str().unwrap();
    let input = json!({"text": "Ada gave Bob a book yesterday."}).to_string();
    let output = |to| label(&["--frames", frames, "--to", to], &input);
    let (record, messages) = output("jsonl");
    assert!(messages.contains("warning: skipped") && messages.contains("torn.xml"));
    let record: Value = serde_json::from_str(&record).unwrap();
    let frame = &record["sentences"][0]["frames"][0];
    assert_eq!(frame["predicate"]["description"], "hand <over>");
    for argument in frame["arguments"].as_array().unwrap() {
        let expected = match argument["role"].as_str().unwrap() {
            "ARG0" => json!("one who hands"),
            "ARG1" => json!("=handed"),
            "ARGM-TMP" => json!("time"),
            _ => Value::Null,
        };
        assert_eq!(argument["description"], expected);
    }
    let (csv, _) = output("csv");
    assert!(csv.contains(",error,roleset_description,role_description\n"));
    assert!(csv.contains(",hand <over>,one who hands\n") && csv.contains(",'=handed\n"));
    assert!(output("pretty").0.contains("Ada  “one who hands”"));
    assert!(output("html").0.contains("<i>hand &lt;over&gt;</i>"));
    assert!(!label(&["--to", "csv"], &input).0.contains("description"));
}

#[test]
fn a_folder_without_frame_files_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    for path in [folder.path(), &folder.path().join("absent")] {
        let path = path.to_str().unwrap();
        let (output, message) = label(&["--frames", path], "{}");
        assert!(output.is_empty() && message.contains(path), "{message}");
    }
}

#[test]
fn allennlps_tags_mark_particles_and_leave_nouns_out() {
    let record = annotated(PARTICLES);
    let shape = |kinds| serde_json::to_value(allennlp(&record, kinds)).unwrap();
    let expected = json!([
        {"verb": "gave", "description": "[ARG0: She] [V: gave up] and called the fight off",
         "tags": ["B-ARG0", "B-V", "I-V", "O", "O", "O", "O", "O"]},
        {"verb": "called",
         "description": "[ARG0: She] gave up and [V: called] [ARG1: the fight] [C-V: off]",
         "tags": ["B-ARG0", "O", "O", "O", "B-V", "B-ARG1", "I-ARG1", "B-C-V"]},
    ]);
    assert_eq!(shape(Predicates::Verbs)["verbs"], expected);
    assert_eq!(shape(Predicates::All)["verbs"][2]["verb"], "fight");
    assert_eq!(srl_string(&["a", "b"], &["I-ARG1", "O"]), "[a] b");
}

#[test]
fn allennlp_has_a_line_for_each_record_and_one_list_of_words() {
    let twice = json!({"text": format!("{SENTENCE} {SENTENCE}")});
    let huge = json!({"text": format!("{SENTENCE} ").repeat(1500)});
    let input = format!("{twice}\n{{}}\n{huge}\n{{\"text\": \"\"}}");
    let (output, messages) = label(&["--to", "allennlp"], &input);
    let lines = output.lines().map(|l| serde_json::from_str(l).unwrap());
    let lines: Vec<Value> = lines.collect();
    assert_eq!(lines[0]["words"].as_array().unwrap().len(), 12);
    assert_eq!(lines[0]["verbs"][1]["tags"][7], "B-V");
    assert_eq!(lines[1]["code"], "missing_text");
    assert_eq!(lines[2]["code"], "record_too_large");
    assert!(messages.contains("line 3: AllenNLP's shape"), "{messages}");
    assert_eq!(lines[3], json!({"verbs": [], "words": []}));
}
