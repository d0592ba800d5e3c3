//! Pretrained encoders: a folder, the Hugging Face cache, or a download.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use sha2::{Digest, Sha256};
use ureq::tls::{RootCerts, TlsConfig};

use super::container::hex;
use crate::file::write_atomically;
use crate::{Error, Result};

/// Called with the bytes fetched so far and the total, which is 0 when unknown.
pub(crate) type DownloadProgress<'a> = &'a dyn Fn(u64, u64);

pub(crate) const TOKENIZER: &str = "tokenizer.json";
const WEIGHTS: &str = "model.safetensors";
const FILES: [&str; 3] = ["config.json", TOKENIZER, WEIGHTS];

/// Where encoders are kept and fetched from.
pub(crate) struct Hub {
    home: PathBuf,
    /// The cache of Hugging Face's own tools, which is only read.
    shared_cache: PathBuf,
    endpoint: String,
    offline: bool,
}

impl Hub {
    pub fn from_environment() -> Self {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let home = variable("HF_HOME").map(PathBuf::from).unwrap_or_else(|| {
            let user_cache = || std::env::home_dir().unwrap_or_default().join(".cache");
            variable("XDG_CACHE_HOME")
                .map_or_else(user_cache, PathBuf::from)
                .join("huggingface")
        });
        Self {
            shared_cache: variable("HF_HUB_CACHE").map_or_else(|| home.join("hub"), PathBuf::from),
            home,
            endpoint: variable("HF_ENDPOINT")
                .unwrap_or_else(|| "https://huggingface.co".to_owned()),
            offline: variable("HF_HUB_OFFLINE")
                .is_some_and(|value| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase())),
        }
    }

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
        if let Some(folder) = self
            .shared_snapshot(&flat_name)
            .and_then(|at| verified(at, checksum).ok())
        {
            return Ok(folder);
        }
        let folder = self.home.join("rolecall").join(flat_name);
        for file in FILES {
            let path = folder.join(file);
            if !path.is_file() {
                let expected = checksum.filter(|_| file == WEIGHTS);
                self.download(&self.url(encoder, file), &path, expected, progress).map_err(|cause| {
                    Error::Download(format!(
                        "cannot fetch {file} of {encoder}: {cause}. To work offline, put {} from {} in {}",
                        FILES.join(", "),
                        self.url(encoder, ""),
                        folder.display()
                    ))
                })?;
            }
        }
        verified(folder, checksum)
    }

    fn url(&self, encoder: &str, file: &str) -> String {
        format!(
            "{}/{encoder}/resolve/main/{file}",
            self.endpoint.trim_end_matches('/')
        )
    }

    fn shared_snapshot(&self, flat_name: &str) -> Option<PathBuf> {
        let repository = self.shared_cache.join(format!("models--{flat_name}"));
        let revision = std::fs::read_to_string(repository.join("refs/main")).ok()?;
        let folder = repository.join("snapshots").join(revision.trim());
        FILES
            .iter()
            .all(|file| folder.join(file).is_file())
            .then_some(folder)
    }

    fn download(
        &self,
        url: &str,
        path: &Path,
        checksum: Option<&str>,
        progress: DownloadProgress,
    ) -> Result<()> {
        if self.offline {
            return Err(Error::Download("HF_HUB_OFFLINE is set".to_owned()));
        }
        // Bundled roots would fail behind a proxy that the system trusts.
        let agent = ureq::Agent::config_builder()
            .tls_config(
                TlsConfig::builder()
                    .root_certs(RootCerts::PlatformVerifier)
                    .build(),
            )
            .timeout_connect(Some(Duration::from_secs(30)))
            .timeout_recv_response(Some(Duration::from_secs(3600)))
            .build()
            .new_agent();
        let mut response = agent
            .get(url)
            .call()
            .map_err(|error| Error::Download(error.to_string()))?;
        let total = response.body().content_length().unwrap_or(0);
        if let Some(folder) = path.parent() {
            std::fs::create_dir_all(folder).map_err(Error::io(folder))?;
        }
        write_atomically(path, |file| {
            let mut done = 0;
            let found = digest(response.body_mut().as_reader(), |chunk| {
                done += chunk.len() as u64;
                if path.ends_with(WEIGHTS) {
                    progress(done, total);
                }
                file.write_all(chunk)
            })
            .map_err(Error::io(path))?;
            match checksum {
                Some(expected) if expected != found => Err(Error::Download(format!(
                    "its SHA-256 is {found}, not {expected}"
                ))),
                _ => Ok(()),
            }
        })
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
        .and_then(|file| digest(file, |_| Ok(())))
        .map_err(Error::io(&path))
}

/// SHA-256 of all that `reader` gives, each chunk of which also goes to `each`.
fn digest(
    mut reader: impl Read,
    mut each: impl FnMut(&[u8]) -> std::io::Result<()>,
) -> std::io::Result<String> {
    let mut hasher = Sha256::new();
    let mut buffer = vec![0; 1 << 18];
    loop {
        match reader.read(&mut buffer)? {
            0 => return Ok(hex(&hasher.finalize())),
            length => {
                hasher.update(&buffer[..length]);
                each(&buffer[..length])?;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::net::TcpListener;

    use super::*;

    /// A hub on loopback that answers `requests` requests with the bytes `body`.
    fn hub(home: &Path, requests: usize) -> Hub {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for stream in listener.incoming().take(requests) {
                let mut stream = stream.unwrap();
                BufReader::new(&stream)
                    .lines()
                    .find(|line| line.as_ref().unwrap().is_empty());
                write!(
                    stream,
                    "HTTP/1.1 200 OK\r\nContent-Length: 4\r\nConnection: close\r\n\r\nbody"
                )
                .unwrap();
            }
        });
        Hub {
            home: home.to_owned(),
            shared_cache: home.join("hub"),
            endpoint,
            offline: false,
        }
    }

    #[test]
    fn an_encoder_is_fetched_once() {
        let home = tempfile::tempdir().unwrap();
        let mut hub = hub(home.path(), 3);
        let checksum = hex(&Sha256::digest("body"));
        let seen = std::cell::Cell::new((0, 0));
        let folder = hub
            .fetch("a/b", Some(&checksum), &|done, total| {
                seen.set((done, total))
            })
            .unwrap();
        assert_eq!(seen.get(), (4, 4));
        hub.offline = true;
        assert_eq!(
            hub.fetch("a/b", Some(&checksum), &|_, _| ()).unwrap(),
            folder
        );
    }

    #[test]
    fn a_wrong_checksum_leaves_no_weights() {
        let home = tempfile::tempdir().unwrap();
        let error = hub(home.path(), 3)
            .fetch("a/b", Some("00"), &|_, _| ())
            .unwrap_err();
        assert!(error.to_string().contains("SHA-256"), "{error}");
        assert_eq!(
            home.path()
                .join("rolecall/a--b")
                .read_dir()
                .unwrap()
                .count(),
            2
        );
    }

    #[test]
    fn offline_it_says_which_files_to_put_where() {
        let home = tempfile::tempdir().unwrap();
        let hub = Hub {
            offline: true,
            ..hub(home.path(), 0)
        };
        let message = hub.fetch("a/b", None, &|_, _| ()).unwrap_err().to_string();
        assert!(
            message.contains("config.json, tokenizer.json, model.safetensors"),
            "{message}"
        );
        assert!(message.ends_with("a--b"), "{message}");
        assert!(matches!(
            hub.fetch("../x", None, &|_, _| ()),
            Err(Error::Options(_))
        ));
    }
}
