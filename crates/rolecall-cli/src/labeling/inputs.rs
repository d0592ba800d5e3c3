//! The inputs of all sources, one after another, numbered over them all.

use std::collections::VecDeque;
use std::sync::Arc;

use rolecall::Input;
use rolecall::internal::{self, Carried, Column, ColumnKind, Opened, ReadOptions, Survey};

use super::args::Shard;
use super::files::Source;
use super::opener::{Intake, Opener};
use crate::error::Result;

/// How far to look into a stream for its columns, and into a file for a record that can be read.
const RECORDS_AHEAD: usize = 1_000;
const TEXT_AHEAD: usize = 4 << 20;

pub struct Inputs {
    opener: Opener,
    rest: std::vec::IntoIter<Source>,
    current: Opened,
    /// Taken from `current` before the run began.
    ahead: VecDeque<rolecall::Result<Input>>,
    /// Whether the name of an input's file is among its columns.
    has_source_column: bool,
    shard: Shard,
    position: u64,
    intake: Arc<Intake>,
    /// From the first file.
    pub hint: Option<String>,
}

impl Inputs {
    /// Opens the first source, so that a wrong file fails before any output is touched. If they are
    /// `named`, records carry their file's name.
    pub fn open(
        sources: &[Source],
        named: bool,
        options: ReadOptions,
        shard: Shard,
    ) -> Result<Self> {
        let has_source_column = named && options.stored_records;
        let (opener, intake) = (Opener { options, named }, Arc::default());
        let mut rest = Vec::from(sources).into_iter();
        let (current, hint) = match rest.next() {
            Some(first) => {
                let opened = opener.open(&first, &intake)?;
                let hint = opened
                    .hint
                    .as_ref()
                    .map(|hint| format!("{}: {hint}", first.name().display()));
                (opened, hint)
            }
            None => (Opened::of(Box::new(std::iter::empty())), None),
        };
        Ok(Self {
            opener,
            rest,
            current,
            ahead: VecDeque::new(),
            has_source_column,
            shard,
            position: 0,
            intake,
            hint,
        })
    }

    pub fn options(&self) -> &ReadOptions {
        &self.opener.options
    }

    pub fn intake(&self) -> Arc<Intake> {
        self.intake.clone()
    }

    /// Reads the first source ahead until an input is `enough`, and says whether it has ended.
    fn look_ahead(&mut self, enough: impl Fn(&Input) -> bool) -> bool {
        let mut size = 0;
        for index in 0..RECORDS_AHEAD {
            if index == self.ahead.len() {
                self.ahead.extend(self.current.inputs.next());
            }
            let Some(Ok(input)) = self.ahead.get(index) else {
                // A terminal would wait again after its end of input.
                self.current.inputs = Box::new(std::iter::empty());
                return true;
            };
            size += internal::input_size(input);
            if enough(input) || size > TEXT_AHEAD {
                break;
            }
        }
        false
    }

    /// Whether any source starts with something other than the records that `label` wrote.
    pub fn need_labelling(&mut self, sources: &[Source]) -> Result<bool> {
        if !self.options().stored_records || self.current.carried.is_some() && sources.len() == 1 {
            return Ok(true);
        }
        let has_ended = self.look_ahead(|input| internal::is_stored(input).is_some());
        let first = self.ahead.iter().flatten().find_map(internal::is_stored);
        if !first.unwrap_or(has_ended) {
            return Ok(true);
        }
        for source in sources.iter().skip(1) {
            if !source.is_stored() {
                return Ok(true);
            }
            let mut inputs = self
                .opener
                .open(source, &Arc::default())?
                .inputs
                .map_while(|it| it.ok());
            if inputs.find_map(|input| internal::is_stored(&input)) == Some(false) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The columns of all the inputs, whatever the shard, and whether all could be looked at.
    pub fn survey(&mut self, sources: &[Source]) -> Result<(Survey, bool)> {
        self.has_source_column = self.opener.named;
        let (mut survey, mut is_complete) = (Survey::default(), true);
        for (index, source) in sources.iter().enumerate() {
            if index == 0
                && let Some(carried) = &self.current.carried
            {
                self.declare(carried, &mut survey);
            } else if source.is_stored() {
                let opened = self.opener.open(source, &Arc::default())?;
                match opened.carried {
                    Some(carried) => self.declare(&carried, &mut survey),
                    None => (opened.inputs.map_while(|it| it.ok()))
                        .for_each(|it| self.note(it, &mut survey)),
                }
            } else if index == 0 {
                is_complete &= self.look_ahead(|_| false);
                self.ahead
                    .iter()
                    .flatten()
                    .for_each(|it| self.note(it.clone(), &mut survey));
            } else {
                is_complete = false;
            }
        }
        Ok((survey, is_complete))
    }

    fn declare(&self, carried: &Carried, survey: &mut Survey) {
        let mut carried = carried.clone();
        if self.has_source_column && carried.columns.iter().all(|it| it.name != "source") {
            carried
                .columns
                .push(Column::new("source", ColumnKind::Text));
        }
        survey.declare(&carried);
    }

    fn note(&self, input: Input, survey: &mut Survey) {
        survey.note_input(&self.finished(input, 1));
    }

    fn finished(&self, input: Input, position: u64) -> Input {
        match input.or_position(position) {
            input if self.has_source_column => internal::with_source_column(input),
            input => input,
        }
    }
}

impl Iterator for Inputs {
    type Item = Result<Input>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self
                .ahead
                .pop_front()
                .or_else(|| self.current.inputs.next())
            {
                Some(Ok(input)) => {
                    self.position += 1;
                    if self.shard.holds(self.position) {
                        self.intake.count_record();
                        return Some(Ok(self.finished(input, self.position)));
                    }
                }
                Some(Err(error)) => return Some(Err(error.into())),
                None => match self.opener.open(&self.rest.next()?, &self.intake) {
                    Ok(opened) => self.current = opened,
                    Err(error) => return Some(Err(error)),
                },
            }
        }
    }
}
