//! The paper's three tables, as Markdown.

use std::fmt::Write;
use std::path::Path;

use rolecall_corpus::score::Counts;
use rolecall_corpus::tree::Tree;

use super::corpus::{Corpus, Parsed};
use super::fit::Trainer;
use super::measure::{Given, Measures, measure, measure_trees};
use super::presets::{FeatureSets, Preset};
use super::recipe::{Learner, Recipe};
use super::{Report, read_model};
use crate::Result;
use crate::constituent::model::Model;

/// The columns of Table 1, each with the paper's precision, recall and F1 on WSJ section 23.
const SYSTEMS: [(&str, Preset, Learner, [f64; 3]); 7] = [
    (
        "baseline, LR",
        Preset::Baseline,
        Learner::Logistic,
        [82.69, 83.15, 82.92],
    ),
    (
        "1: BAC, LR",
        Preset::Bac,
        Learner::Logistic,
        [91.83, 84.25, 87.88],
    ),
    (
        "1: BAC, KNN",
        Preset::Bac,
        Learner::Knn,
        [92.42, 84.79, 88.44],
    ),
    (
        "2: and Level I, LR",
        Preset::LevelOne,
        Learner::Logistic,
        [91.54, 84.94, 88.12],
    ),
    (
        "2: and Level I, KNN",
        Preset::LevelOne,
        Learner::Knn,
        [92.10, 85.45, 88.65],
    ),
    (
        "3: and Level II, LR",
        Preset::LevelTwo,
        Learner::Logistic,
        [88.73, 89.06, 88.89],
    ),
    (
        "3: and Level II, KNN",
        Preset::LevelTwo,
        Learner::Knn,
        [89.24, 89.57, 89.41],
    ),
];

/// The five rows of Tables 2 and 3 in the paper.
const PIPELINES: [(&str, [[f64; 3]; 5]); 2] = [
    (
        "Table 2: gold trees",
        [
            [92.16, 89.47, 90.80],
            [73.22, 71.90, 72.55],
            [90.31, 86.42, 88.32],
            [81.16, 78.23, 79.67],
            [89.87, 90.52, 90.20],
        ],
    ),
    (
        "Table 3: automatic trees",
        [
            [82.51, 80.25, 81.36],
            [66.13, 65.04, 65.58],
            [80.88, 77.36, 79.08],
            [72.20, 69.57, 70.86],
            [89.26, 89.93, 89.60],
        ],
    ),
];

struct Table(String);

impl Table {
    fn new(title: &str) -> Self {
        Self(format!(
            "### {title}\n\n| | P | R | F1 | paper's P | R | F1 |\n|---|---|---|---|---|---|---|\n"
        ))
    }

    fn row(&mut self, name: &str, ours: [f64; 3], paper: Option<[f64; 3]>) {
        let cells = |rates: [f64; 3]| rates.map(|rate| format!(" {rate:.2} |")).concat();
        let _ = writeln!(
            self.0,
            "| {name} |{}{}",
            cells(ours),
            paper.map_or(" | | |".to_owned(), cells)
        );
    }
}

fn rates(counts: Counts) -> [f64; 3] {
    [counts.precision(), counts.recall(), counts.f1()]
}

/// Trains the paper's systems on the verbs of the recipe's corpora and scores them on `test`, beside
/// the trained model `shipped`, whose parser gives the automatic trees.
pub fn tables(recipe: &Recipe, shipped: &str, test: &Path, report: Report) -> Result<String> {
    recipe.check()?;
    let (shipped, parser) = read_model(shipped)?;
    let (corpus, test) = (
        Corpus::read(&recipe.train)?,
        Corpus::read(&[test.to_owned()])?.parsed,
    );
    let trees = parser
        .map(|parser| parser.parse_corpus(&parser.open_encoder()?, &test))
        .transpose()?;

    let mut first = Table::new("Table 1: classification of gold arguments");
    let mut verbs = Trainer::new(recipe, &corpus.parsed)?
        .verbs(corpus.lexicon(recipe.frames.as_deref(), report)?)?;
    let (mut identifier, mut pipelines) = (None, Vec::new());
    for (index, (name, features, classifier, paper)) in SYSTEMS.into_iter().enumerate() {
        let recipe = Recipe {
            features,
            classifier,
            nominals: false,
            templates: FeatureSets::default(),
            ..recipe.clone()
        };
        let trainer = Trainer::new(&recipe, &corpus.parsed)?;
        let shared = identifier
            .take()
            .map_or_else(|| trainer.identifier(&verbs), Ok)?;
        let model = Model {
            roles: trainer.roles(&verbs)?,
            verbs,
            identifier: shared,
        };
        first.row(
            name,
            rates(measure(&model, &test, Given::SpansAndClasses).labelled),
            Some(paper),
        );
        if index == 0 || features == Preset::LevelTwo {
            pipelines.push(run_pipeline(&model, &test, trees.as_deref()));
        }
        // The three experiments have one identifier.
        (verbs, identifier) = (
            model.verbs,
            (features != Preset::Baseline).then_some(model.identifier),
        );
        report(&format!("measured {name}"));
    }
    first.row(
        "shipped",
        rates(measure(&shipped, &test, Given::SpansAndClasses).labelled),
        None,
    );
    first.row(
        "shipped, not told which are core",
        rates(measure(&shipped, &test, Given::Spans).labelled),
        None,
    );

    let mut sections = vec![first.0];
    for (index, (ours, (title, paper))) in run_pipeline(&shipped, &test, trees.as_deref())
        .iter()
        .zip(PIPELINES)
        .enumerate()
    {
        let baseline = &pipelines[0][index];
        let mut table = Table::new(title);
        table.row(
            "baseline: argument or not",
            rates(baseline.identification),
            Some(paper[0]),
        );
        table.row(
            "baseline: with roles",
            rates(baseline.labelled),
            Some(paper[1]),
        );
        // The paper gives its whole system with KNN alone.
        for (learner, measures) in ["LR", "KNN"].into_iter().zip(&pipelines[1..]) {
            let (classed, labelled) = (measures[index].three_way, measures[index].labelled);
            let (classed, labelled) = (rates(classed), rates(labelled));
            let kept =
                std::array::from_fn(|at| 100.0 * labelled[at] / classed[at].max(f64::MIN_POSITIVE));
            let rows = [
                ("core, non-core or not", classed),
                ("with roles", labelled),
                ("the second as % of the first", kept),
            ];
            for ((name, ours), paper) in rows.into_iter().zip(&paper[2..]) {
                let name = format!("system 3, {learner}: {name}");
                table.row(&name, ours, (learner == "KNN").then_some(*paper));
            }
        }
        table.row("shipped: argument or not", rates(ours.identification), None);
        table.row(
            "shipped: core, non-core or not",
            rates(ours.three_way),
            None,
        );
        table.row("shipped: with roles", rates(ours.labelled), None);
        sections.push(table.0);
    }
    sections.push(match trees.map(|trees| measure_trees(&test, &trees)) {
        Some((brackets, tags)) => format!(
            "The parser's bracket F1 is {:.2}, and its tags are {:.2}% right.\n",
            brackets.f1(),
            tags.percent()
        ),
        None => "The model has no parser, so there is no Table 3.\n".to_owned(),
    });
    Ok(sections.join("\n"))
}

/// On gold trees, then on automatic ones if there are any.
fn run_pipeline(model: &Model, test: &[Parsed], trees: Option<&[Tree]>) -> Vec<Measures> {
    std::iter::once(Given::GoldTrees)
        .chain(trees.map(Given::Trees))
        .map(|given| measure(model, test, given))
        .collect()
}
