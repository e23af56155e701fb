"""Looks glosses up among the words that a store knows, and picks out its common content words."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from lexstore.language.case import fold_case
from lexstore.language.parts_of_speech import is_name_or_function, part_of_speech
from lexstore.language.word_lists import Language

DEFAULT_IDEAS = 3000
WELL_DEFINED = 0.5
"""Where this fraction of the common words have a definition, one without is a name or an inflected form."""
FEW_EDGES = 8
NOT_OF_A_WORD = re.compile(r"[\d'’.]")


@dataclass(frozen=True)
class Word:
    word: str
    frequency: float | None
    line: int | None
    tag: str | None
    has_vector: bool
    senses: list[str]
    """The part of speech of each of its definitions."""
    edges: int

    @property
    def says_something(self) -> bool:
        return self.has_vector or bool(self.senses) or self.edges > 0


class Lexicon:
    """What a store knows of some words."""

    def __init__(self, language: Language, words: Iterable[Word]) -> None:
        """The commonest `words` come first."""
        self.language = language
        self.words = {word.word: word for word in words}
        known = [word for word in reversed(self.words) if self.words[word].says_something]
        self._ignoring_case = {fold_case(word, language.code): word for word in known}

    def spelled(self, text: str) -> str | None:
        """The store's word for a text: itself, or else the commonest that differs only in case."""
        if text in self.words and self.words[text].says_something:
            return text
        return self._ignoring_case.get(fold_case(text, self.language.code))

    def lemma(self, text: str) -> str | None:
        lemma = self.language.lemma(text.lower())
        return lemma and self.spelled(lemma)

    def look_up(self, text: str) -> str | None:
        return self.spelled(text) or self.lemma(text)


def content_words(commonest: list[str], lexicon: Lexicon, most: int) -> list[str]:
    """The `most` commonest that are neither names, function words nor inflected forms."""
    lists = lexicon.language
    words = [lexicon.words[word] for word in commonest if lexicon.words[word].says_something]
    top = words[:DEFAULT_IDEAS]
    needs_sense = len(top) > 100 and sum(bool(word.senses) for word in top) > WELL_DEFINED * len(top)
    needs_edges = len(top) > 100 and sum(word.edges >= FEW_EDGES for word in top) > WELL_DEFINED * len(top)
    left_out = lists.no_default_ideas
    # German capitalises its nouns, so a capital marks a name only where capitals are few.
    capitals_are_names = sum(word.word[0].isupper() for word in top) < len(top) / 4

    def is_content(word: Word) -> bool:
        text = word.word
        if text.lower() in left_out or is_name_or_function(word.tag):
            return False
        if not text.isalpha() and (NOT_OF_A_WORD.search(text) or not any(map(str.isalpha, text))):
            return False
        if (capitals_are_names and text[0].isupper()) or (needs_edges and word.edges < FEW_EDGES):
            return False
        if len(top) > 100 and text.isascii() and len(text) < 3 and text not in lists.core:
            return False
        if needs_sense and not any(part_of_speech(sense) or not sense for sense in word.senses):
            return False
        return text in lists.core or not _is_inflected(word, lexicon)

    # A word is as common as all its forms together: people speak of vegetables more than of a vegetable.
    totals = {word.word: word.frequency or 0 for word in words if is_content(word)}
    for word in words:
        if word.word not in totals and word.word not in left_out and (lemma := lexicon.lemma(word.word)) in totals:
            totals[lemma] += word.frequency or 0
    return sorted(totals, key=lambda word: -totals[word])[:most]


def _is_inflected(word: Word, lexicon: Lexicon) -> bool:
    """`seed` and `morning` only look it: they are nouns that the edges know about as well as their seeming lemma."""
    lemma = lexicon.lemma(word.word)
    if lemma is None:
        return False
    if "noun" not in map(part_of_speech, word.senses):
        return True
    return word.edges < lexicon.words[lemma].edges / 3
