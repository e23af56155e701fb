"""Every way in which a form can be read as two other forms of its language. Meaning plays no part here."""

import re
import tomllib
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

HAN = re.compile("[\u3400-\u9fff]")
SEPARATORS = (" ", "-", "\u200c", "\u05be")
# A changed ending needs this many letters before it, or nearly anything would match.
SHORTEST_STEM = 3
SPLIT_COLUMNS = {"language": str, "key": str, "left": str, "right": str, "joint": str, "usual_head": str}


@dataclass(frozen=True)
class Morphology:
    """One language's entry in morphology.toml, which explains the fields."""

    left: list[str] = field(default_factory=list)
    right: list[str] = field(default_factory=list)
    joiners: list[str] = field(default_factory=list)
    affixes: list[str] = field(default_factory=list)
    suffixes: list[str] = field(default_factory=list)
    open_head: str = "right"
    closed_head: str = "right"
    shortest: int = 3


def read_morphologies() -> dict[str, Morphology]:
    rules = tomllib.loads(Path(__file__).with_name("morphology.toml").read_text(encoding="utf-8"))["rules"]
    return {language: Morphology(**rule) for rule in rules for language in rule.pop("languages")}


def find_splits(wholes: pl.DataFrame, parts: pl.DataFrame) -> pl.DataFrame:
    """Split the forms of `wholes` into those of `parts`. Both have the columns language and key."""
    morphologies = read_morphologies()
    words = dict(parts.group_by("language").agg("key").iter_rows())
    rows = []
    for language, forms in wholes.group_by("language").agg(pl.col("key").unique()).iter_rows():
        morphology = morphologies.get(language, Morphology())
        splitter = Splitter(words.get(language, []), morphology)
        for form in forms:
            for left, right, joint in splitter.split(form):
                head = morphology.open_head if joint == "open" else morphology.closed_head
                rows.append((language, form, left, right, joint, head))
    splits = pl.DataFrame(rows, SPLIT_COLUMNS, orient="row").sort(pl.all())
    return splits.unique(["language", "key", "left", "right"], keep="first", maintain_order=True)


class Splitter:
    def __init__(self, words: Collection[str], morphology: Morphology) -> None:
        usable = sorted(set(words) - set(morphology.affixes))
        self.morphology = morphology
        self.lefts = combining_forms(usable, morphology.left)
        self.rights = combining_forms([word for word in usable if word not in morphology.suffixes], morphology.right)

    def split(self, form: str) -> Iterator[tuple[str, str, str]]:
        """Yield the parts' dictionary forms, and their joint: open (a space or the like), closed or linked."""
        for left_text, right_text, is_open in self.cuts(form):
            if left_text not in self.lefts or right_text in self.morphology.affixes:
                continue
            for left in self.lefts[left_text]:
                for right in self.rights.get(right_text, []):
                    if left != right and form not in (left, right):
                        unchanged = (left, right) == (left_text, right_text)
                        yield left, right, "open" if is_open else "closed" if unchanged else "linked"

    def cuts(self, form: str) -> Iterator[tuple[str, str, bool]]:
        for joiner in (*self.morphology.joiners, *SEPARATORS):
            if form.count(joiner) == 1:
                left, right = form.split(joiner)
                yield left, right, True
        if not any(separator in form for separator in SEPARATORS):
            for at in range(self.morphology.shortest, len(form) - self.morphology.shortest + 1):
                yield form[:at], form[at:], False


def combining_forms(words: list[str], endings: list[str]) -> dict[str, list[str]]:
    """Map each shape that a word can have in a compound to the words that have it."""
    shapes = {word: [word] for word in words if not any(separator in word for separator in SEPARATORS)}
    simple_words = list(shapes)
    for ending in endings:
        old, new = ending.split(">")
        for word in simple_words:
            stem = word.removesuffix(old)
            if word.endswith(old) and (len(stem) >= SHORTEST_STEM or (HAN.match(stem) and len(stem + new) > 1)):
                shapes.setdefault(stem + new, []).append(word)
    return shapes
