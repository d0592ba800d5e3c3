//! A record's statements, in any format.

use std::fmt;
use std::io::{self, Write};

use super::pretty::{BOLD, CYAN, FAINT, GREEN, Painter, RED, YELLOW};
use crate::statement::rows::{statement_columns, statement_rows};
use crate::statement::{CLUSTERS, each_statement};
use crate::table::{Carried, Survey, Table, TableFormat};
use crate::{Record, Statement, StatementOptions, Status};

#[derive(Clone)]
pub struct StatementWriter {
    options: StatementOptions,
    layout: Layout,
}

/// Without the aliases, which may be many: a run's journal holds this, and their file's digest.
impl fmt::Debug for StatementWriter {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let StatementOptions {
            nouns,
            speaker_field,
            ..
        } = &self.options;
        ("statements", nouns, speaker_field, &self.layout).fmt(formatter)
    }
}

#[derive(Clone, Debug)]
enum Layout {
    Table(Table, Carried),
    /// Each record brings its own columns.
    Jsonl,
    Pretty {
        colour: bool,
    },
}

/// Clusters are about the whole text, and would swell each of its rows.
fn table_with(format: TableFormat, mut carried: Carried) -> (Table, Carried) {
    carried
        .columns
        .retain(|column| !column.name.eq_ignore_ascii_case(CLUSTERS));
    let columns = carried.columns_after(&statement_columns(carried.id.clone()));
    (Table { format, columns }, carried)
}

impl StatementWriter {
    /// A table that ends in the input's `carried` columns.
    pub fn table(options: StatementOptions, format: TableFormat, carried: Carried) -> Self {
        let (table, carried) = table_with(format, carried);
        let layout = Layout::Table(table, carried);
        Self { options, layout }
    }

    pub fn jsonl(options: StatementOptions) -> Self {
        let layout = Layout::Jsonl;
        Self { options, layout }
    }

    pub fn pretty(options: StatementOptions, colour: bool) -> Self {
        let layout = Layout::Pretty { colour };
        Self { options, layout }
    }

    /// The table, if every row has the same columns. It gives the header, and packs Parquet.
    pub fn as_table(&self) -> Option<&Table> {
        match &self.layout {
            Layout::Table(table, _) => Some(table),
            _ => None,
        }
    }

    /// Writes a row at a time, and stops at the first that fails.
    pub fn write(&self, record: &Record, output: &mut dyn Write) -> io::Result<()> {
        match &self.layout {
            Layout::Table(table, carried) => self.write_rows(record, table, carried, output),
            Layout::Jsonl => {
                let mut survey = Survey::default();
                survey.note(record.id_json(), record.meta_json());
                let (table, carried) = table_with(TableFormat::Jsonl, survey.carried().clone());
                self.write_rows(record, &table, &carried, output)
            }
            &Layout::Pretty { colour } => self.write_pretty(record, Painter { colour }, output),
        }
    }

    fn write_rows(
        &self,
        record: &Record,
        table: &Table,
        carried: &Carried,
        output: &mut dyn Write,
    ) -> io::Result<()> {
        let carried = carried.cells(record.meta_json());
        statement_rows(record, &self.options).try_for_each(|row| {
            table.write_row(row.into_iter().chain(carried.iter().cloned()), output)
        })
    }

    fn write_pretty(
        &self,
        record: &Record,
        painter: Painter,
        output: &mut dyn Write,
    ) -> io::Result<()> {
        let id = painter.paint(FAINT, &format!("[{}]", record.id_text()));
        if let Err(problem) = record.document() {
            writeln!(
                output,
                "{id} {}",
                painter.paint(RED, &format!("error: {problem}"))
            )?;
        }
        let mut statements = each_statement(record, &self.options).peekable();
        for (index, sentence) in record.sentences().iter().enumerate() {
            writeln!(output, "{id} {}", painter.paint(BOLD, sentence.text()))?;
            if statements.peek().is_none_or(|it| it.sentence != index) {
                writeln!(output, "  {}", painter.paint(FAINT, "(no statements)"))?;
            }
            while let Some(statement) = statements.next_if(|it| it.sentence == index) {
                write_statement(&statement, painter, output)?;
            }
        }
        writeln!(output)
    }
}

fn write_statement(row: &Statement, painter: Painter, output: &mut dyn Write) -> io::Result<()> {
    let notes = [
        row.negated.then(|| "negated".into()),
        row.modality.map(String::from),
        (row.status != Status::Asserted).then(|| row.status.to_string()),
        row.reported_by
            .as_ref()
            .map(|key| format!("according to {key}")),
    ];
    let notes = Vec::from_iter(notes.into_iter().flatten()).join(", ");
    write!(output, "  {}", painter.paint(GREEN, &row.verb))?;
    if !notes.is_empty() {
        write!(output, "  {}", painter.paint(YELLOW, &format!("({notes})")))?;
    }
    writeln!(output)?;
    for (name, text, key) in [
        ("agent", &row.agent, &row.agent_key),
        ("patient", &row.patient, &row.patient_key),
        ("recipient", &row.recipient, &row.recipient_key),
        ("attribute", &row.attribute, &None),
        ("time", &row.time, &None),
        ("place", &row.place, &None),
        ("manner", &row.manner, &None),
        ("cause", &row.cause, &None),
        ("purpose", &row.purpose, &None),
    ] {
        if let Some(text) = text {
            let key = key.as_ref().filter(|key| **key != text.to_lowercase());
            let key = key.map_or_else(String::new, |key| {
                painter.paint(FAINT, &format!("  [{key}]"))
            });
            let name = painter.paint(CYAN, &format!("{name:9}"));
            writeln!(output, "    {name}  {}{key}", painter.paint("", text))?;
        }
    }
    Ok(())
}
