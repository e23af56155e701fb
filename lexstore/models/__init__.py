"""Composition models on NumPy arrays, and the UDFs that wrap them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lexstore.models.base import Model, Pairs

__all__ = ["Model", "Pairs"]


def __getattr__(name: str) -> Any:
    # The help reads the registry, and should not wait for NumPy.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("lexstore.models.base"), name)
