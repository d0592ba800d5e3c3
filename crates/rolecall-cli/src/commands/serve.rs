//! `rolecall serve`

use std::path::PathBuf;
use std::time::Duration;

use rolecall::internal::read_aliases;

use crate::error::{Error, Result};
use crate::labeling::args::ModelArgs;
use crate::progress::note;
use crate::serve::{self, Limits, Origin, Settings, Token};

#[derive(clap::Args)]
#[command(after_help = "If ROLECALL_TOKEN is set, requests need `Authorization: Bearer` with it.")]
pub struct Args {
    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// 0 takes any free port
    #[arg(long, default_value_t = 8000)]
    port: u16,
    /// The largest request, in bytes or with a unit such as 500kB
    #[arg(long, value_name = "SIZE", default_value = "1MB", value_parser = size)]
    max_body: u32,
    /// The most requests under way; further ones get a 503
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    queue: u32,
    /// A request that takes longer gets a 503
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    timeout: Duration,
    /// Lets the pages of this origin, such as https://example.org, call the server; * is any
    #[arg(long, value_name = "ORIGIN", value_delimiter = ',')]
    cors: Vec<Origin>,
    /// A table of two columns that maps the keys of statements to your own
    #[arg(long, value_name = "FILE")]
    aliases: Option<PathBuf>,
    #[command(flatten)]
    model: ModelArgs,
    /// A model for the other engine [default: its built-in one, unless --engine is given]
    #[arg(long, value_name = "NAME|PATH", conflicts_with = "engine")]
    other_model: Option<String>,
}

fn size(text: &str) -> std::result::Result<u32, &'static str> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = match text[number.len()..].to_lowercase().trim_end_matches('b') {
        "" => 1.0,
        "k" => 1e3,
        "m" => 1e6,
        "g" => 1e9,
        "ki" => 1024.0,
        "mi" => 1024.0 * 1024.0,
        _ => f64::NAN,
    };
    let bytes = number.trim().parse().map(|number: f64| number * unit);
    let bytes = bytes.ok().filter(|bytes| (1.0..=1e9).contains(bytes));
    bytes
        .map(|bytes| bytes.round() as u32)
        .ok_or("expected a size from 1 byte to 1GB, such as 65536, 500kB or 10MB")
}

fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse().ok();
    seconds
        .filter(|&seconds| seconds > 0.0 && seconds <= 86_400.0)
        .map(Duration::from_secs_f64)
        .ok_or("expected seconds, above 0 and at most 86400")
}

fn token() -> Result<Option<Token>> {
    let value = std::env::var_os("ROLECALL_TOKEN").unwrap_or_default();
    // A secret that was read from a file often ends in a line break, which no header can hold.
    match value.to_str().map(str::trim) {
        Some("") => Ok(None),
        Some(token) if token.bytes().all(|byte| (b' '..=b'~').contains(&byte)) => {
            Ok(Some(Token::new(token)))
        }
        _ => Err(Error::Usage(
            "ROLECALL_TOKEN must be printable ASCII".into(),
        )),
    }
}

pub fn run(args: Args) -> Result<()> {
    let token = token()?;
    // Before the models, so that a taken port fails at once.
    let server = serve::Listener::bind(&args.host, args.port)?;
    if token.is_none() && !server.address().ip().is_loopback() {
        note("warning: anyone who can reach this port can use it; set ROLECALL_TOKEN to stop that");
    }
    let aliases = args.aliases.as_deref().map(read_aliases).transpose()?;
    let mut labelers = vec![args.model.load()?];
    labelers.extend(args.model.load_other(&labelers[0], args.other_model)?);
    let limits = Limits {
        body: args.max_body as usize,
        queue: args.queue as usize,
        timeout: args.timeout,
    };
    let settings = Settings {
        labelers,
        aliases: aliases.unwrap_or_default(),
        limits,
        token,
        origins: args.cors,
    };
    serve::run(server, settings)
}
