//! A safetensors file that is read a piece at a time, since it may hold gigabytes.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use half::{bf16, f16};
use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorInfo};

use super::Reading;

/// Small enough to stay in the cache between reading and widening.
const PIECE_BYTES: usize = 1 << 18;

pub(super) struct TensorFile {
    file: Mutex<File>,
    data_start: u64,
    index: Metadata,
}

impl TensorFile {
    pub fn open(path: &Path) -> Reading<Self> {
        let file = File::open(path).map_err(|error| error.to_string())?;
        let (data_start, index) = read_index(&file).map_err(|error| {
            format!("not a whole safetensors file ({error}); download it again")
        })?;
        Ok(Self {
            file: Mutex::new(file),
            data_start,
            index,
        })
    }

    /// Appends a tensor with `rows` rows, or with at least one.
    pub fn append(
        &self,
        name: &str,
        rows: Option<usize>,
        row_shape: &[usize],
        values: &mut Vec<f32>,
    ) -> Reading<()> {
        let tensor = self
            .find(name)
            .ok_or_else(|| format!("the tensor {name} is missing"))?;
        let found = &tensor.shape;
        let rows = rows.unwrap_or(found.first().map_or(1, |&rows| rows.max(1)));
        let shape = [&[rows], row_shape].concat();
        if *found != shape {
            return Err(format!(
                "the tensor {name} has the shape {found:?}, but config.json implies {shape:?}"
            ));
        }
        let widen: fn(&[u8], &mut Vec<f32>) = match tensor.dtype {
            Dtype::F32 => |bytes, values| widen(bytes, values, f32::from_le_bytes),
            Dtype::F16 => |bytes, values| widen(bytes, values, |it| f16::from_le_bytes(it).into()),
            Dtype::BF16 => {
                |bytes, values| widen(bytes, values, |it| bf16::from_le_bytes(it).into())
            }
            other => {
                return Err(format!(
                    "the tensor {name} holds {other:?}; use an f32, f16 or bf16 checkpoint"
                ));
            }
        };
        let first = values.len();
        values.reserve_exact(shape.iter().product());
        self.each_piece(tensor, |piece| widen(piece, values))
            .map_err(|error| error.to_string())?;
        // No early exit, so that the loop vectorises.
        if !(values[first..].iter()).fold(true, |all, value| all & value.is_finite()) {
            return Err(format!(
                "the tensor {name} holds a value that is not finite; download the file again"
            ));
        }
        Ok(())
    }

    fn find(&self, name: &str) -> Option<&TensorInfo> {
        let old_name = name
            .replace("LayerNorm.weight", "LayerNorm.gamma")
            .replace("LayerNorm.bias", "LayerNorm.beta");
        ["", "bert.", "roberta."]
            .iter()
            .flat_map(|prefix| [format!("{prefix}{name}"), format!("{prefix}{old_name}")])
            .find_map(|name| self.index.info(&name))
    }

    fn each_piece(&self, tensor: &TensorInfo, mut take: impl FnMut(&[u8])) -> io::Result<()> {
        let (start, end) = tensor.data_offsets;
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.data_start + start as u64))?;
        let mut buffer = vec![0; PIECE_BYTES.min(end - start)];
        for at in (start..end).step_by(PIECE_BYTES) {
            let piece = &mut buffer[..PIECE_BYTES.min(end - at)];
            file.read_exact(piece)?;
            take(piece);
        }
        Ok(())
    }
}

/// Whether a file, read from its start, is a safetensors file of the length that it promises.
pub fn is_whole_safetensors(file: &File) -> bool {
    read_index(file).is_ok()
}

/// Eight bytes give the length of the JSON index, after which the tensors start and fill the file.
fn read_index(mut file: &File) -> io::Result<(u64, Metadata)> {
    let mut length = [0; 8];
    file.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    let index: Metadata = serde_json::from_reader(BufReader::new(file.take(length)))?;
    let data_start = length.saturating_add(8);
    if data_start.checked_add(index.data_len() as u64) != Some(file.metadata()?.len()) {
        return Err(io::Error::other("its length is not what its index says"));
    }
    Ok((data_start, index))
}

fn widen<const N: usize>(bytes: &[u8], values: &mut Vec<f32>, one: impl Fn([u8; N]) -> f32) {
    values.extend(bytes.as_chunks().0.iter().map(|&bytes| one(bytes)));
}

#[cfg(test)]
mod tests {
    use safetensors::tensor::TensorView;

    use super::*;

    #[test]
    fn a_tensor_of_several_pieces_is_read_whole() {
        let values = Vec::from_iter((0..PIECE_BYTES / 2 + 3).map(|it| it as f32));
        let view = |values| {
            let bytes: &[u8] = bytemuck::cast_slice::<f32, _>(values);
            TensorView::new(Dtype::F32, vec![bytes.len() / 4], bytes).unwrap()
        };
        let tensors = [("a", view(&values[..1])), ("b", view(&values[1..]))];
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("model.safetensors");
        safetensors::serialize_to_file(tensors, None, &path).unwrap();
        let (file, mut read) = (TensorFile::open(&path).unwrap(), Vec::new());
        file.append("a", None, &[], &mut read).unwrap();
        file.append("b", None, &[], &mut read).unwrap();
        assert!(read == values);
    }
}
