//! Scores as a table, as JSON and as an HTML page, for `eval` and `score`.

mod html;
mod text;

use std::path::{Path, PathBuf};

use rolecall_corpus::Sentence;
use rolecall_corpus::conllu::{self, Headed};
pub use rolecall_corpus::score::Prediction;
use rolecall_corpus::score::{
    self, Accuracy, Breakdown, Calibration, Counts, Interval, PairedTest, Scores,
};
use serde::Serialize;

use crate::error::{Error, Result};

#[derive(clap::Args)]
pub struct ReportArgs {
    /// Give the scores as JSON
    #[arg(long)]
    pub json: bool,
    /// Also write a page with the kinds of error, examples and plots
    #[arg(long, value_name = "FILE.html")]
    pub report: Option<PathBuf>,
    /// Compare arguments' head words with a Universal Propositions file
    #[arg(long, value_name = "FILE.conllu")]
    pub heads: Option<PathBuf>,
    /// Seed of the bootstrap interval and the significance test
    #[arg(long, default_value_t = 0, value_name = "N")]
    pub seed: u64,
}

/// Everything that is measured of one prediction.
#[derive(Serialize)]
struct Evaluation<'a> {
    name: &'a str,
    #[serde(flatten)]
    scores: Scores,
    f1_interval: Interval,
    #[serde(flatten)]
    breakdown: Breakdown,
    #[serde(skip_serializing_if = "Option::is_none")]
    calibration: Option<Calibration>,
    #[serde(skip_serializing_if = "Option::is_none")]
    heads: Option<Accuracy>,
    /// For every prediction but the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    against_first: Option<PairedTest>,
    #[serde(skip)]
    sentences: &'a [Sentence],
    #[serde(skip)]
    by_sentence: Vec<Counts>,
}

impl ReportArgs {
    /// Scores the predictions, writes the page if one is wanted, and returns the table or JSON.
    pub fn evaluate(
        &self,
        gold_path: &Path,
        gold: &[Sentence],
        predictions: &[Prediction],
    ) -> Result<String> {
        let reference = self.heads.as_deref().map(read_heads).transpose()?;
        let mut evaluations: Vec<Evaluation> = Vec::new();
        for prediction in predictions {
            let Prediction {
                name, sentences, ..
            } = prediction;
            let scores = score::score(gold, sentences).map_err(misaligned(gold_path, name))?;
            let by_sentence = score::counts_by_sentence(gold, sentences);
            let against = |first: &Evaluation| {
                score::paired_test(&first.by_sentence, &by_sentence, self.seed)
            };
            evaluations.push(Evaluation {
                name,
                scores,
                f1_interval: score::f1_interval(&by_sentence, self.seed),
                breakdown: score::breakdown(gold, sentences),
                calibration: score::calibration(gold, prediction),
                heads: reference
                    .as_ref()
                    .map(|heads| score::head_agreement(gold, prediction, heads)),
                against_first: evaluations.first().map(against),
                sentences,
                by_sentence,
            });
        }
        if let Some(path) = &self.report {
            let page = html::Page {
                gold_name: &gold_path.to_string_lossy(),
                gold,
                evaluations: &evaluations,
            };
            crate::outputs::save(Some(path), page.to_string().as_bytes())?;
        }
        let json = match &evaluations[..] {
            _ if !self.json => return Ok(text::Tables(&evaluations).to_string()),
            [one] => serde_json::to_string_pretty(one),
            several => serde_json::to_string_pretty(several),
        };
        Ok(json.map_err(Error::failed)? + "\n")
    }
}

/// For `map_err`: says which two files do not line up.
pub fn misaligned<'a>(
    gold: &'a Path,
    predicted: &'a str,
) -> impl Fn(rolecall_corpus::Error) -> Error + 'a {
    move |error| Error::Failed(format!("{} and {predicted}: {error}", gold.display()))
}

fn read_heads(path: &Path) -> Result<Vec<Headed>> {
    let read =
        || conllu::read_headed(rolecall_corpus::open(path)?).collect::<std::result::Result<_, _>>();
    read().map_err(|error| Error::failed(error.in_file(path)))
}

/// A p-value with as many digits as the resampling supports.
fn p_value(test: &PairedTest) -> String {
    if test.p_value < 0.001 {
        "p < 0.001".into()
    } else {
        format!("p = {:.3}", test.p_value)
    }
}
