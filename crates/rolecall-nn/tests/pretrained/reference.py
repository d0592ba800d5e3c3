"""Writes hidden states from Hugging Face transformers for main.rs to compare with.

reference.py                 remakes the tiny random checkpoints beside this file
reference.py MODEL OUTPUT    links the checkpoint in the folder MODEL into OUTPUT, with its states
"""

import json
import sys
from pathlib import Path

import torch
from safetensors.torch import save_file
from transformers import AutoConfig, AutoModel

TINY = {
    "num_hidden_layers": 2,
    "hidden_size": 12,
    "num_attention_heads": 3,
    "intermediate_size": 20,
    "vocab_size": 30,
    "max_position_embeddings": 24,
    "hidden_act": "gelu",
}


def write_states(folder: Path, lengths: list[int]) -> None:
    model = AutoModel.from_pretrained(folder, dtype=torch.float32).eval()
    sentences, states = [], []
    for length in lengths:
        # RoBERTa gives its padding id a position of its own, so the ids start above it.
        ids = torch.randint(2, model.config.vocab_size, (1, length))
        sentences.append(ids[0].tolist())
        values = model(ids).last_hidden_state.flatten().tolist()
        states += [round(value, 6) for value in values]
    text = json.dumps({"sentences": sentences, "states": states})
    (folder / "states.json").write_text(text + "\n")


def write_tiny(folder: Path, settings: dict[str, object], dtype: torch.dtype) -> None:
    """BERT gets the old gamma and beta names, and RoBERTa its prefix."""
    folder.mkdir(exist_ok=True)
    (folder / "config.json").write_text(json.dumps(settings | TINY, indent=2) + "\n")
    model = AutoModel.from_config(AutoConfig.from_pretrained(folder))
    tensors = {}
    for name, tensor in model.named_parameters():
        if folder.name == "bert":
            name = name.replace("Norm.weight", "Norm.gamma")
            name = name.replace("Norm.bias", "Norm.beta")
        else:
            name = f"roberta.{name}"
        tensors[name] = (tensor + 0.3 * torch.randn_like(tensor)).to(dtype)
    save_file(tensors, folder / "model.safetensors", {"format": "pt"})
    write_states(folder, [1, 22, 7])


def main(arguments: list[str]) -> None:
    torch.manual_seed(0)
    torch.set_grad_enabled(False)
    if arguments:
        model, output = map(Path, arguments)
        output.mkdir(parents=True)
        for name in ("config.json", "model.safetensors"):
            (output / name).symlink_to((model / name).resolve())
        write_states(output, [3, 30, 512, 77])
        return
    here = Path(__file__).parent
    write_tiny(here / "bert", {"model_type": "bert"}, torch.float32)
    roberta = {"model_type": "roberta", "layer_norm_eps": 1e-5, "type_vocab_size": 1}
    write_tiny(here / "roberta", roberta, torch.bfloat16)


if __name__ == "__main__":
    main(sys.argv[1:])
