"""What the page calls each column and value, so that a table and a chart name one thing alike."""

from collections.abc import Iterable
from typing import Any

HEADINGS = {
    "aic": "AIC",
    "delta_aic": "AIC minus the baseline's",
    "r_squared": "R²",
    "sd": "SD over splits",
    "edf": "Degrees of freedom",
    "importance": "Rise in AIC",
    "se": "Standard error",
    "n": "Words",
    "pos": "Part of speech",
    "part": "Tested on",
    "other": "Compared with",
    "low": "95% from",
    "high": "95% to",
    "wins": "Splits won",
    "top10": "In the best ten",
    "novel_accuracy": "Accuracy among held-out words",
    "length": "Length in characters",
    "hermit": "A constituent has no family",
    "hermit_share": "A constituent has no family",
    "family_size": "Smaller family in training (at least)",
    "left_family": "Left family size",
    "right_family": "Right family size",
    "mean_left_size": "Mean left family size",
    "mean_right_size": "Mean right family size",
    "median_smaller_size": "Median smaller family size",
    "raw_frequency": "Frequency",
    "cosine": "Prediction's cosine",
    "cosine_in_sample": "Cosine in sample",
    "gold_norm": "Compound's norm",
    "predicted_norm": "Prediction's norm",
    "ngram_norm": "Norm of ngram's prediction",
    "correlation": "Correlation (r)",
    "divergence": "Mean difference",
    "held_out_rank": "Held-out rank",
    "precedents": "Who says it so",
    "flaws": "Weak points",
    "rt": "Reaction time",
    "left_out": "Why the models lack it",
    "rival": "Could be taken for",
    "examples": "Their words",
    "left_link": "Link to the first part",
    "right_link": "Link to the last part",
    "subset": "Group",
}
PARTS = {"test": "Held out", "train": "Training"}
FITS = {"leave_one_out": "Leave one out", "in_sample": "In sample"}
VALUES = {"part": PARTS, "fit": FITS}
MODELS = {
    "additive": "adds the two constituents' vectors",
    "caoss": "multiplies each constituent's vector by a matrix that is fitted to all compounds",
    "cam": "works by analogy: it shifts each constituent as the other one's family shifts its partners",
    "cam_centroid": "averages the compounds in the two constituents' families",
    "ngram": "predicts from the word's spelling",
    "composer": "learns how to blend the constituents and their relatives",
    "contrast": "builds on composer, and is trained to tell a compound from its rivals",
}


def heading(column: str) -> str:
    return HEADINGS.get(column) or capitalised(column.replace("_", " "))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def in_sentence(name: str) -> str:
    """A heading without its capital, unless it is an abbreviation."""
    return name if name[1:2].isupper() else name[:1].lower() + name[1:]


def enumerated(items: Iterable[str]) -> str:
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


def model_glossary(models: Iterable[str]) -> list[tuple[str, str]]:
    return [(model, f"{capitalised(MODELS.get(model, 'a model of your own'))}.") for model in models]


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def timestamp(row: dict[str, Any]) -> str:
    return f"{row['created_at']:%Y-%m-%d %H:%M} UTC"
