//! Counts of statements.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyIterator;
use rolecall::internal::{self, Cell, Counter, ReadOptions, SummaryFormat};
use serde::Deserialize;

use crate::errors::{OptionsError, exception};
use crate::settings::parse;

#[pyclass(frozen, module = "rolecall._native")]
pub struct Summary(internal::Summary);

#[pymethods]
impl Summary {
    #[staticmethod]
    fn of_file(py: Python, options: &str, path: PathBuf) -> PyResult<Self> {
        let mut counter = Counter::new(parse(options)?).map_err(exception)?;
        let counted = py.detach(|| counter.read(&path, &ReadOptions::default()));
        counted.map_err(exception)?;
        Ok(Self(counter.finish()))
    }

    /// Of a table that has the `columns`. Each of the `rows` has the texts of the `given` ones.
    #[staticmethod]
    fn of_rows(
        options: &str,
        columns: Vec<String>,
        given: Vec<String>,
        rows: Bound<PyIterator>,
    ) -> PyResult<Self> {
        let mut counter = Counter::new(parse(options)?).map_err(exception)?;
        // All of them first, since a message lists those that were found.
        counter.columns(&columns).map_err(exception)?;
        counter.columns(&given).map_err(exception)?;
        for row in rows {
            let texts: Vec<PyBackedStr> = row?.extract()?;
            let cells = Vec::from_iter(texts.iter().map(|text| Cell::from(&**text)));
            counter.add(&cells).map_err(exception)?;
        }
        Ok(Self(counter.finish()))
    }

    fn render(&self, py: Python, format: &str) -> PyResult<String> {
        let format = SummaryFormat::deserialize(serde_json::Value::from(format))
            .map_err(|error| OptionsError::new_err(error.to_string()))?;
        Ok(py.detach(|| self.0.render(format)))
    }
}
