"""The counterpart of `allennlp_models.pretrained`."""

from ._predictor import Predictor

__all__ = ["load_predictor"]


def load_predictor(
    model_id: str, pretrained_models: object = None, cuda_device: int = -1, overrides: object = None
) -> Predictor:
    """The predictor for a name such as `structured-prediction-srl-bert`."""
    return Predictor.from_path(model_id, cuda_device=cuda_device)
