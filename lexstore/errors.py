"""The errors and the warning that lexstore raises on purpose."""

import difflib
import warnings
from collections.abc import Iterable
from contextvars import ContextVar

ON_COMMAND_LINE = ContextVar("on_command_line", default=False)


class LexstoreError(Exception):
    """Something the user can mend. The message names the cause."""


class SourceError(LexstoreError):
    """An input file cannot be read as what it should be."""

    def __init__(self, source: object, cause: str, line: int | None = None) -> None:
        super().__init__(f"{source}, line {line}: {cause}" if line else f"{source}: {cause}")
        self.source = source


class StoreBusyError(LexstoreError):
    """Another connection holds the store's file."""


class LexstoreWarning(UserWarning):
    """The work went on, but the user should know this about the result."""


def note(message: str) -> None:
    warnings.warn(message, LexstoreWarning, stacklevel=2)


def did_you_mean(name: str, choices: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing where no choice is close."""
    close = difflib.get_close_matches(name, list(choices), n=1)
    return f" Did you mean {close[0]!r}?" if close else ""


def counted(number: int, singular: str, plural: str | None = None) -> str:
    """`1 root` or `2 roots`. Give `plural` for a phrase, or a word that does not just add an s."""
    return f"{number:,} {singular if number == 1 else plural or f'{singular}s'}"


def first_few(items: Iterable[object], most: int = 8) -> str:
    """A comma-separated list that stays short however many items there are."""
    names = [str(item) for item in items]
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def require_one_of(kind: str, name: str, choices: Iterable[str]) -> None:
    choices = list(choices)
    if name not in choices:
        known = f"Choose from {first_few(choices, 30)}." if choices else "The store has none."
        raise LexstoreError(f"There is no {kind} {name!r}.{did_you_mean(name, choices)} {known}")


def option(parameter: str, value: object = None) -> str:
    """A parameter as the user would give it: `--by length` on the command line, and `by='length'` in Python."""
    if not ON_COMMAND_LINE.get():
        return f"`{parameter}`" if value is None else f"{parameter}={value!r}"
    flag = f"--{parameter.replace('_', '-')}"
    return flag if value is None or value is True else f"{flag} {value}"
