"""Finds the ideas that a user means when they type a gloss, or glosses with a plus between."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from lexstore.errors import did_you_mean
from lexstore.language.case import fold_case
from lexstore.language.glosses import read_gloss
from lexstore.language.word_lists import Language
from lexstore.vocabulary.idea import Parts


class Glosses:
    """With a `language`, a gloss is also found by a word that it offers: `the eye` by `eye`."""

    def __init__(self, glosses: Iterable[str], language: Language | None = None) -> None:
        self.exact = dict.fromkeys(glosses)
        self.language = language
        self.most_pluses = max((gloss.count("+") for gloss in self.exact), default=0)
        self.folded = defaultdict(list)
        for gloss in self.exact:
            self.folded[self._folded(gloss)].append(gloss)

    def _folded(self, gloss: str) -> str:
        code = self.language.code if self.language else None
        return " ".join(fold_case(unicodedata.normalize("NFKC", gloss), code).split())

    @cached_property
    def _by_word(self) -> dict[str, list[tuple[str, str]]]:
        """For each word that a gloss offers, the gloss and its part of speech."""
        index = defaultdict(list)
        for gloss in self.exact if self.language else ():
            assert self.language
            read = read_gloss(self._folded(gloss), self.language)
            for word in set(read.alternatives):
                index[word].append((gloss, read.pos))
        return index

    def fitting(self, typed: str) -> list[str]:
        typed = typed.strip()
        whole = [typed] if typed in self.exact else self.folded.get(self._folded(typed), [])
        if whole or not self.language:
            return whole
        read = read_gloss(self._folded(typed), self.language)
        if len(read.alternatives) != 1 or read.notes:
            return []
        offered = self._by_word.get(read.alternatives[0], [])
        return [gloss for gloss, pos in offered if not pos or read.pos in ("", pos)]

    def find(self, typed: str) -> str | None:
        matches = self.fitting(typed)
        return matches[0] if len(matches) == 1 else None

    def missing(self, typed: str) -> str:
        if matches := self.fitting(typed):
            return f"{typed.strip()!r} could be {' or '.join(map(repr, matches))}. Give one."
        return f"{typed.strip()!r} is not among the ideas.{did_you_mean(typed.strip(), self.exact)}"

    def sequence(self, typed: str) -> Parts | None:
        """The ideas of `a`, `a + b` or `a + b + c`, where each is found."""
        pieces = typed.split("+")
        tails: dict[int, Parts] = {len(pieces): ()}
        for start in reversed(range(len(pieces))):
            for end in range(start + 1, start + self.most_pluses + 2):  # A gloss may hold a plus itself.
                if end in tails and (gloss := self.find("+".join(pieces[start:end]))):
                    tails[start] = (gloss, *tails[end])
        return tails.get(0)

    def parts(self, typed: str) -> Parts | None:
        found = self.sequence(typed)
        return found if found and len(found) > 1 else None

    def fault(self, typed: str) -> str:
        """Why `parts` finds none."""
        pieces = typed.split("+")
        unknown = next((piece for piece in pieces if not self.find(piece)), None) if len(pieces) > 1 else None
        return "write the parts as a + b." if unknown is None else self.missing(unknown)

    def listed(self, typed: str) -> dict[str, Parts | None]:
        """Each piece of `a + b | c + d`, with the parts that it names. Lines, semicolons and commas separate too."""
        pieces = [typed] if self.parts(typed) else re.split(r" \| |\n", typed)
        pieces = [part for piece in pieces for part in ([piece] if self.parts(piece) else re.split("[;|,]", piece))]
        return {piece.strip(): self.parts(piece) for piece in pieces if piece.strip()}
