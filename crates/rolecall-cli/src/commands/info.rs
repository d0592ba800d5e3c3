//! `rolecall info`

use std::io::{self, Write};

use rolecall::internal::{Description, describe};

use crate::error::{Error, Result};

#[derive(clap::Args)]
pub struct Args {
    /// A built-in model's name or a path [default: embedded]
    model: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let description = describe(args.model.as_deref())?;
    let out = &mut io::stdout().lock();
    if args.json {
        let json = serde_json::to_string_pretty(&description).map_err(Error::failed)?;
        writeln!(out, "{json}").map_err(Error::stdout)
    } else {
        write_card(out, &description).map_err(Error::stdout)
    }
}

fn write_card(
    out: &mut impl Write,
    Description {
        card,
        numbered_name,
        bytes,
        checksum,
        kernels,
    }: &Description,
) -> io::Result<()> {
    let facts = [
        ("name", card.name.as_str()),
        ("pin it as", numbered_name.as_deref().unwrap_or_default()),
        ("kind", &card.kind),
        ("encoder", &card.encoder),
        ("size", &format!("{:.1} MB", *bytes as f64 / 1e6)),
        ("checksum", checksum),
        ("written by", &card.written_by),
        ("CPU kernels", kernels),
    ];
    for (name, value) in facts.iter().filter(|(_, value)| !value.is_empty()) {
        writeln!(out, "{name:<13}{value}")?;
    }
    let scores = card
        .scores
        .iter()
        .map(|(measure, value)| format!("{value:6.2}  {measure}"))
        .collect();
    let recipe = card
        .recipe
        .lines()
        .filter(|line| !line.is_empty())
        .map(str::to_owned)
        .collect();
    for (title, lines) in [
        ("scores", &scores),
        ("credits", &card.credits),
        ("recipe", &recipe),
    ] {
        if !lines.is_empty() {
            writeln!(out, "\n{title}\n  {}", lines.join("\n  "))?;
        }
    }
    Ok(())
}
