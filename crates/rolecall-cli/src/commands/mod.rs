//! The subcommands. Each is a module with its `Args` and a `run(Args) -> Result<()>`.

use crate::error::{self, Result};

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self) -> Result<()> {
        error::exit_on_interrupt()?;
        match self {}
    }
}
