//! `--to html`.

use rolecall::Record;
use rolecall::internal::{html_fragment, write_html};
use serde_json::json;

use super::outputs::{PARTICLES, annotated};
use super::{SENTENCE, frame_files, label};

fn html_record(record: &Record) -> String {
    let mut html = Vec::new();
    write_html(record, false, &mut html).unwrap();
    String::from_utf8(html).unwrap()
}

fn html(input: impl ToString) -> String {
    label(&["--to", "html"], &input.to_string()).0
}

#[test]
fn html_draws_a_corpus_sentences_own_tree() {
    let html = html_record(&annotated(PARTICLES));
    assert_eq!(html.matches("rc-tree").count(), 3);
    assert!(html.contains(">NP <tspan>ARG1</tspan></text>"), "{html}");
    assert!(html.contains("<span class=\"rc-span rc-v\"><bdi>gave up</bdi>"));
}

#[test]
fn a_notebook_gets_the_same_markup_from_json_and_none_from_other_json() {
    let folder = frame_files();
    let labeler = rolecall::Labeler::builder().frames(folder.path());
    let texts = ["Zoë 👋 gave <b> a book. She gave up."];
    let records = (labeler.build().unwrap()).label_batch(texts, &Default::default());
    let record = &records.unwrap()[0];
    let mut json = serde_json::to_value(record).unwrap();
    let fragment = html_fragment(&json.to_string()).unwrap();
    assert!(fragment.starts_with("<style>") && fragment.ends_with(&html_record(record)));

    json["sentences"][0]["frames"][0]["predicate"]["token"] = 99.into();
    assert_eq!(html_fragment(&json.to_string()), None);
    json["text"] = "short".into();
    assert_eq!(html_fragment(&json.to_string()), None);
    let error = html_fragment(r#"{"error": "<no>"}"#).unwrap();
    assert!(error.contains("Error: &lt;no&gt;"));
}

#[test]
fn html_grows_with_a_long_sentence_rather_than_with_its_square() {
    let size = |clauses| {
        let input = json!({"sentence": "Ada gave Bob a book, ".repeat(clauses)});
        html(input).len()
    };
    assert!(size(400) < 5 * size(100));
}

#[test]
fn a_long_input_has_no_trees_says_so_once_and_is_under_forty_times_its_size() {
    let prose = "After the storm the mayor, who had promised to rebuild the town, gave each family \
        a new roof. Prices rose. Nobody thought that the decision would be popular. ";
    let whole = json!({"text": prose.repeat(100)});
    let paragraphs = json!(vec![json!({"text": prose}); 100]);
    for input in [whole, paragraphs] {
        let html = html(input);
        assert!(html.len() < 40 * 100 * prose.len(), "{}", html.len());
        assert_eq!(html.matches("Trees are left out").count(), 1);
        assert!(!html.contains("<svg"));
    }
    let short = html(json!({"text": prose}));
    assert!(short.contains("<svg") && !short.contains("left out"));
}

#[test]
fn a_warning_stands_at_each_sentence_that_it_concerns() {
    let other = "Это не английский текст.";
    let prose = json!({"text": ([SENTENCE, other, SENTENCE, other].join("\n\n"))});
    let long = json!({"tokens": vec!["go"; 300], "predicates": [0]});
    let html = html(json!([prose, long]));
    let parts = Vec::from_iter(html.split("<article"));
    let with = |note| Vec::from_iter((0..parts.len()).filter(|&at| parts[at].contains(note)));
    assert_eq!(with("not in Latin letters"), [2, 4]);
    assert_eq!(with("too long to label whole"), [5]);
    assert_eq!(with("this sentence is over 120 words"), [5]);
}
