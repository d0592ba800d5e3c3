//! The file that holds a model or a checkpoint: magic, format version, checksum, then
//! safetensors. docs/model-format.md describes it.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use rolecall_nn::inference::Stored;
use rolecall_nn::{Tensor, Weights};
use safetensors::tensor::{Metadata, TensorInfo};
use safetensors::{Dtype, SafeTensors};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::file::write_atomically;
use crate::{Error, Result};

const MAGIC: &[u8; 8] = b"ROLECALL";
pub(crate) const FORMAT_VERSION: u32 = 3;
const VERSION: Range<usize> = 8..12;
const CHECKSUM: Range<usize> = 16..48;
const HEADER_BYTES: usize = CHECKSUM.end;

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Whether the file at `path` starts as a model does.
pub(super) fn is_container(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    let read = |mut file: File| file.read_exact(&mut start);
    path.is_file() && File::open(path).and_then(read).is_ok() && start == *MAGIC
}

/// From format 3 on, the checksum covers the version, which could else be damaged into an older one.
fn digest_for(version: u32) -> Sha256 {
    match version {
        ..3 => Sha256::new(),
        _ => Sha256::new_with_prefix(version.to_le_bytes()),
    }
}

type Unwritten<'a> = (Dtype, Vec<usize>, Cow<'a, [u8]>);

/// Collects named entries and turns them into a file.
#[derive(Default)]
pub(crate) struct ContainerWriter<'a> {
    entries: BTreeMap<String, Unwritten<'a>>,
}

impl<'a> ContainerWriter<'a> {
    pub fn bytes(&mut self, name: &str, bytes: Vec<u8>) {
        self.entries.insert(
            name.to_owned(),
            (Dtype::U8, vec![bytes.len()], bytes.into()),
        );
    }

    pub fn json(&mut self, name: &str, value: &impl Serialize) -> Result<()> {
        self.bytes(name, serde_json::to_vec(value).map_err(unwritable)?);
        Ok(())
    }

    pub fn floats(&mut self, name: &str, shape: &[usize], values: &[f32]) {
        let bytes = bytemuck::cast_slice(values).to_vec();
        self.entries
            .insert(name.to_owned(), (Dtype::F32, shape.to_vec(), bytes.into()));
    }

    /// Every tensor in full precision, its name after `prefix`.
    pub fn weights(&mut self, prefix: &str, weights: &'a Weights) {
        for (name, tensor) in weights {
            let bytes = Cow::Borrowed(bytemuck::cast_slice(&tensor.values));
            let entry = (Dtype::F32, tensor.shape.clone(), bytes);
            self.entries.insert(format!("{prefix}{name}"), entry);
        }
    }

    /// The tensors of `from` whose names start with `prefix`, just as they are stored.
    pub fn copy(&mut self, from: &Container, prefix: &str) {
        for name in from.shapes(prefix).into_keys() {
            if let Some(stored) = from.stored(name) {
                self.stored(name, &stored);
            }
        }
    }

    /// An int8 matrix keeps its row scales under `NAME.scales`.
    pub fn stored(&mut self, name: &str, stored: &Stored) {
        match stored {
            Stored::Float { shape, values } => self.floats(name, shape, values),
            Stored::Int8 {
                shape,
                values,
                scales,
            } => {
                let bytes = bytemuck::cast_slice(values).to_vec();
                self.entries
                    .insert(name.to_owned(), (Dtype::I8, shape.to_vec(), bytes.into()));
                self.floats(&format!("{name}.scales"), &[scales.len()], scales);
            }
        }
    }

    /// The file's start, and then each entry's bytes. safetensors' own writer would copy them all,
    /// and a large encoder's checkpoint takes gigabytes.
    fn pieces(&self) -> Result<Vec<Cow<'_, [u8]>>> {
        let mut entries: Vec<_> = self.entries.iter().collect();
        // The widest types come first, so that all are aligned.
        entries.sort_by_key(|(_, (dtype, ..))| Reverse(*dtype));
        let mut end = 0;
        let index = entries.iter().map(|&(name, (dtype, shape, bytes))| {
            end += bytes.len();
            let info = TensorInfo {
                dtype: *dtype,
                shape: shape.clone(),
                data_offsets: (end - bytes.len(), end),
            };
            (name.clone(), info)
        });
        let index = Metadata::new(None, index.collect()).map_err(unwritable)?;
        let mut index = serde_json::to_vec(&index).map_err(unwritable)?;
        index.resize(index.len().next_multiple_of(8), b' ');

        let mut start = vec![0; HEADER_BYTES];
        start[..MAGIC.len()].copy_from_slice(MAGIC);
        start[VERSION].copy_from_slice(&FORMAT_VERSION.to_le_bytes());
        start.extend((index.len() as u64).to_le_bytes());
        start.extend(index);
        let data = entries.iter().map(|(_, (.., bytes))| &**bytes);
        let mut digest = digest_for(FORMAT_VERSION).chain_update(&start[HEADER_BYTES..]);
        data.clone().for_each(|bytes| digest.update(bytes));
        start[CHECKSUM].copy_from_slice(&digest.finalize());
        Ok([start.into()]
            .into_iter()
            .chain(data.map(Cow::from))
            .collect())
    }

    pub fn finish(&self) -> Result<Vec<u8>> {
        Ok(self.pieces()?.concat())
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let pieces = self.pieces()?;
        write_atomically(path, |file| {
            pieces.iter().try_for_each(|piece| file.write_all(piece))
        })
    }
}

fn unwritable(error: impl std::fmt::Display) -> Error {
    Error::Model(format!("the model cannot be serialised: {error}"))
}

struct Entry {
    dtype: Dtype,
    shape: Vec<usize>,
    bytes: Range<usize>,
}

/// An opened file.
pub(crate) struct Container {
    /// The path or name that messages give.
    source: String,
    version: u32,
    bytes: Cow<'static, [u8]>,
    entries: BTreeMap<String, Entry>,
    /// Has the entries that this file leaves out, and no others.
    donor: Option<Box<Container>>,
}

impl Container {
    pub fn open(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(Error::io(path))?;
        Self::parse(&path.display().to_string(), Cow::Owned(bytes))
    }

    /// Borrowed bytes are part of the program, so their checksum is left to a test.
    pub fn parse(source: &str, bytes: Cow<'static, [u8]>) -> Result<Self> {
        let verify = matches!(bytes, Cow::Owned(_));
        Self::index(source, bytes, verify)
    }

    /// For bytes whose entries are not yet, or no longer, those of their checksum.
    pub(super) fn unchecked(source: &str, bytes: Cow<'static, [u8]>) -> Result<Self> {
        Self::index(source, bytes, false)
    }

    fn index(source: &str, bytes: Cow<'static, [u8]>, verify: bool) -> Result<Self> {
        let mut container = Self {
            source: source.to_owned(),
            version: 0,
            bytes,
            entries: BTreeMap::new(),
            donor: None,
        };
        if !container.bytes.starts_with(MAGIC) {
            return Err(Error::Model(format!(
                "{source}: not a rolecall model; give a file that `rolecall train` wrote"
            )));
        }
        let Some((header, payload)) = container.bytes.split_at_checked(HEADER_BYTES) else {
            return Err(container.damaged("it is cut short"));
        };
        let version: u32 = u32::from_le(bytemuck::pod_read_unaligned(&header[VERSION]));
        if version > FORMAT_VERSION {
            return Err(Error::Model(format!(
                "{source}: written by a newer release (format {version}; this one reads up to \
                 {FORMAT_VERSION}); upgrade rolecall"
            )));
        }
        if version == 0 || header[VERSION.end..CHECKSUM.start] != [0; 4] {
            return Err(container.damaged("its header is wrong"));
        }
        if verify && digest_for(version).chain_update(payload).finalize()[..] != header[CHECKSUM] {
            return Err(container.damaged("its checksum does not match"));
        }
        container.version = version;
        let (index_bytes, index) =
            SafeTensors::read_metadata(payload).map_err(|error| container.damaged(error))?;
        let start = HEADER_BYTES + size_of::<u64>() + index_bytes;
        for (name, info) in index.tensors() {
            let bytes = start + info.data_offsets.0..start + info.data_offsets.1;
            let entry = Entry {
                dtype: info.dtype,
                shape: info.shape.clone(),
                bytes,
            };
            container.entries.insert(name, entry);
        }
        Ok(container)
    }

    /// Takes the entries with these names from `donor`.
    pub(super) fn borrowing(mut self, names: &[&str], mut donor: Self) -> Self {
        donor
            .entries
            .retain(|name, _| names.contains(&name.as_str()));
        self.donor = Some(Box::new(donor));
        self
    }

    /// A file of all entries but those with these names.
    pub(super) fn without(&self, names: &[&str]) -> ContainerWriter<'_> {
        let kept = self
            .entries
            .iter()
            .filter(|(name, _)| !names.contains(&name.as_str()));
        let entries = kept.map(|(name, entry)| {
            let bytes = &self.bytes[entry.bytes.clone()];
            (
                name.clone(),
                (entry.dtype, entry.shape.clone(), bytes.into()),
            )
        });
        ContainerWriter {
            entries: entries.collect(),
        }
    }

    /// This file, and then its donor.
    fn files(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |file| file.donor.as_deref())
    }

    /// An entry, and the file whose bytes it points into.
    fn find(&self, name: &str) -> Option<(&Self, &Entry)> {
        self.files()
            .find_map(|file| Some((file, file.entries.get(name)?)))
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// The model that this file means by `name`. Format 1 did not number the built-in ones.
    pub fn referent(&self, name: String) -> String {
        match (self.version, &*name) {
            (1, "embedded") => "embedded-1".to_owned(),
            _ => name,
        }
    }

    /// Each entry's name, and where it lies in the file.
    pub(super) fn places(&self) -> impl Iterator<Item = (&str, Range<usize>)> {
        let entries = self.entries.iter();
        entries.map(|(name, entry)| (name.as_str(), entry.bytes.clone()))
    }

    pub(super) fn into_bytes(self) -> Vec<u8> {
        self.bytes.into_owned()
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// SHA-256 of the contents, which identifies the model.
    pub fn checksum(&self) -> String {
        hex(&self.bytes[CHECKSUM])
    }

    pub fn damaged(&self, cause: impl std::fmt::Display) -> Error {
        Error::Model(format!(
            "{}: the file is damaged ({cause}); copy, download or train it again",
            self.source
        ))
    }

    fn missing(&self, name: &str) -> Error {
        self.damaged(format!("it lacks `{name}`"))
    }

    pub fn bytes(&self, name: &str) -> Result<&[u8]> {
        let (file, entry) = self.find(name).ok_or_else(|| self.missing(name))?;
        Ok(&file.bytes[entry.bytes.clone()])
    }

    pub fn json<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        serde_json::from_slice(self.bytes(name)?)
            .map_err(|error| self.damaged(format!("`{name}`: {error}")))
    }

    fn floats(&self, name: &str) -> Option<Vec<f32>> {
        let (file, entry) = self.find(name)?;
        (entry.dtype == Dtype::F32)
            .then(|| bytemuck::pod_collect_to_vec(&file.bytes[entry.bytes.clone()]))
    }

    /// The int8 values of a built-in model are borrowed from the program.
    pub fn stored(&self, name: &str) -> Option<Stored<'static>> {
        let (file, entry) = self.find(name)?;
        if entry.dtype != Dtype::I8 {
            let values = self.floats(name)?.into();
            return Some(Stored::Float {
                shape: entry.shape.clone(),
                values,
            });
        }
        let shape: [usize; 2] = entry.shape.as_slice().try_into().ok()?;
        let scales = self.floats(&format!("{name}.scales"))?;
        let values = match &file.bytes {
            Cow::Borrowed(bytes) => {
                Cow::Borrowed(bytemuck::cast_slice(&bytes[entry.bytes.clone()]))
            }
            Cow::Owned(bytes) => bytemuck::cast_slice(&bytes[entry.bytes.clone()])
                .to_vec()
                .into(),
        };
        (scales.len() == shape[0] && shape[1] > 0).then(|| Stored::Int8 {
            shape,
            values,
            scales: scales.into(),
        })
    }

    pub fn tensor(&self, name: &str) -> Result<Tensor> {
        Ok(self
            .stored(name)
            .ok_or_else(|| self.missing(name))?
            .to_tensor())
    }

    /// The shape of every tensor whose name starts with `prefix`. Scales are part of their matrix.
    pub fn shapes(&self, prefix: &str) -> BTreeMap<&str, &[usize]> {
        self.files()
            .flat_map(|file| &file.entries)
            .filter(|(name, _)| name.starts_with(prefix) && !name.ends_with(".scales"))
            .map(|(name, entry)| (name.as_str(), entry.shape.as_slice()))
            .collect()
    }

    /// Every tensor whose name starts with `prefix`, in f32 and without the prefix.
    pub fn weights(&self, prefix: &str) -> Result<Weights> {
        let names = self.shapes(prefix).into_keys();
        names
            .map(|name| Ok((name[prefix.len()..].to_owned(), self.tensor(name)?)))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Vec<u8> {
        let mut writer = ContainerWriter::default();
        writer.json("card", &["a"]).unwrap();
        writer.floats("net.bias", &[2], &[0.5, -1.0]);
        let matrix = Tensor {
            shape: vec![1, 2],
            values: vec![63.0, -21.0],
        };
        writer.stored("net.weight", &Stored::quantize(&matrix, 63));
        writer.finish().unwrap()
    }

    fn message(bytes: Vec<u8>) -> String {
        Container::parse("m.rolecall", bytes.into())
            .err()
            .unwrap()
            .to_string()
    }

    #[test]
    fn entries_come_back() {
        let container = Container::parse("m", sample().into()).unwrap();
        assert_eq!(container.json::<Vec<String>>("card").unwrap(), ["a"]);
        let weights = container.weights("net.").unwrap();
        assert_eq!(weights.len(), 2);
        assert_eq!(weights["bias"].values, [0.5, -1.0]);
        assert!((weights["weight"].values[1] + 21.0).abs() < 0.5);
    }

    #[test]
    fn the_payload_is_what_safetensors_would_write() {
        let payload = &sample()[HEADER_BYTES..];
        let tensors = SafeTensors::deserialize(payload).unwrap().tensors();
        assert_eq!(safetensors::serialize(tensors, None).unwrap(), payload);
    }

    #[test]
    fn every_flipped_byte_and_every_cut_is_refused() {
        let good = sample();
        for at in 0..good.len() {
            let mut flipped = good.clone();
            flipped[at] ^= 1;
            assert!(message(flipped).starts_with("m.rolecall: "));
            assert!(message(good[..at].to_vec()).starts_with("m.rolecall: "));
        }
    }

    #[test]
    fn a_newer_format_says_to_upgrade() {
        let mut bytes = sample();
        bytes[VERSION.start] += 1;
        assert!(message(bytes).contains("upgrade rolecall"));
    }
}
