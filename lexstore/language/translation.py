"""Says the glosses of other languages in English, from the tables that scripts/cut_translations.py writes."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import polars as pl

from lexstore.language.case import fold_case
from lexstore.language.glosses import WORD_BREAKS, read_gloss
from lexstore.language.word_lists import DATA, language

LANGUAGE_NAMES = {
    "de": "German",
    "es": "Spanish",
    "fr": "French",
    "it": "Italian",
    "ja": "Japanese",
    "nl": "Dutch",
    "pl": "Polish",
    "pt": "Portuguese",
    "ru": "Russian",
    "zh": "Mandarin",
}
FORMS_FILE = DATA / "translation-forms.parquet"
SENSES_FILE = DATA / "translation-senses.parquet"
MARKERS = {"noun": "the ", "verb": "to ", "adjective": "to be "}
RECOGNISED_SHARE = 0.4
"""A list may be in a language whose table has this share of its glosses as they stand."""


@dataclass(frozen=True)
class EnglishSense:
    word: str
    pos: str
    is_usual_pos: bool
    note: str | None
    """The start of its definition, where it is not the word's commonest sense."""
    cues: str
    """The words of its definition and of its kinds, by which a note in the user's gloss can pick it."""

    @property
    def gloss(self) -> str:
        marker = "" if self.pos == "adjective" and self.is_usual_pos else MARKERS.get(self.pos, "")
        return f"{marker}{self.word} ({self.note})" if self.note else f"{marker}{self.word}"


def lookup_key(form: str) -> str:
    """Russian learners' lists mark the stress, and most writers leave the dots off ё."""
    composed = unicodedata.normalize("NFKC", form).replace("\u0301", "").replace("’", "'")
    return fold_case(composed).replace("ё", "е")


@cache
def _english_senses() -> list[EnglishSense]:
    return [EnglishSense(*row) for row in pl.read_parquet(SENSES_FILE).iter_rows()]


class Translator:
    def __init__(self, code: str) -> None:
        self.language = language(code)
        self.entries: dict[str, list[tuple[int, bool]]] = {}
        """For each key, its senses from the likeliest, and whether the word has a capital in that sense."""
        rows = pl.scan_parquet(FORMS_FILE).filter(language=code).select("key", "sense", "has_capital").collect()
        for key, sense, has_capital in rows.iter_rows():
            self.entries.setdefault(key, []).append((sense, has_capital))

    def translate(self, text: str, tag: str | None = None) -> str | None:
        """An English gloss for the likeliest meaning, or None. `tag` is the user's part of speech."""
        gloss = read_gloss(text, self.language, tag)
        # In `zu Hause` or `sich freuen`, what looks like a marker is part of the entry.
        whole = self._listed(gloss.whole) if gloss.pos != "noun" and not tag else []
        found = [senses for senses in (whole, *map(self._senses, gloss.alternatives)) if senses]
        if not found:
            return self._word_by_word(gloss.alternatives[0], gloss.pos) if gloss.alternatives else None
        cues = {sense.word for note in gloss.notes for sense in self._senses(note)}

        def fit(sense: EnglishSense) -> tuple[bool, int]:
            shared = sum(any(other.word == sense.word for other in senses) for senses in found)
            return sense.pos == gloss.pos, shared + 2 * len(cues.intersection(sense.cues.split()))

        return max(found[0], key=fit).gloss

    def is_listed(self, text: str) -> bool:
        return any(lookup_key(word) in self.entries for word in read_gloss(text, self.language).alternatives)

    def _listed(self, word: str) -> list[EnglishSense]:
        """Those whose case is as typed come first, as German `Arm` is a noun and `arm` is not."""
        entries = sorted(self.entries.get(lookup_key(word), []), key=lambda entry: entry[1] != word[0].isupper())
        return [_english_senses()[sense] for sense, _ in entries]

    def _senses(self, word: str) -> list[EnglishSense]:
        return self._listed(word) or self._listed(self.language.lemma(word) or word)

    def _word_by_word(self, phrase: str, pos: str) -> str | None:
        """A phrase of two words that are both known, such as `hoja de roble`, with its head last."""
        words = [word for word in WORD_BREAKS.split(phrase) if word.lower() not in self.language.function]
        senses = [self._senses(re.sub(r"^\w'", "", word)) for word in words]
        if len(senses) != 2 or not all(senses):
            return None
        modifier, head = (found[0] for found in (senses[::-1] if self.language.head_first else senses))
        if "verb" in (pos, head.pos):
            return f"to {head.word} {modifier.word}"
        return f"{MARKERS['noun'] if head.pos == 'noun' else ''}{modifier.word} {head.word}"


translator = cache(Translator)


def likely_language(glosses: Sequence[str]) -> str | None:
    """The code of the language whose table has most of the glosses, if it has enough."""
    counts = {code: sum(map(translator(code).is_listed, glosses)) for code in LANGUAGE_NAMES}
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] >= max(1, RECOGNISED_SHARE * len(glosses)) else None
