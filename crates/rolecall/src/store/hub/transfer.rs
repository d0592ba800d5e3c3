//! Brings one file to the disk: it retries, continues what is there, and keeps only what is right.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::thread::sleep;

use super::request::Failure;
use super::{DownloadProgress, Hub, Pace, checks};
use crate::Error;
use crate::file::{Draft, partial_path};

/// Retries in a row that bring nothing. Their waits add up to half a minute.
const MAX_RETRIES: u32 = 7;

pub(super) struct Transfer<'a> {
    pub hub: &'a Hub,
    pub url: String,
    pub path: PathBuf,
    pub checksum: Option<&'a str>,
    pub progress: DownloadProgress<'a>,
}

impl Transfer<'_> {
    /// Does nothing if the file is there and in order. The error is the cause, in words.
    pub fn run(&self, pace: &mut Pace) -> Result<(), String> {
        match checks::stored(&self.path) {
            Ok(()) => return Ok(()),
            Err(_) if !self.hub.offline => {}
            Err(fault) if fault.kind() == ErrorKind::InvalidData => {
                return Err(format!(
                    "{}, and HF_HUB_OFFLINE is set",
                    self.on_disk(fault)
                ));
            }
            Err(_) => return Err("HF_HUB_OFFLINE is set".into()),
        }
        let draft = self.take_turn(pace)?;
        // The run that we waited for may have fetched it.
        if checks::stored(&self.path).is_ok() {
            return Ok(());
        }
        match self.retry(draft.file(), pace) {
            Ok(()) => draft.finish().map_err(|error| error.to_string()),
            Err(cause) if self.partial_length() > 0 => {
                draft.leave();
                Err(format!("{cause}; the next run continues from here"))
            }
            Err(cause) => Err(cause),
        }
    }

    /// Workers that start together fetch the file once: the others watch it grow.
    fn take_turn(&self, pace: &mut Pace) -> Result<Draft, String> {
        pace.start_file(self.partial_length());
        loop {
            match Draft::resume(&self.path) {
                Err(error) if error.kind() == ErrorKind::ResourceBusy => {
                    pace.reach(self.partial_length());
                    (self.progress)(pace.longest(), 0);
                    (pace.time_left()).map_err(|cause| format!("{error}, but {cause}"))?;
                    sleep(pace.patience.first_wait);
                }
                draft => return draft.map_err(|error| self.on_disk(error)),
            }
        }
    }

    fn retry(&self, file: &File, pace: &mut Pace) -> Result<(), String> {
        let (mut retries, mut was_reached) = (0, false);
        loop {
            let before = pace.longest();
            let (cause, asked) = match self.attempt(file, pace) {
                Ok(()) => return Ok(()),
                Err(Failure::Passing(cause, asked)) => (cause, asked),
                // A network that was there a moment ago is likely to come back.
                Err(Failure::Unreachable(cause)) if was_reached => (cause, None),
                Err(Failure::Unreachable(cause) | Failure::Final(cause)) => return Err(cause),
            };
            was_reached = true;
            if pace.longest() > before {
                retries = 0;
            }
            let wait = (pace.patience.first_wait * (1 << retries)).max(asked.unwrap_or_default());
            if retries == MAX_RETRIES || !pace.time_left().is_ok_and(|left| wait < left) {
                return Err(match asked {
                    Some(wait) => format!("{cause}, and asks to wait {} s", wait.as_secs()),
                    None => format!("{cause}, also when asked again"),
                });
            }
            sleep(wait);
            retries += 1;
        }
    }

    /// Fills the rest of the file with one request, and checks it.
    fn attempt(&self, mut file: &File, pace: &mut Pace) -> Result<(), Failure> {
        let local = |error| Failure::Final(self.on_disk(error));
        let length = file.seek(SeekFrom::End(0)).map_err(local)?;
        let answer = self.hub.request(&self.url, length, pace)?;
        if let Some(body) = answer.body {
            self.receive(body, answer.offset, file, pace)?;
        }
        let checksum = self.checksum.or(answer.checksum.as_deref());
        let Err(fault) = checks::fetched(file, &self.path, checksum) else {
            return Ok(());
        };
        file.set_len(0).map_err(local)?;
        // The fault may lie in the part that was there before.
        Err(match answer.offset {
            0 => Failure::Final(fault.to_string()),
            _ => Failure::Passing(fault.to_string(), None),
        })
    }

    fn receive(
        &self,
        body: ureq::Body,
        offset: u64,
        mut file: &File,
        pace: &mut Pace,
    ) -> Result<(), Failure> {
        let local = |error| Failure::Final(self.on_disk(error));
        let total = body.content_length().map_or(0, |rest| offset + rest);
        let (mut body, mut buffer, mut length) = (body.into_reader(), vec![0; 1 << 18], offset);
        loop {
            let count = body.read(&mut buffer).map_err(ureq::Error::from)?;
            if count == 0 {
                return Ok(());
            }
            if length == 0 {
                // Before anything is cut, so that such a page costs no bytes already fetched.
                if checks::is_web_page(&buffer[..count]) {
                    let cause =
                        "a web page came instead; a proxy or network may want you to sign in";
                    return Err(Failure::Final(cause.into()));
                }
                pace.start_again();
                file.set_len(0)
                    .and_then(|()| file.rewind())
                    .map_err(local)?;
            }
            file.write_all(&buffer[..count]).map_err(local)?;
            length += count as u64;
            (self.progress)(length, total);
            pace.reach(length);
            pace.time_left().map_err(Failure::Final)?;
        }
    }

    fn partial_length(&self) -> u64 {
        (partial_path(&self.path).metadata()).map_or(0, |partial| partial.len())
    }

    fn on_disk(&self, error: io::Error) -> String {
        Error::io(&self.path)(error).to_string()
    }
}
