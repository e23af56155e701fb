"""Reads the user's choice of models: names of shipped ones, objects of their own, or both."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count

from lexstore.errors import LexstoreError, require_one_of
from lexstore.models.base import Model
from lexstore.models.own import Estimator, OwnModel
from lexstore.models.registry import DEFAULT_MODELS, MODELS, ModelName, model_named

Models = ModelName | Estimator | Sequence[ModelName | Estimator] | Mapping[str, ModelName | Estimator] | None
"""A model, a list of them, or a mapping from the names that the results should show."""
Selection = dict[str, str | Estimator]
"""For each name in the results, a shipped model's name or the user's object."""
RESERVED_NAMES = ("baseline", *MODELS)


def select_models(models: Models, default: Sequence[str] = DEFAULT_MODELS) -> Selection:
    """Checked, in the user's order, and each once."""
    if models is None:
        return {name: name for name in default}
    if isinstance(models, Mapping):
        selection: Selection = dict(models)
    else:
        # A scikit-learn pipeline can be iterated, but is one model.
        is_one = isinstance(models, str) or hasattr(models, "fit") or not isinstance(models, Iterable)
        selection = _named([models] if is_one else models)  # type: ignore[arg-type, list-item]
    if not selection:
        raise LexstoreError(f"Name at least one model: {', '.join(MODELS)}.")
    for name, model in selection.items():
        _check(name, model)
    return selection


def new_model(name: str, selection: Selection, ridge: float, intercept: bool) -> Model:
    """Unfitted. A name that is not in the selection is a shipped model's."""
    model = selection.get(name, name)
    return model_named(model, ridge, intercept) if isinstance(model, str) else OwnModel(name, model)


def _named(models: Iterable[str | Estimator]) -> Selection:
    """An object goes by the name of its class, and a second of that class gets `_2`."""
    selection: Selection = {}
    for model in models:
        if isinstance(model, str):
            selection[model] = model
        else:
            names = (type(model).__name__ + (f"_{number}" if number > 1 else "") for number in count(1))
            selection[next(name for name in names if name not in (*selection, *RESERVED_NAMES))] = model
    return selection


def _check(name: object, model: object) -> None:
    if isinstance(model, str):
        require_one_of("model", model, MODELS)
    elif isinstance(model, type):
        raise LexstoreError(f"`models` has the class {model.__name__}. Give an object, as in {model.__name__}().")
    elif lacking := [method for method in ("fit", "predict") if not callable(getattr(model, method, None))]:
        raise LexstoreError(f"The {type(model).__name__} in `models` has no method {' or '.join(lacking)}.")
    if not isinstance(name, str) or not name.strip():
        raise LexstoreError(f"The names in `models` must be text that is not blank, not {name!r}.")
    if name in RESERVED_NAMES and not (isinstance(model, str) and model == name):
        raise LexstoreError(f"The name {name!r} means one of lexstore's own models. Choose another in `models`.")
