//! An encoder's `config.json`.

use serde::Deserialize;

use super::Reading;
use crate::network::check_config;
use crate::{EncoderConfig, NetworkConfig};

#[derive(Deserialize)]
struct Family {
    model_type: Option<String>,
}

#[derive(Deserialize)]
struct HubConfig {
    num_hidden_layers: usize,
    hidden_size: usize,
    num_attention_heads: usize,
    intermediate_size: usize,
    vocab_size: usize,
    max_position_embeddings: usize,
    layer_norm_eps: Option<f32>,
    pad_token_id: Option<u32>,
    hidden_act: Option<String>,
    position_embedding_type: Option<String>,
}

/// Also returns the row of the position table that a sentence starts at.
pub(super) fn parse_config(bytes: &[u8]) -> Reading<(NetworkConfig, usize)> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let family: Family = serde_json::from_slice(bytes).map_err(|error| error.to_string())?;
    let is_roberta = match family.model_type.as_deref() {
        None | Some("bert") => false,
        Some("roberta" | "xlm-roberta") => true,
        Some(other) => {
            return Err(format!(
                "the model type is {other:?}; use a BERT or RoBERTa encoder"
            ));
        }
    };
    let hub: HubConfig = serde_json::from_slice(bytes).map_err(|error| error.to_string())?;
    for (key, value, supported) in [
        ("hidden_act", &hub.hidden_act, "gelu"),
        (
            "position_embedding_type",
            &hub.position_embedding_type,
            "absolute",
        ),
    ] {
        if let Some(value) = value.as_deref().filter(|&value| value != supported) {
            return Err(format!(
                "{key} is {value:?}; use an encoder with {supported:?}"
            ));
        }
    }
    let first_position = if is_roberta {
        hub.pad_token_id.unwrap_or(1) as usize + 1
    } else {
        0
    };
    let encoder = EncoderConfig {
        layers: hub.num_hidden_layers,
        hidden: hub.hidden_size,
        heads: hub.num_attention_heads,
        intermediate: hub.intermediate_size,
        vocabulary: hub.vocab_size,
        positions: hub.max_position_embeddings.saturating_sub(first_position),
        norm_epsilon: hub.layer_norm_eps.unwrap_or(1e-12),
    };
    let config = NetworkConfig {
        encoder,
        towers: Vec::new(),
    };
    check_config(&config).map_err(|error| error.to_string())?;
    Ok((config, first_position))
}
