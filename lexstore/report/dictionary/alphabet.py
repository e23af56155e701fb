"""Puts words in the order of a language's alphabet, where a letter may be written with several characters."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import TypeVar

from lexstore.vocabulary.phonology import Phonology, sound_pattern

Item = TypeVar("Item")
MOST_HEADINGS = 100
"""A script with more initials than this, such as Chinese, is one list."""


class Alphabet:
    def __init__(self, letters: Iterable[str] = (), order: Sequence[str] = ()) -> None:
        """A letter that is not in `order` comes after those that are, by its place in Unicode."""
        self.letters = {*letters, *order}
        self.places = {letter: place for place, letter in enumerate(order)}
        self.has_capitals = any(letter != letter.lower() for letter in self.letters)
        self.split = sound_pattern(self.letters).findall

    @classmethod
    def of(cls, phonology: Phonology | None) -> "Alphabet":
        if phonology is None:
            return cls()
        return cls(order=phonology.alphabet) if phonology.alphabet else cls(phonology.sounds)

    def key(self, word: str) -> tuple[list[tuple[int, str, str]], str, str]:
        """Case, and accents and marks that the alphabet lacks, decide only between words that are otherwise equal."""
        places = [
            (self.places.get(letter, len(self.places)), _unaccented(letter.lower()), letter)
            for letter in self._letters_of(word)
        ]
        return places, word.lower(), word

    def sections(self, items: Sequence[Item], word: Callable[[Item], str]) -> list[tuple[str, list[Item]]]:
        """Items that are in order, under their initials."""
        groups = groupby(items, lambda item: self._letters_of(word(item))[0])
        sections = [(initial, list(members)) for initial, members in groups]
        return sections if len(sections) <= MOST_HEADINGS else [("", list(items))]

    def _letters_of(self, word: str) -> list[str]:
        written = self.split(unicodedata.normalize("NFC", word if self.has_capitals else word.lower()))
        letters = [self._letter(text) for text in written]
        return [letter for letter in letters if letter in self.letters or letter[:1].isalnum()] or written or [""]

    def _letter(self, text: str) -> str:
        return next((one for one in (text, text.lower()) if one in self.letters), None) or _unaccented(text.lower())


def _unaccented(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize(
        "NFC", "".join(c for c in unicodedata.normalize("NFD", text) if not "\u0300" <= c <= "\u036f")
    )
