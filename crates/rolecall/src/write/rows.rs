//! Records as a table, with a row for each argument.

use std::io::{self, Write};

use crate::table::{Carried, Cell, Column, Kind, Table, TableFormat, listing};
use crate::{Argument, Error, Frame, Particle, Record, Result, Sentence};

/// An argument; or a frame, record or error that has none.
#[derive(Clone, Copy)]
struct Row<'a> {
    record: &'a Record,
    place: Option<Place<'a>>,
    argument: Option<&'a Argument>,
}

/// A frame and its sentence, each with its number from 0.
#[derive(Clone, Copy)]
struct Place<'a> {
    numbers: [usize; 2],
    sentence: &'a Sentence,
    frame: &'a Frame,
}

impl<'a> Row<'a> {
    fn frame(self) -> Option<&'a Frame> {
        Some(self.place?.frame)
    }

    fn head(self) -> Option<&'a str> {
        Some(self.place?.sentence.tokens()[self.argument?.head()].text())
    }

    fn particles(self) -> Option<String> {
        let words = Vec::from_iter(self.frame()?.particles().iter().map(Particle::text));
        (!words.is_empty()).then(|| words.join(" "))
    }

    /// The argument's, or the predicate's in a row without one.
    fn confidence(self) -> Option<f64> {
        let of_frame = self.frame().map(Frame::confidence);
        self.argument.map(Argument::confidence).or(of_frame)
    }
}

/// A column's name and type, and how a row fills it.
type Field = (&'static str, Kind, for<'a> fn(Row<'a>) -> Cell<'a>);

#[rustfmt::skip]
static USUAL: [Field; 14] = [
    ("id", Kind::Empty, |row| Cell::id(row.record.id_json())),
    ("sentence", Kind::Integer, |row| row.place.map(|it| it.numbers[0]).into()),
    ("frame", Kind::Integer, |row| row.place.map(|it| it.numbers[1]).into()),
    ("predicate", Kind::Text, |row| row.frame().map(Frame::text).into()),
    ("predicate_start", Kind::Integer, |row| row.frame().map(|it| it.chars().start).into()),
    ("predicate_end", Kind::Integer, |row| row.frame().map(|it| it.chars().end).into()),
    ("roleset", Kind::Text, |row| row.frame().map(Frame::roleset).into()),
    ("kind", Kind::Text, |row| row.frame().map(|it| it.kind().name()).into()),
    ("role", Kind::Text, |row| row.argument.map(Argument::role).into()),
    ("argument", Kind::Text, |row| row.argument.map(Argument::text).into()),
    ("start", Kind::Integer, |row| row.argument.map(|it| it.chars().start).into()),
    ("end", Kind::Integer, |row| row.argument.map(|it| it.chars().end).into()),
    ("confidence", Kind::Float, |row| row.confidence().into()),
    ("error", Kind::Text, |row| row.record.document().err().map(|it| it.message()).into()),
];

#[rustfmt::skip]
static DESCRIPTIONS: [Field; 2] = [
    ("roleset_description", Kind::Text, |row| row.frame().and_then(Frame::description).into()),
    ("role_description", Kind::Text, |row| row.argument.and_then(Argument::description).into()),
];

#[rustfmt::skip]
static ON_REQUEST: [Field; 5] = [
    ("lemma", Kind::Text, |row| row.frame().map(Frame::lemma).into()),
    ("particles", Kind::Text, |row| row.particles().into()),
    ("head", Kind::Text, |row| row.head().into()),
    ("function", Kind::Text, |row| row.argument.and_then(Argument::function).into()),
    ("text", Kind::Text, |row| row.place.map(|it| it.sentence.text()).into()),
];

/// The names of the columns that every table has, that descriptions add, and that `keep` may name.
pub fn column_names() -> [Vec<&'static str>; 3] {
    [&USUAL[..], &DESCRIPTIONS, &ON_REQUEST].map(|fields| fields.iter().map(|it| it.0).collect())
}

fn fields() -> impl Iterator<Item = &'static Field> {
    USUAL.iter().chain(&DESCRIPTIONS).chain(&ON_REQUEST)
}

#[derive(Clone, Copy, Debug)]
enum Source {
    /// Its position among the [`fields`].
    Own(usize),
    /// Its position among the input's columns.
    Carried(usize),
}

/// The columns of `label`'s table, and a record's rows in them.
#[derive(Debug)]
pub struct ArgumentTable {
    pub table: Table,
    sources: Vec<Source>,
    carried: Carried,
}

impl ArgumentTable {
    /// `keep` names further columns, ours or the input's, or is `all`.
    pub fn new(
        format: TableFormat,
        described: bool,
        keep: &[String],
        mut carried: Carried,
    ) -> Result<Self> {
        let descriptions = USUAL.len()..USUAL.len() + DESCRIPTIONS.len();
        let own = fields()
            .enumerate()
            .filter(|(at, _)| described || !descriptions.contains(at));
        let own =
            own.map(|(at, (name, kind, _))| (Source::Own(at), Column::new(*name, kind.clone())));
        let (mut sources, mut own): (Vec<_>, Vec<_>) = own.unzip();
        own[0].kind = carried.id.clone();
        sources.extend((0..carried.columns.len()).map(Source::Carried));
        let every = carried.columns_after(&own);

        let optional = own.len() - ON_REQUEST.len()..every.len();
        let mut chosen = Vec::from_iter(0..optional.start);
        for name in keep.iter().map(|name| name.trim()) {
            let is_called = |&index: &usize| {
                let as_it_came = match sources[index] {
                    Source::Carried(position) => &carried.columns[position].name,
                    Source::Own(_) => "",
                };
                let names = [&every[index].name, as_it_came];
                name == "all"
                    || names
                        .iter()
                        .any(|it| it.to_lowercase() == name.to_lowercase())
            };
            let called = Vec::from_iter(optional.clone().filter(is_called));
            if called.is_empty() && every.iter().all(|column| column.name != name) {
                let names = listing(every[optional].iter().map(|column| &*column.name));
                let message = format!("there is no column {name:?} to keep; choose from {names}");
                return Err(Error::Options(message));
            }
            let fresh = called.into_iter().filter(|index| !chosen.contains(index));
            chosen.extend(Vec::from_iter(fresh));
        }
        let columns = chosen.iter().map(|&index| every[index].clone()).collect();
        let sources = Vec::from_iter(chosen.iter().map(|&index| sources[index]));
        if sources.iter().all(|it| matches!(it, Source::Own(_))) {
            carried.columns.clear();
        }
        Ok(Self {
            table: Table { format, columns },
            sources,
            carried,
        })
    }

    /// A record's rows, at least one.
    pub fn rows<'a>(&'a self, record: &'a Record) -> impl Iterator<Item = Vec<Cell<'a>>> {
        let carried = self.carried.cells(record.meta_json());
        rows(record).map(move |row| {
            let cell = |source: &Source| match *source {
                Source::Own(position) => fields()
                    .nth(position)
                    .map(|it| it.2(row))
                    .unwrap_or_default(),
                Source::Carried(position) => carried[position].clone(),
            };
            self.sources.iter().map(cell).collect()
        })
    }

    pub fn write(&self, record: &Record, output: &mut dyn Write) -> io::Result<()> {
        let mut rows = self.rows(record);
        rows.try_for_each(|cells| self.table.write_row(cells, output))
    }
}

fn rows(record: &Record) -> impl Iterator<Item = Row<'_>> {
    let row = move |place, argument| Row {
        record,
        place,
        argument,
    };
    let places = (0..)
        .zip(record.sentences())
        .flat_map(|(number, sentence)| {
            (0..)
                .zip(sentence.frames())
                .map(move |(index, frame)| Place {
                    numbers: [number, index],
                    sentence,
                    frame,
                })
        });
    let bare = places.clone().next().is_none().then(|| row(None, None));
    let of_frame = places.flat_map(move |place| {
        let arguments = place.frame.arguments();
        (0..arguments.len().max(1)).map(move |index| row(Some(place), arguments.get(index)))
    });
    of_frame.chain(bare)
}
