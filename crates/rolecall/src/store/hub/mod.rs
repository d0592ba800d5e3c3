//! Pretrained encoders: a folder, the Hugging Face cache, or a download.
//!
//! `environment` says where they are kept, `request` asks the hub once, `transfer` retries and
//! continues within the limits of `pace`, and `checks` decides whether a file may be kept.

mod checks;
mod environment;
mod pace;
mod request;
#[cfg(test)]
mod tests;
mod transfer;

use std::fs::File;
use std::path::{Path, PathBuf};

use crate::{Error, Result};
use pace::{Pace, Patience};
use transfer::Transfer;

/// Called with the bytes fetched so far and the total, which is 0 when unknown.
pub(crate) type DownloadProgress<'a> = &'a dyn Fn(u64, u64);

const CONFIG: &str = "config.json";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
const WEIGHTS: &str = "model.safetensors";
const FILES: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];

/// The built-in models' encoders are fetched at a commit, so that a change upstream breaks nobody.
fn revision(encoder: &str) -> &'static str {
    match encoder {
        "FacebookAI/roberta-base" => "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
        "FacebookAI/roberta-large" => "722cf37b1afa9454edce342e7895e588b6ff1d59",
        _ => "main",
    }
}

/// Where encoders are kept and fetched from.
pub(crate) struct Hub {
    /// Where a user without a network puts them.
    offline_folder: PathBuf,
    download_folder: PathBuf,
    /// The cache of Hugging Face's own tools, whose entries are only read.
    shared_cache: PathBuf,
    endpoint: String,
    token: Option<String>,
    offline: bool,
    patience: Patience,
}

impl Hub {
    /// The folder that holds `encoder`, whose weights have the SHA-256 `checksum` if one is given.
    pub fn fetch(
        &self,
        encoder: &str,
        checksum: Option<&str>,
        progress: DownloadProgress,
    ) -> Result<PathBuf> {
        if Path::new(encoder).is_dir() {
            return verified(encoder.into(), checksum);
        }
        if !is_hub_name(encoder) {
            return Err(Error::Options(format!(
                "the encoder `{encoder}` is neither a folder nor a hub name such as FacebookAI/roberta-base"
            )));
        }
        let flat_name = encoder.replace('/', "--");
        let mut snapshots = self.shared_snapshots(&flat_name, revision(encoder));
        if let Some(folder) = snapshots.find_map(|folder| verified(folder, checksum).ok()) {
            return Ok(folder);
        }
        let offline_folder = self.offline_folder.join(&flat_name);
        if is_complete(&offline_folder) {
            return verified(offline_folder, checksum);
        }
        let folder = self.download_folder.join(&flat_name);
        let source = format!("{}/{encoder}/resolve/{}/", self.endpoint, revision(encoder));
        let mut pace = Pace::new(self.patience);
        for file in FILES {
            let is_weights = file == WEIGHTS;
            let transfer = Transfer {
                hub: self,
                url: format!("{source}{file}"),
                path: folder.join(file),
                checksum: checksum.filter(|_| is_weights),
                progress: if is_weights { progress } else { &|_, _| () },
            };
            transfer.run(&mut pace).map_err(|cause| {
                Error::Download(format!(
                    "cannot fetch {file} of {encoder}: {cause}. To work offline, put {} from {source} in {}",
                    FILES.join(", "),
                    offline_folder.display()
                ))
            })?;
        }
        verified(folder, checksum)
    }

    /// Those of the wanted commit and of `main`, where they have all the files.
    fn shared_snapshots(&self, flat_name: &str, revision: &str) -> impl Iterator<Item = PathBuf> {
        let repository = self.shared_cache.join(format!("models--{flat_name}"));
        let main = std::fs::read_to_string(repository.join("refs/main")).unwrap_or_default();
        [revision, main.trim()]
            .map(|commit| repository.join("snapshots").join(commit))
            .into_iter()
            .filter(|folder| is_complete(folder))
    }
}

fn is_hub_name(name: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    name.split('/').count() <= 2 && name.split('/').all(is_part)
}

fn is_complete(folder: &Path) -> bool {
    (FILES.iter()).all(|file| checks::stored(&folder.join(file)).is_ok())
}

fn verified(folder: PathBuf, checksum: Option<&str>) -> Result<PathBuf> {
    match checksum {
        Some(expected) if weights_checksum(&folder)? != expected => Err(Error::Model(format!(
            "{}: not the encoder that the model was trained on (SHA-256 {expected}); \
             replace the file, or delete it to fetch it again",
            folder.join(WEIGHTS).display()
        ))),
        _ => Ok(folder),
    }
}

pub(crate) fn weights_checksum(folder: &Path) -> Result<String> {
    let path = folder.join(WEIGHTS);
    File::open(&path)
        .and_then(|file| checks::sha256(&file))
        .map_err(Error::io(&path))
}
