"""The models by name."""

from math import inf
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal

from lexstore.errors import LexstoreError, require_one_of

if TYPE_CHECKING:
    from lexstore.models.base import Model

ModelName = Literal["additive", "caoss", "cam", "cam_centroid", "ngram", "composer", "contrast"]
MODELS: dict[str, str] = {
    "additive": "lexstore.models.additive:Additive",
    "caoss": "lexstore.models.caoss:Caoss",
    "cam": "lexstore.models.cam:Cam",
    "cam_centroid": "lexstore.models.cam:CamCentroid",
    "ngram": "lexstore.models.ngram:Ngram",
    "composer": "lexstore.models.composer:Composer",
    "contrast": "lexstore.models.contrast:Contrast",
}
"""Each model's class, which is imported when it is first used."""

DEFAULT_MODELS = ("additive", "caoss", "cam", "cam_centroid")
"""The models that are quick enough for every build and evaluation."""
EXTRA_MODELS = tuple(name for name in MODELS if name not in DEFAULT_MODELS)


def model_class(name: str) -> "type[Model]":
    require_one_of("model", name, MODELS)
    return resolve_name(MODELS[name])


def model_named(name: str, ridge: float = 0.0, intercept: bool = False) -> "Model":
    """A new, unfitted model. `ridge` and `intercept` apply to CAOSS alone."""
    if not 0 <= ridge < inf:
        raise LexstoreError(f"The ridge penalty must be a number from 0 up, not {ridge}.")
    model: Any = model_class(name)
    return model(ridge, intercept) if name == "caoss" else model()
