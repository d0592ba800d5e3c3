//! Compares a model's statements with those that the same rules make of a corpus's own frames.
//!
//!     cargo run --release --example statement_agreement -- data/ewt/test.conll [MODEL]

use std::collections::HashSet;
use std::error::Error;
use std::path::Path;

use rolecall::internal::{from_corpus, read_corpus};
use rolecall::{Input, Labeler, Options, Record, Statement, StatementOptions, Status};

/// What a column says of a statement, if it says anything.
type Column = fn(&Statement) -> Option<String>;

/// A clause has no key, and goes by its words.
const COLUMNS: [(&str, Column); 5] = [
    ("agent", |row| row.agent_key.clone().or(row.agent.clone())),
    ("patient", |row| {
        row.patient_key.clone().or(row.patient.clone())
    }),
    ("negated", |row| row.negated.then(String::new)),
    ("verb", |row| Some(row.verb.clone())),
    ("status", |row| {
        (row.status != Status::Asserted).then(|| row.status.to_string())
    }),
];

/// Each value with its sentence and the start of its verb.
fn values(records: &[Record], column: Column) -> HashSet<(usize, usize, String)> {
    let mut values = HashSet::new();
    for (sentence, record) in records.iter().enumerate() {
        for row in record.statements(&StatementOptions::default()) {
            values.extend(column(&row).map(|value| (sentence, row.start, value)));
        }
    }
    values
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = std::env::args().skip(1);
    let corpus = args
        .next()
        .ok_or("usage: statement_agreement CORPUS [MODEL]")?;
    let sentences = read_corpus(Path::new(&corpus))?;
    let labeler = Labeler::builder().model(args.next().unwrap_or("embedded".into()));
    let gold = Vec::from_iter(sentences.iter().map(|sentence| from_corpus(sentence, 0)));
    let inputs = sentences
        .into_iter()
        .map(|it| Input::from_corpus(it, false));
    let predicted = labeler.build()?.label_batch(inputs, &Options::default())?;
    println!("column    gold  precision  recall    F1");
    for (name, column) in COLUMNS {
        let (gold, predicted) = (values(&gold, column), values(&predicted, column));
        let right = 100.0 * gold.intersection(&predicted).count() as f64;
        let (wanted, found) = (gold.len() as f64, predicted.len() as f64);
        let (precision, recall, f1) = (
            right / found,
            right / wanted,
            2.0 * right / (wanted + found),
        );
        println!("{name:<8} {wanted:>5} {precision:>10.1} {recall:>7.1} {f1:>5.1}");
    }
    Ok(())
}
