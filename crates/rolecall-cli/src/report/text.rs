//! Scores for a terminal.

use std::fmt::{self, Formatter};

use rolecall_corpus::score::{Accuracy, Counts, Interval};

use super::{Evaluation, p_value};

pub(super) struct Tables<'a>(pub &'a [Evaluation<'a>]);

impl fmt::Display for Tables<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, evaluation) in self.0.iter().enumerate() {
            if index > 0 {
                writeln!(f)?;
            }
            write_table(f, evaluation)?;
            write_summary(f, evaluation)?;
        }
        for evaluation in self.0 {
            if let Some(test) = &evaluation.against_first {
                let Interval { low, high } = test.interval;
                writeln!(
                    f,
                    "\n{} against {}: {:+.2} F1 (95% interval {low:+.2} to {high:+.2}), {}",
                    evaluation.name,
                    self.0[0].name,
                    test.f1_difference,
                    p_value(test),
                )?;
            }
        }
        Ok(())
    }
}

fn write_table(f: &mut Formatter<'_>, evaluation: &Evaluation) -> fmt::Result {
    let scores = &evaluation.scores;
    let width = scores
        .roles
        .keys()
        .map(|role| role.chars().count())
        .fold(12, usize::max)
        .min(40);
    let row = |f: &mut Formatter<'_>, name: &str, counts: &Counts| {
        let Counts {
            correct,
            excess,
            missed,
        } = counts;
        let (precision, recall, f1) = (counts.precision(), counts.recall(), counts.f1());
        writeln!(
            f,
            "{name:width$} {precision:9.2} {recall:7.2} {f1:7.2} {correct:8} {excess:7} {missed:7}"
        )
    };
    writeln!(f, "{}: {} sentences\n", evaluation.name, scores.sentences)?;
    writeln!(
        f,
        "{:width$} precision  recall      F1  correct  excess  missed",
        ""
    )?;
    for (role, counts) in &scores.roles {
        row(f, role, counts)?;
    }
    writeln!(f)?;
    row(f, "overall", &scores.overall)?;
    let kinds = [
        ("  verbs", &scores.verbs),
        ("  nouns", &scores.nouns),
        ("  adjectives", &scores.adjectives),
    ];
    if scores.verbs != scores.overall {
        for (name, counts) in kinds {
            row(f, name, counts)?;
        }
    }
    row(f, "predicates", &scores.predicates)
}

fn write_summary(f: &mut Formatter<'_>, evaluation: &Evaluation) -> fmt::Result {
    let scores = &evaluation.scores;
    let share = |accuracy: &Accuracy| format!("{:.2}% of {}", accuracy.percent(), accuracy.total);
    let Interval { low, high } = evaluation.f1_interval;
    writeln!(
        f,
        "\nF1                 {:.2} (95% interval {low:.2} to {high:.2})",
        scores.overall.f1()
    )?;
    writeln!(f, "perfect frames     {}", share(&scores.perfect_frames))?;
    if scores.rolesets.total > 0 {
        writeln!(f, "roleset accuracy   {}", share(&scores.rolesets))?;
    }
    if let Some(calibration) = &evaluation.calibration {
        writeln!(f, "calibration error  {:.3}", calibration.expected_error)?;
    }
    match &evaluation.heads {
        Some(heads) if heads.total > 0 => writeln!(f, "head agreement     {}", share(heads)),
        Some(_) => writeln!(
            f,
            "head agreement     unknown: no correct span has a head on both sides"
        ),
        None => Ok(()),
    }
}
