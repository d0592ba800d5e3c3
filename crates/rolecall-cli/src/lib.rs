//! The `rolecall` command, as a library so that the Python package can ship it too.

mod commands;
mod corpus_files;
#[cfg(feature = "training")]
mod corpus_stream;
pub mod error;
mod formats;
mod labeling;
mod outputs;
pub mod progress;
mod report;
mod serve;
#[cfg(feature = "training")]
mod training_log;

use std::ffi::OsString;

use clap::Parser;

/// Semantic role labeling for English: who did what to whom, when and where.
#[derive(Parser)]
#[command(name = "rolecall", bin_name = "rolecall", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// Runs a command line, whose first item is the program's name, and returns the exit status.
pub fn run<I>(args: I) -> u8
where
    I: IntoIterator,
    I::Item: Into<OsString> + Clone,
{
    let result = match Cli::try_parse_from(args) {
        Ok(cli) => cli.command.run(),
        Err(message) => {
            // Help and the version arrive here too. If printing fails there is nobody to tell.
            let _ = message.print();
            return if message.use_stderr() {
                error::USAGE
            } else {
                0
            };
        }
    };
    result.map_or_else(|error| error.report(), |()| 0)
}
