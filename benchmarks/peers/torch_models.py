"""The PyTorch peers. Their speed does not depend on their weights."""

from __future__ import annotations

import sys
from typing import Any

import torch
from transformers import BertConfig, BertModel

from .batching import Ids, Step

BERT_BASE = "google-bert/bert-base-uncased"


def build(**settings: int) -> Any:
    config_class: Any = BertConfig
    model_class: Any = BertModel
    return model_class(config_class(**settings), add_pooling_layer=False)


def small_encoder() -> Any:
    """MiniLM-L12, the embedded model's encoder."""
    return build(hidden_size=384, intermediate_size=1536)


def bert_base() -> Any:
    try:
        return BertModel.from_pretrained(BERT_BASE, add_pooling_layer=False)
    except OSError:
        print(f"{BERT_BASE} is out of reach, so its weights are random", file=sys.stderr)
        return build()


def hidden_states(model: Any, batch: Ids) -> Any:
    ids = torch.from_numpy(batch)
    return model(input_ids=ids, attention_mask=ids != 0).last_hidden_state


def inference_step(model: Any, precision: str) -> Step:
    model.to(torch.bfloat16 if precision == "bf16" else torch.float32).eval()

    def step(batch: Ids) -> None:
        with torch.inference_mode():
            hidden_states(model, batch)

    return step


def training_step(precision: str) -> Step:
    """Forward with dropout, backward, clipping and fused AdamW. As ours, it freezes the words."""
    model = small_encoder().train()
    model.embeddings.word_embeddings.weight.requires_grad_(False)
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(parameters, lr=1e-5, fused=True)
    # A loss that LayerNorm holds constant would leave slow subnormal gradients.
    direction = torch.randn(model.config.hidden_size)

    def step(batch: Ids) -> None:
        with torch.autocast("cpu", torch.bfloat16, enabled=precision == "bf16"):
            states = hidden_states(model, batch)
        (states.float() @ direction).mean().backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimizer.step()
        optimizer.zero_grad()

    return step
