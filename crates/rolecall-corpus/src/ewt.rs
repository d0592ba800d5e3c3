//! Builds the English Web Treebank's PropBank corpus from its two public halves: the skeletons of
//! propbank-release, which lack the words, and the words of UD_English-EWT.

use std::path::Path;

use crate::{Error, Sentence, conll, conllu};

pub const SPLITS: [&str; 3] = ["train", "dev", "test"];

/// One of [`SPLITS`], and counts of the sentences that were left out.
#[derive(Clone, Debug, Default)]
pub struct Split {
    pub sentences: Vec<Sentence>,
    /// The two halves tokenise or tag these too differently to be joined.
    pub disagreeing: usize,
    pub without_skeleton: usize,
}

pub fn build(propbank: &Path, ud: &Path, split: &str) -> Result<Split, Error> {
    let list = propbank.join(format!("docs/evaluation/ewt.{split}.txt"));
    let sources = ud.join("not-to-release/sources");
    for (part, root, repository) in [
        (&list, propbank, "propbank/propbank-release"),
        (&sources, ud, "UniversalDependencies/UD_English-EWT"),
    ] {
        if !part.exists() {
            let message = format!(
                "{} is missing; name a checkout of github.com/{repository}",
                part.display()
            );
            return Err(Error::malformed(0, message).in_file(root));
        }
    }
    let names =
        std::fs::read_to_string(&list).map_err(|error| Error::from(error).in_file(&list))?;
    let mut split = Split::default();
    for name in names.split_whitespace() {
        // Such as weblog/00/NAME.xml, which UD keeps as weblog/NAME.xml.conllu.
        let name = name.trim_end_matches(".conllu");
        let source = sources.join(format!("{}.conllu", name.replacen("/00/", "/", 1)));
        let texts: Result<Vec<_>, _> = conllu::read(crate::open(&source)?).collect();
        let texts = texts.map_err(|error| error.in_file(&source))?;
        let skeleton = propbank.join(format!("data/google/ewt/{name}.gold_skel"));
        let skeletons = if skeleton.exists() {
            conll::read_file(&skeleton)?
        } else {
            Vec::new()
        };
        split.without_skeleton += texts.len().saturating_sub(skeletons.len());
        for skeleton in skeletons {
            match texts
                .get(skeleton.number)
                .filter(|text| agree(&skeleton, text))
            {
                Some(text) => split.sentences.push(Sentence {
                    words: text.words.clone(),
                    ..skeleton
                }),
                None => split.disagreeing += 1,
            }
        }
    }
    Ok(split)
}

/// Whether both have the same length, and at most two tags or 30% of them differ.
fn agree(skeleton: &Sentence, text: &Sentence) -> bool {
    let length = text.words.len();
    let differing = (0..length)
        .filter(|&word| skeleton.tag(word) != text.tag(word))
        .count();
    skeleton.words.len() == length && (differing <= 2 || 10 * differing <= 3 * length)
}
