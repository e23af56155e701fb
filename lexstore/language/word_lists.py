"""A language's word lists and word forms, from data/. A language without a file has none."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from lexstore.language.case import base_code

DATA = Path(__file__).parent / "data"


@dataclass(frozen=True)
class Language:
    code: str
    markers: Mapping[str, str] = field(default_factory=dict)
    alternative: str = "/"
    possessive: str = ""
    head_first: bool = False
    derived: Mapping[str, str] = field(default_factory=dict)
    idioms: Mapping[str, str] = field(default_factory=dict)
    stands_for: Mapping[str, str] = field(default_factory=dict)
    fillers: frozenset[str] = frozenset()
    negations: frozenset[str] = frozenset()
    suffixes: frozenset[str] = frozenset()
    prefixes: frozenset[str] = frozenset()
    function: frozenset[str] = frozenset()
    numerals: frozenset[str] = frozenset()
    core: frozenset[str] = frozenset()
    vague: frozenset[str] = frozenset()
    offensive: frozenset[str] = frozenset()
    sensitive: frozenset[str] = frozenset()
    names: frozenset[str] = frozenset()
    unsuitable: frozenset[str] = frozenset()

    @property
    def taboo(self) -> frozenset[str]:
        return self.offensive | self.sensitive

    @property
    def no_default_ideas(self) -> frozenset[str]:
        """The words that are ideas only when the user lists them."""
        return self.function | self.numerals | self.taboo | self.names | self.unsuitable

    def lemma(self, word: str) -> str | None:
        """The word that this is an inflected form of, if it is one."""
        import simplemma  # It is slow to import, and most commands need no lemma.
        from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

        lemma = simplemma.lemmatize(word, self.code) if word and self.code in SUPPORTED_LANGUAGES else word
        return None if lemma.lower() == word.lower() else lemma


@cache
def language(code: str | None) -> Language:
    """A store that names no language is read as English, whose lists match little else."""
    base = base_code(code) or "en"
    if base not in {path.stem for path in DATA.glob("??.toml")}:
        return Language(base)
    lists = tomllib.loads((DATA / f"{base}.toml").read_text("utf-8"))
    lists["derived"] = dict(pair.split(":") for pair in lists.get("derived", "").split())
    for name, words in lists.items():
        if isinstance(words, str) and name not in ("alternative", "possessive"):
            lists[name] = frozenset(words.split())
    return Language(base, **lists)
