//! The encoder of a lexical model, without its heads.

use rolecall_nn::inference::{Int8Network, Scratch};
use rolecall_nn::{Batch, NetworkConfig};
use sha2::{Digest, Sha256};

use super::file::{EncoderSettings, NETWORK, TOKENIZER};
use super::spares::Spares;
use super::subwords::{Encoded, Subwords};
use crate::store::container::hex;
use crate::store::{self, Card};
use crate::{Error, Result};

pub(crate) struct FrozenEncoder {
    pub name: String,
    /// Of every bias, norm and row scale. Training moves them all, while a new card or new heads
    /// over the same encoder do not.
    pub checksum: String,
    pub width: usize,
    subwords: Subwords,
    network: Int8Network,
    scratches: Spares<Scratch>,
}

impl FrozenEncoder {
    pub fn open(name: &str) -> Result<Self> {
        let file = store::open(Some(name))?;
        let is_lexical = file.json::<Card>(Card::ENTRY)?.kind == "lexical";
        let Some(settings) = is_lexical
            .then(|| EncoderSettings::read(&file))
            .transpose()?
            .filter(|settings| settings.base.is_none())
        else {
            return Err(Error::Model(format!(
                "{name}: the parser needs a lexical model that holds its own encoder, such as `embedded`"
            )));
        };
        let config = NetworkConfig {
            encoder: settings.encoder,
            towers: Vec::new(),
        };
        let mut digest = Sha256::new();
        for (tensor, _) in config.shapes() {
            let entry = format!("{NETWORK}{tensor}");
            digest.update(
                file.bytes(&format!("{entry}.scales"))
                    .or_else(|_| file.bytes(&entry))?,
            );
        }
        let network = Int8Network::new(&config, &|tensor| {
            file.stored(&format!("{NETWORK}{tensor}"))
        });
        let subwords = Subwords::new(file.bytes(TOKENIZER)?, config.encoder.positions);
        Ok(Self {
            name: store::lasting_name(name).to_owned(),
            checksum: hex(&digest.finalize()),
            width: config.encoder.hidden,
            subwords: subwords.map_err(|cause| file.damaged(cause))?,
            network: network.map_err(|cause| file.damaged(cause))?,
            scratches: Spares::default(),
        })
    }

    /// For each sentence, a row for each word. One that exceeds the positions is read in parts.
    pub fn states(&self, sentences: &[&[&str]]) -> Result<Vec<Vec<f32>>> {
        let (mut batch, mut encoded, mut states) =
            (Batch::default(), Encoded::default(), Vec::new());
        for &(mut words) in sentences {
            while !words.is_empty() {
                self.subwords.encode(words, &mut encoded);
                if encoded.firsts.is_empty() {
                    return Err(Error::Input("a word does not fit the encoder".to_owned()));
                }
                batch.push(&encoded.ids, &encoded.firsts);
                words = &words[encoded.firsts.len()..];
            }
        }
        self.scratches
            .with(|scratch| self.network.encode(&batch, scratch, &mut states))?;
        let mut rows = states.chunks_exact(self.width);
        Ok(sentences
            .iter()
            .map(|words| Vec::from_iter(rows.by_ref().take(words.len())).concat())
            .collect())
    }
}
