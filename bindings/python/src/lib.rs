//! `rolecall._native`: JSON in, JSON out. The package's types and options are in Python, and
//! `rolecall/_native.pyi` declares what is here.

mod errors;
mod labeler;
mod settings;

use std::ffi::OsString;
use std::io::Write;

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
fn sentence_starts(py: Python, text: &str) -> Vec<usize> {
    py.detach(|| internal::sentence_starts(text, &Default::default()))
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
    let [usual, descriptions, _] = internal::column_names();
    module.add("COLUMNS", usual)?;
    module.add("DESCRIPTION_COLUMNS", descriptions)?;
    module.add_class::<labeler::Batch>()?;
    module.add_class::<labeler::Labeler>()?;
    module.add_class::<settings::Job>()?;
    module.add_function(wrap_pyfunction!(html, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)?;
    module.add_function(wrap_pyfunction!(sentence_starts, module)?)?;
    module.add_function(wrap_pyfunction!(srl_string, module)?)
}
