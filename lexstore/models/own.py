"""Gives a model of the user's own the whole interface of a shipped one."""

from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, Self

import numpy as np

from lexstore.arrays import Floats, Ints
from lexstore.errors import LexstoreError
from lexstore.models.base import Model, Pairs


class Estimator(Protocol):
    """Any object with `fit(pairs, gold)` and `predict(pairs)`, or a scikit-learn regressor."""

    def fit(self, pairs: Any, gold: Any, /) -> Any: ...

    def predict(self, pairs: Any, /) -> Any: ...


@dataclass
class OwnModel(Model):
    """Each fit trains a new copy of `template` on copies of the arrays, so no fit can see into another."""

    name: str
    template: Any
    fitted: Any = field(default=None, init=False, repr=False)

    def __deepcopy__(self, memo: object) -> Self:
        return replace(self)

    def fit(self, pairs: Pairs, gold: Floats) -> Self:
        self.fitted = self._unfitted()
        self.fitted.fit(self._inputs(pairs), gold.astype(np.float64 if self._is_regressor else gold.dtype))
        return self

    def predict(self, pairs: Pairs) -> Floats:
        return self._checked(self.fitted.predict(self._inputs(pairs)), pairs) if len(pairs) else pairs.u.copy()

    def leave_one_out(self, pairs: Pairs, gold: Floats) -> Floats:
        if getattr(type(self.template), "leave_one_out", Model.leave_one_out) is Model.leave_one_out:
            return self.cross_validated(pairs, gold, getattr(self.template, "folds", self.folds))
        return self._checked(self.fitted.leave_one_out(self._inputs(pairs), gold.copy()), pairs)

    def leanings(self, pair: Pairs) -> tuple[Ints, Floats]:
        return self.fitted.leanings(pair) if hasattr(self.fitted, "leanings") else super().leanings(pair)

    @property
    def _is_regressor(self) -> bool:
        """Whether it follows scikit-learn's conventions."""
        return hasattr(self.template, "get_params") and not isinstance(self.template, Model)

    def _unfitted(self) -> Any:
        try:
            # A clone forgets an earlier fit, from which `warm_start` would bring in the held-out words.
            return getattr(type(self.template), "__sklearn_clone__", deepcopy)(self.template)
        except TypeError as error:
            raise LexstoreError(
                f"The model {self.name} cannot be copied for each fit: {error}. Make that part in `fit`."
            ) from error

    def _inputs(self, pairs: Pairs) -> Pairs | Floats:
        if self._is_regressor:
            return np.concatenate([pairs.u, pairs.v], axis=1, dtype=np.float64)
        return pairs[np.arange(len(pairs))]

    def _checked(self, predicted: Any, pairs: Pairs) -> Floats:
        vectors = np.array(predicted, np.float32)
        if vectors.shape != pairs.u.shape:
            raise LexstoreError(
                f"The model {self.name} must predict one vector a pair, in an array of shape {pairs.u.shape}, "
                f"but gave {'None' if predicted is None else vectors.shape}."
            )
        if broken := int((~np.isfinite(vectors).all(axis=1)).sum()):
            raise LexstoreError(
                f"{broken:,} predictions of the model {self.name} have NaN or infinity. "
                "Give zeros where it has no prediction."
            )
        return vectors
