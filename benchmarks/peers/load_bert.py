"""The least that a BERT labeler on PyTorch does before its first sentence."""

import os

from transformers import BertModel

if __name__ == "__main__":
    BertModel.from_pretrained("google-bert/bert-base-uncased")
    # Shutting Python down is no part of the wait.
    os._exit(0)
