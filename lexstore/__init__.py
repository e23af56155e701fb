"""A lexicon store on DuckDB: predict the meanings of compound words, and invent guessable ones."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lexstore.errors import LexstoreError, LexstoreWarning, StoreBusyError

if TYPE_CHECKING:
    from lexstore.api import (
        BuildSummary,
        Compounds,
        Evaluation,
        Latency,
        Matching,
        Prediction,
        SearchResult,
        Store,
        Suggestions,
        build,
        init,
        open,
        register,
    )

__version__ = "0.2.0"
__all__ = [
    "BuildSummary", "Compounds", "Evaluation", "Latency", "LexstoreError", "LexstoreWarning",
    "Matching", "Prediction",
    "SearchResult", "Store", "StoreBusyError", "Suggestions", "build", "init", "open", "register",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    # DuckDB, Arrow and Polars take half a second to load, which `lexstore --help` should not pay.
    if name not in __all__:
        raise AttributeError(f"module 'lexstore' has no attribute {name!r}")
    return getattr(import_module("lexstore.api"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
