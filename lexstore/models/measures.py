"""The numbers that describe a prediction."""

import numpy as np

from lexstore.arrays import Floats, unit_rows


def measures(predicted: Floats, left: Floats, right: Floats, gold: Floats) -> dict[str, Floats]:
    """Columns of the `measures` view. A prediction of all zeros has cosines of zero."""
    direction = unit_rows(predicted)

    def cosine_with(vectors: Floats) -> Floats:
        return np.einsum("ij,ij->i", direction, unit_rows(vectors)).clip(-1, 1)

    columns = {
        "cosine": cosine_with(gold),
        "left_proximity": cosine_with(left),
        "right_proximity": cosine_with(right),
        "predicted_norm": np.linalg.norm(predicted, axis=1),
        "gold_norm": np.linalg.norm(gold, axis=1),
    }
    return {name: values.astype(np.float64) for name, values in columns.items()}
