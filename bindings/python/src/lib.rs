//! `rolecall._native`: JSON in, JSON out. The package's types and options are in Python, and
//! `rolecall/_native.pyi` declares what is here.

mod errors;
mod labeler;
mod settings;
mod summary;
mod tables;

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use pyo3::prelude::*;
use rolecall::internal;

/// Runs the `rolecall` command, and returns its exit status.
#[pyfunction]
fn run_command(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| {
        let status = rolecall_cli::run(arguments);
        // Only a Rust `main` does this on its way out. The command has reported a failed output.
        let _ = std::io::stdout().flush();
        status
    })
}

/// The offset of each sentence, in code points.
#[pyfunction]
fn sentence_starts(py: Python, text: &str, abbreviations: Vec<String>) -> Vec<usize> {
    py.detach(|| internal::sentence_starts(text, &abbreviations.iter().collect()))
}

/// Those of a file, as a JSON array.
#[pyfunction]
fn read_abbreviations(path: PathBuf) -> PyResult<String> {
    let abbreviations = internal::read_abbreviations(&path).map_err(errors::exception)?;
    Ok(serde_json::json!(abbreviations).to_string())
}

/// A JSON record as HTML for a notebook.
#[pyfunction]
fn html(record: &str) -> Option<String> {
    internal::html_fragment(record)
}

/// AllenNLP's `description`.
#[pyfunction]
fn srl_string(words: Vec<String>, tags: Vec<String>) -> String {
    internal::srl_string(&words, &tags)
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    let [_, descriptions, optional] = internal::column_names();
    module.add("DESCRIPTION_COLUMNS", descriptions)?;
    module.add("OPTIONAL_COLUMNS", optional)?;
    module.add("SUMMARY_COLUMNS", internal::SUMMARY_COLUMNS)?;
    module.add_class::<labeler::Batch>()?;
    module.add_class::<labeler::Labeler>()?;
    module.add_class::<settings::Job>()?;
    module.add_class::<summary::Summary>()?;
    module.add_class::<tables::Arguments>()?;
    module.add_class::<tables::Statements>()?;
    module.add_function(wrap_pyfunction!(tables::carried_names, module)?)?;
    module.add_function(wrap_pyfunction!(tables::read_aliases, module)?)?;
    module.add_function(wrap_pyfunction!(html, module)?)?;
    module.add_function(wrap_pyfunction!(read_abbreviations, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)?;
    module.add_function(wrap_pyfunction!(sentence_starts, module)?)?;
    module.add_function(wrap_pyfunction!(srl_string, module)?)
}
