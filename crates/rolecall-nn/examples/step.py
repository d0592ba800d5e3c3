"""Times PyTorch's training step of a bare encoder, to set beside the `step` example.

step.py cpu|cuda minilm|base|large SUBWORDS f32|bf16 THREADS STEPS LENGTH
"""

import statistics
import sys
import time

import torch
from transformers import BertConfig, BertModel

SIZES = {"minilm": (12, 384, 12), "base": (12, 768, 12), "large": (24, 1024, 16)}


def main(arguments: list[str]) -> None:
    device, size, subwords, precision, threads, steps, length = arguments
    torch.set_num_threads(int(threads))
    torch.backends.cuda.matmul.allow_tf32 = True
    layers, hidden, heads = SIZES[size]
    config = BertConfig.from_dict(
        {
            "num_hidden_layers": layers,
            "hidden_size": hidden,
            "num_attention_heads": heads,
            "intermediate_size": 4 * hidden,
        }
    )
    with torch.device(device):
        model = BertModel(config, add_pooling_layer=False).train()
    model.embeddings.word_embeddings.requires_grad_(False)
    trained = [tensor for tensor in model.parameters() if tensor.requires_grad]
    optimizer = torch.optim.AdamW(trained, lr=1e-5, fused=True)
    shape = (int(subwords) // int(length), int(length))
    times = []
    for _ in range(int(steps)):
        ids = torch.randint(20_000, shape, device=device)
        start = time.perf_counter()
        with torch.autocast(device, torch.bfloat16, enabled=precision == "bf16"):
            states = model(ids).last_hidden_state
        states.float().square().sum().backward()
        torch.nn.utils.clip_grad_norm_(trained, 1.0).item()
        optimizer.step()
        optimizer.zero_grad()
        times.append(1e3 * (time.perf_counter() - start))
    median, best = statistics.median(times), min(times)
    print(f"{' '.join(arguments)}: median {median:.2f} ms, best {best:.2f} ms")


if __name__ == "__main__":
    main(sys.argv[1:])
