//! The values of `--from` and `--to`.

use rolecall::internal::{InputFormat, OutputFormat};
use rolecall_corpus::Format;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum FromFormat {
    /// Prose; each paragraph is a record
    Text,
    /// Each line is a record
    Lines,
    /// Each line is one sentence, split on spaces
    Tokens,
    /// JSON Lines or a JSON array
    #[value(alias = "json")]
    Jsonl,
    /// CSV or TSV with a text column
    #[value(alias = "tsv")]
    Csv,
    Conll,
    Conll2012,
    Conll2005,
    Props,
    Conllu,
    Ptb,
}

impl From<FromFormat> for InputFormat {
    fn from(format: FromFormat) -> Self {
        match format {
            FromFormat::Text => Self::Text,
            FromFormat::Lines => Self::Lines,
            FromFormat::Tokens => Self::Tokens,
            FromFormat::Jsonl => Self::Jsonl,
            FromFormat::Csv => Self::Csv,
            FromFormat::Conll => Self::Corpus(Format::Conll),
            FromFormat::Conll2012 => Self::Corpus(Format::Conll2012),
            FromFormat::Conll2005 => Self::Corpus(Format::Conll2005),
            FromFormat::Props => Self::Corpus(Format::Props),
            FromFormat::Conllu => Self::Corpus(Format::Conllu),
            FromFormat::Ptb => Self::Corpus(Format::Ptb),
        }
    }
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum ToFormat {
    /// For people
    Pretty,
    /// One JSON record a line
    #[value(alias = "json")]
    Jsonl,
    /// A row for each argument
    Csv,
    /// A page for a browser
    Html,
    /// One JSON object a line, as AllenNLP's predictor returned
    Allennlp,
    Conll,
    Conll2012,
    Conll2005,
    Props,
    Conllu,
    Ptb,
}

impl ToFormat {
    pub fn resolve(self, colour: bool) -> OutputFormat {
        match self {
            Self::Pretty => OutputFormat::Pretty { colour },
            Self::Jsonl => OutputFormat::Jsonl,
            Self::Csv => OutputFormat::Csv,
            Self::Html => OutputFormat::Html,
            Self::Allennlp => OutputFormat::AllenNlp,
            Self::Conll => OutputFormat::Corpus(Format::Conll),
            Self::Conll2012 => OutputFormat::Corpus(Format::Conll2012),
            Self::Conll2005 => OutputFormat::Corpus(Format::Conll2005),
            Self::Props => OutputFormat::Corpus(Format::Props),
            Self::Conllu => OutputFormat::Corpus(Format::Conllu),
            Self::Ptb => OutputFormat::Corpus(Format::Ptb),
        }
    }
}
