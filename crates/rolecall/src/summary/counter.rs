//! From the rows of any table of statements to counts.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Entry, Example, Key, Name, Summary, SummaryOptions, cells, clipped};
use crate::read::ReadOptions;
use crate::read::table::header::columns_called;
use crate::read::table::read_table;
use crate::statement::as_key;
use crate::table::{self, Cell};
use crate::{Error, Result, Status};

/// The columns that a summary looks at, besides that of `by`. It needs the first four.
#[rustfmt::skip]
pub const SUMMARY_COLUMNS: [&str; 9] = [
    "verb", "agent_key", "patient_key", "negated", "recipient_key", "status", "confidence", "id",
    "text",
];

const MAX_EXAMPLE_CHARS: usize = 400;

pub struct Counter {
    summary: Summary,
    about: Option<String>,
    /// Where [`SUMMARY_COLUMNS`] are in the current table.
    positions: [Option<usize>; SUMMARY_COLUMNS.len()],
    by: Option<usize>,
    names: FxHashMap<Arc<str>, Name>,
    entries: FxHashMap<Key, usize>,
    groups: FxHashMap<Name, u64>,
    /// A sentence's rows follow each other, and share one copy of it.
    last_example: Option<Arc<Example>>,
}

impl Counter {
    pub fn new(options: SummaryOptions) -> Result<Self> {
        if !(0.0..=1.0).contains(&options.min_confidence) {
            let given = options.min_confidence;
            return Err(Error::Options(format!(
                "the least confidence must be from 0 to 1, not {given}"
            )));
        }
        let mut counter = Self {
            about: options.about.as_deref().map(as_key),
            summary: Summary {
                options,
                ..Summary::default()
            },
            positions: Default::default(),
            by: None,
            names: FxHashMap::default(),
            entries: FxHashMap::default(),
            groups: FxHashMap::default(),
            last_example: None,
        };
        // The first name is `NO_NAME`.
        counter.name("");
        Ok(counter)
    }

    /// Counts a CSV, TSV, JSON, Parquet or xlsx file; `-` is standard input.
    pub fn read(&mut self, path: &Path, options: &ReadOptions) -> Result<()> {
        let mut rows = read_table(path, &SUMMARY_COLUMNS[..3], options)?;
        let names = Vec::from_iter(rows.columns().iter().map(|column| column.name.clone()));
        let placed = |place: String| {
            move |error| match error {
                Error::Options(cause) => Error::Options(format!("{place}: {cause}")),
                other => Error::Input(format!("{place}: {other}")),
            }
        };
        // A text without statements leaves a JSON file empty.
        if names.is_empty() {
            return Ok(());
        }
        self.columns(&names)
            .map_err(placed(path.display().to_string()))?;
        rows.select(&Vec::from_iter(
            self.positions.iter().chain([&self.by]).flatten().copied(),
        ));
        for row in rows {
            let row = row?;
            let place = || format!("{}, line {}", path.display(), row.line);
            self.add(&row.cells)
                .map_err(|error| placed(place())(error))?;
        }
        Ok(())
    }

    /// Starts a table that has these columns.
    pub fn columns(&mut self, names: &[String]) -> Result<()> {
        let position = |wanted: &str| columns_called(names, wanted).first().copied();
        let found = format!(
            "the columns are {}",
            table::listing(names.iter().map(String::as_str))
        );
        if let Some(name) = SUMMARY_COLUMNS[..4]
            .iter()
            .find(|name| position(name).is_none())
        {
            return Err(Error::Input(format!(
                "this is no table of statements, for it has no column {name:?}; {found}. \
                 `rolecall statements` makes one"
            )));
        }
        let options = &self.summary.options;
        let needed = [
            options.by.as_deref(),
            (!options.status.is_empty()).then_some("status"),
            (options.min_confidence > 0.0).then_some("confidence"),
        ];
        if let Some(name) = needed
            .into_iter()
            .flatten()
            .find(|name| position(name).is_none())
        {
            return Err(Error::Options(format!(
                "no column is called {name:?}; {found}"
            )));
        }
        self.by = options.by.as_deref().and_then(position);
        self.positions = SUMMARY_COLUMNS.map(position);
        Ok(())
    }

    /// Counts a row of the current table.
    pub fn add(&mut self, row: &[Cell]) -> Result<()> {
        let cell =
            |position: Option<usize>| position.and_then(|at| row.get(at)).unwrap_or(&Cell::Null);
        let [
            verb,
            agent,
            patient,
            negated,
            recipient,
            status,
            confidence,
            id,
            text,
        ] = self.positions.map(cell).map(cells::present);
        if verb.is_empty() {
            self.summary.unreadable += u64::from(!row.iter().all(Cell::is_empty));
            return Ok(());
        }
        let (negated, status) = (cells::negated(negated)?, cells::status(status)?);
        let (confidence, options) = (cells::confidence(confidence)?, &self.summary.options);
        if confidence < options.min_confidence
            || !(options.status.is_empty() || options.status.contains(&status))
        {
            self.summary.left_out += 1;
            return Ok(());
        }
        let group = self.name(cells::group(cell(self.by).text().trim()));
        *self.groups.entry(group).or_default() += 1;
        let is_about = |about: &String| {
            [agent, patient, recipient]
                .iter()
                .any(|it| it.text().trim().to_lowercase() == *about)
        };
        if !self.about.as_ref().is_none_or(is_about) {
            self.summary.left_out += 1;
            return Ok(());
        }
        let [agent, verb, patient] =
            [agent, verb, patient].map(|cell| self.name(cell.text().trim()));
        let key = Key {
            agent,
            verb,
            patient,
            negated,
            group,
        };
        let index = self.count(key, status);
        if !text.is_empty() {
            // What the writer asserts shows a statement best, however sure the others are.
            let merit = confidence as f32 + f32::from(status == Status::Asserted);
            self.offer_example(index, merit, &id.text(), &text.text());
        }
        Ok(())
    }

    /// Returns the index of its entry.
    fn count(&mut self, key: Key, status: Status) -> usize {
        let entries = &mut self.summary.entries;
        let index = *self.entries.entry(key).or_insert_with(|| {
            entries.push(Entry {
                key,
                count: 0,
                asserted: 0,
                examples: [None, None],
            });
            entries.len() - 1
        });
        entries[index].count += 1;
        entries[index].asserted += u64::from(status == Status::Asserted);
        self.summary.statuses[status as usize] += 1;
        index
    }

    fn offer_example(&mut self, entry: usize, merit: f32, id: &str, text: &str) {
        let examples = &mut self.summary.entries[entry].examples;
        let is_beaten = |held: &Option<(f32, _)>| held.as_ref().is_none_or(|it| it.0 < merit);
        let Some(place) = examples.iter().position(is_beaten) else {
            return;
        };
        let text = clipped(text, MAX_EXAMPLE_CHARS);
        if examples
            .iter()
            .flatten()
            .any(|(_, held)| *held.text == *text)
        {
            return;
        }
        self.last_example
            .take_if(|last| (&*last.id, &*last.text) != (id, &*text));
        let example = self.last_example.get_or_insert_with(|| {
            Arc::new(Example {
                id: id.into(),
                text: text.into(),
            })
        });
        examples[place..].rotate_right(1);
        examples[place] = Some((merit, example.clone()));
    }

    fn name(&mut self, text: &str) -> Name {
        self.names.get(text).copied().unwrap_or_else(|| {
            let (text, name) = (Arc::<str>::from(text), self.summary.names.len() as Name);
            self.summary.names.push(text.clone());
            self.names.insert(text, name);
            name
        })
    }

    pub fn finish(mut self) -> Summary {
        self.summary.groups = self.groups.into_iter().collect();
        self.summary
    }
}
