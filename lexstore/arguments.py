"""Takes the API's arguments as people give them: one string for a list, and NumPy's numbers for Python's."""

from collections.abc import Callable, Sequence
from functools import wraps
from inspect import signature
from types import UnionType
from typing import Any, ParamSpec, TypeVar, Union, get_args, get_origin

import numpy as np
import polars as pl

Parameters = ParamSpec("Parameters")
Returned = TypeVar("Returned")


def plain_arguments(function: Callable[Parameters, Returned]) -> Callable[Parameters, Returned]:
    """The function then gets Python's own numbers, and a list wherever its annotation asks for one."""
    declared = signature(function)

    @wraps(function)
    def call(*positional: Parameters.args, **named: Parameters.kwargs) -> Returned:
        bound = declared.bind(*positional, **named)
        for name, value in bound.arguments.items():
            bound.arguments[name] = _plain(_listed(value, declared.parameters[name].annotation))
        return function(*bound.args, **bound.kwargs)

    return call


def _listed(value: Any, annotation: Any) -> Any:
    alternatives = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)
    if not any(get_origin(alternative) is Sequence for alternative in alternatives):
        return value
    if isinstance(value, np.ndarray | pl.Series | set | frozenset):
        return sorted(value) if isinstance(value, set | frozenset) else list(value)
    # Where text is a choice of its own, it names a file or is a query.
    return [value] if isinstance(value, str | int | float | np.generic) and str not in alternatives else value


def _plain(value: Any) -> Any:
    if isinstance(value, np.number | np.bool | np.str_):
        return value.item()
    if type(value) in (list, tuple):
        return type(value)(map(_plain, value))
    return {key: _plain(item) for key, item in value.items()} if type(value) is dict else value
