"""Models fitted to one set of compounds, each when it is first needed."""

from collections.abc import Mapping
from io import BytesIO
from threading import RLock
from typing import get_args

import numpy as np

from lexstore.arrays import Floats
from lexstore.choices import Fit
from lexstore.errors import require_one_of
from lexstore.models.base import Model, Restorable
from lexstore.models.compounds import Compounds
from lexstore.models.selection import Selection, new_model

FITS = get_args(Fit)


class Fits:
    def __init__(
        self,
        compounds: Compounds,
        ridge: float = 0.0,
        intercept: bool = False,
        saved: Mapping[str, bytes] | None = None,
        selection: Selection | None = None,
    ) -> None:
        """`saved` holds what `packed` gave for these same compounds. `selection` has the user's own models."""
        self.selection = selection or {}
        self.compounds, self.ridge, self.intercept, self._saved = compounds, ridge, intercept, saved or {}
        self._models: dict[str, Model] = {}
        self._predictions: dict[tuple[str, str], Floats] = {}
        self._lock = RLock()  # DuckDB calls a UDF from several threads

    def model(self, name: str) -> Model:
        with self._lock:
            if name not in self._models:
                model = new_model(name, self.selection, self.ridge, self.intercept)
                if name in self._saved and isinstance(model, Restorable):
                    learnt = np.load(BytesIO(self._saved[name]), allow_pickle=False)
                    model.restore(self.compounds.pairs, self.compounds.gold, dict(learnt))
                else:
                    model.fit(self.compounds.pairs, self.compounds.gold)
                self._models[name] = model
            return self._models[name]

    def adopt(self, name: str, model: Model) -> None:
        """Use a model that is fitted already."""
        self._models[name] = model

    def packed(self, name: str) -> bytes | None:
        """What a slow model has learnt, as an .npz file."""
        model, file = self.model(name), BytesIO()
        if not isinstance(model, Restorable):
            return None
        np.savez(file, **model.learnt())  # type: ignore[arg-type]
        return file.getvalue()

    def on(self, compounds: Compounds) -> "Fits":
        """The same models for other compounds."""
        return Fits(compounds, self.ridge, self.intercept, selection=self.selection)

    def predictions(self, name: str, fit: str) -> Floats:
        """One row a compound."""
        require_one_of("fit", fit, FITS)
        with self._lock:
            if (name, fit) not in self._predictions:
                model, pairs, gold = self.model(name), self.compounds.pairs, self.compounds.gold
                predicted = model.predict(pairs) if fit == "in_sample" else model.leave_one_out(pairs, gold)
                self._predictions[name, fit] = predicted
            return self._predictions[name, fit]
