//! The report: one page with no scripts and no outside resources.

mod confusions;
mod frames;
mod kinds;
mod plots;
mod sentences;
mod tables;

use std::fmt::{self, Display, Formatter};

use rolecall::internal::Escaped;
use rolecall_corpus::Sentence;
use rolecall_corpus::score::{Breakdown, Bucket, MistakeKind};

use super::Evaluation;
use plots::{Plot, Point};

/// The series colours in `report.css`, after which they repeat.
const COLOURS: usize = 6;

pub(super) struct Page<'a> {
    pub gold_name: &'a str,
    pub gold: &'a [Sentence],
    pub evaluations: &'a [Evaluation<'a>],
}

impl Display for Page<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (name, count) = (Escaped(self.gold_name), self.gold.len());
        writeln!(
            f,
            "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n\
             <meta name=viewport content=\"width=device-width, initial-scale=1\">\n\
             <title>Errors on {name}</title>\n<style>\n{}</style>\n\
             <h1>Errors on {name}</h1>\n<p class=note>{count} sentences. An argument is right if \
             its predicate, role and words all are.</p>",
            include_str!("report.css"),
        )?;
        tables::summary(f, self.evaluations)?;
        writeln!(
            f,
            "<h2>Kinds of error</h2>\n<p class=note>The commonest first; each links to examples.</p>"
        )?;
        self.for_each_model(f, kinds::ranking)?;
        writeln!(f, "<h2>Width, distance and confidence</h2>")?;
        self.legend(f)?;
        writeln!(f, "<div class=plots>")?;
        self.f1_plot(f, "F1 by argument width", "words in the argument", |b| {
            &b.by_width
        })?;
        let distance = "words between predicate and argument";
        self.f1_plot(f, "F1 by distance from the predicate", distance, |b| {
            &b.by_distance
        })?;
        self.reliability(f)?;
        writeln!(f, "</div>\n<h2>F1 by role</h2>")?;
        self.legend(f)?;
        tables::roles(f, self.evaluations)?;
        writeln!(
            f,
            "<h2>Role confusions</h2>\n<p class=note>Rows are gold roles, and columns the role \
             predicted for the same words.</p>"
        )?;
        self.for_each_model(f, |f, _, evaluation| {
            confusions::table(f, &evaluation.breakdown)
        })?;
        writeln!(
            f,
            "<h2>Examples</h2>\n<p class=note>The commonest roles for each kind of error, with \
             their counts, in short sentences.</p>"
        )?;
        self.for_each_model(f, |f, model, evaluation| {
            kinds::examples(f, model, self.gold, evaluation)
        })?;
        write!(
            f,
            "<h2>Worst sentences</h2>\n<p class=note>Those with the most errors, and their frames \
             that have any. The colours are <mark class=correct>right</mark>"
        )?;
        for (class, name) in MistakeKind::ALL.map(frames::style) {
            write!(f, ", <mark class={class}>{name}</mark>")?;
        }
        writeln!(f, ".</p>")?;
        self.for_each_model(f, |f, _, evaluation| {
            sentences::worst(f, self.gold, evaluation)
        })?;
        writeln!(f, "</html>")
    }
}

impl Page<'_> {
    fn legend(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.evaluations.len() > 1 {
            write!(f, "<p class=legend>")?;
            for (index, evaluation) in self.evaluations.iter().enumerate() {
                write!(f, "<span>{}</span> ", Named(index, evaluation.name))?;
            }
            writeln!(f, "</p>")?;
        }
        Ok(())
    }

    /// With several models each part folds away under its model's name.
    fn for_each_model(
        &self,
        f: &mut Formatter<'_>,
        part: impl Fn(&mut Formatter<'_>, usize, &Evaluation) -> fmt::Result,
    ) -> fmt::Result {
        if let [only] = self.evaluations {
            return part(f, 0, only);
        }
        for (index, evaluation) in self.evaluations.iter().enumerate() {
            writeln!(
                f,
                "<details open><summary>{}</summary>",
                Named(index, evaluation.name)
            )?;
            part(f, index, evaluation)?;
            writeln!(f, "</details>")?;
        }
        Ok(())
    }

    fn f1_plot(
        &self,
        f: &mut Formatter<'_>,
        title: &str,
        x_title: &str,
        buckets: fn(&Breakdown) -> &[Bucket],
    ) -> fmt::Result {
        let Some(first) = self.evaluations.first() else {
            return Ok(());
        };
        let gold = buckets(&first.breakdown);
        let x = |index: usize| (index as f64 + 0.5) / gold.len() as f64;
        let tick = |(index, bucket): (usize, &Bucket)| {
            let range = match (bucket.least, bucket.most) {
                (least, None) => format!("{least}+"),
                (least, Some(most)) if least == most => format!("{least}"),
                (least, Some(most)) => format!("{least}–{most}"),
            };
            (x(index), range, format!("n={}", bucket.counts.gold()))
        };
        let point = |(index, Bucket { counts, .. }): (usize, &Bucket)| {
            let (y, precision, recall) = (counts.f1(), counts.precision(), counts.recall());
            let tip = format!("F1 {y:.1}, precision {precision:.1}, recall {recall:.1}");
            (counts.gold() + counts.predicted() > 0).then_some(Point {
                x: x(index),
                y,
                radius: 3.5,
                tip,
            })
        };
        let line = |evaluation: &Evaluation| {
            buckets(&evaluation.breakdown)
                .iter()
                .enumerate()
                .filter_map(point)
                .collect()
        };
        Plot {
            title,
            x_title,
            y_title: "F1",
            x_ticks: gold.iter().enumerate().map(tick).collect(),
            series: self.evaluations.iter().map(line).collect(),
            diagonal: false,
        }
        .fmt(f)
    }

    fn reliability(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self
            .evaluations
            .iter()
            .all(|evaluation| evaluation.calibration.is_none())
        {
            return writeln!(
                f,
                "<figure><figcaption>Reliability</figcaption><p class=note>These predictions have \
                 no confidences. Use <code>eval</code>, or score output in <code>jsonl</code>.</p></figure>"
            );
        }
        let line = |evaluation: &Evaluation| {
            let bins = evaluation
                .calibration
                .iter()
                .flat_map(|calibration| &calibration.bins);
            let total: usize = bins.clone().map(|bin| bin.spans).sum();
            bins.map(|bin| {
                let (x, y) = (bin.confidence, 100.0 * bin.accuracy);
                let tip = format!("{} spans, mean confidence {x:.2}, {y:.1}% right", bin.spans);
                Point {
                    x,
                    y,
                    radius: 2.0 + 6.0 * (bin.spans as f64 / total as f64).sqrt(),
                    tip,
                }
            })
            .collect()
        };
        let ticks = (0..=5).map(|step| f64::from(step) / 5.0);
        Plot {
            title: "Reliability",
            x_title: "confidence (larger dots hold more arguments)",
            y_title: "% right",
            x_ticks: ticks
                .map(|x| (x, format!("{x:.1}"), String::new()))
                .collect(),
            series: self.evaluations.iter().map(line).collect(),
            diagonal: true,
        }
        .fmt(f)
    }
}

/// A model's name after a swatch of its colour.
struct Named<'a>(usize, &'a str);

impl Display for Named<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "<i class=\"swatch s{}\"></i>{}",
            self.0 % COLOURS,
            Escaped(self.1)
        )
    }
}
