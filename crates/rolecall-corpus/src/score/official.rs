//! The rules and the report of CoNLL-2005's `srl-eval.pl`.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use super::matching::judge;
use super::{Accuracy, Counts, Outcome, check_alignment};
use crate::{Error, Frame, Sentence, props};

/// Displays as that script prints.
#[derive(Clone, Debug, Default)]
pub struct Official {
    pub sentences: usize,
    pub perfect: Accuracy,
    pub overall: Counts,
    /// Includes `V`.
    pub roles: BTreeMap<String, Counts>,
    /// The script's lines on standard error, one for each predicate that it could not pair.
    pub warnings: Vec<String>,
}

/// Scores as the script does. It ignores a predicted predicate that the gold lacks, and counts
/// every gold argument as missed, and none as excess, where the two lemmas differ.
pub fn official(gold: &[Sentence], predicted: &[Sentence]) -> Result<Official, Error> {
    check_alignment(gold, predicted)?;
    let mut report = Official::default();
    for (gold, predicted) in gold.iter().zip(predicted) {
        let [gold, predicted]: [HashMap<usize, &Frame>; 2] = [gold, predicted].map(|sentence| {
            sentence
                .frames
                .iter()
                .map(|frame| (frame.predicate, frame))
                .collect()
        });
        // The script stops at the last gold predicate, so it does not warn of later ones.
        for position in 0..gold.keys().max().map_or(0, |last| last + 1) {
            report.add(
                position,
                gold.get(&position).copied(),
                predicted.get(&position).copied(),
            );
        }
        report.sentences += 1;
    }
    Ok(report)
}

impl Official {
    fn add(&mut self, position: usize, gold: Option<&Frame>, predicted: Option<&Frame>) {
        let at = format!("at position {position}");
        let warning = match (gold.map(props::lemma), predicted.map(props::lemma)) {
            (None, Some(verb)) => Some(format!(
                "verb {verb} {at} : found predicted prop without its gold reference! Skipping prop!"
            )),
            (Some(verb), None) => Some(format!(
                "verb {verb} {at} : missing predicted prop! Counting all arguments as missed!"
            )),
            (Some(verb), Some(other)) if verb != other => Some(format!(
                "props do not match : expecting {verb} {at}, found {other} {at}! \
                 Counting all gold arguments as missed!"
            )),
            _ => None,
        };
        let predicted = predicted.filter(|_| warning.is_none());
        let sentence = self.sentences;
        self.warnings
            .extend(warning.map(|text| format!("WARNING : sentence {sentence} : {text}")));
        let Some(gold) = gold else { return };
        let mut perfect = true;
        for (outcome, argument) in judge(&gold.spans, predicted.map_or(&[], |frame| &frame.spans)) {
            self.roles
                .entry(argument.role.into())
                .or_default()
                .add(outcome);
            if argument.role != "V" {
                self.overall.add(outcome);
                perfect &= outcome == Outcome::Correct;
            }
        }
        self.perfect.add(perfect);
    }
}

impl fmt::Display for Official {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rule = "-".repeat(60);
        writeln!(f, "Number of Sentences    :      {:6}", self.sentences)?;
        writeln!(f, "Number of Propositions :      {:6}", self.perfect.total)?;
        writeln!(
            f,
            "Percentage of perfect props : {:6.2}\n",
            self.perfect.percent()
        )?;
        writeln!(
            f,
            "              corr.  excess  missed    prec.    rec.      F1\n{rule}"
        )?;
        write_row(f, "Overall", &self.overall)?;
        writeln!(f, "----------")?;
        for (role, counts) in self.roles.iter().filter(|(role, _)| *role != "V") {
            write_row(f, role, counts)?;
        }
        writeln!(f, "{rule}")?;
        if let Some(counts) = self.roles.get("V") {
            write_row(f, "V", counts)?;
        }
        writeln!(f, "{rule}")
    }
}

fn write_row(f: &mut fmt::Formatter<'_>, name: &str, counts: &Counts) -> fmt::Result {
    let Counts {
        correct,
        excess,
        missed,
    } = counts;
    let (precision, recall, f1) = (counts.precision(), counts.recall(), counts.f1());
    writeln!(
        f,
        "{name:>10}   {correct:6}  {excess:6}  {missed:6}   {precision:6.2}  {recall:6.2}  {f1:6.2}"
    )
}
