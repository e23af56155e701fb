"""Improves a vocabulary of two-root words by letting compounds be parts."""

from collections import ChainMap, Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import inf

import polars as pl

from lexstore.vocabulary.constraints import WORDS, compound_bounds, use_caps
from lexstore.vocabulary.forms import Forms
from lexstore.vocabulary.idea import Idea, Parts
from lexstore.vocabulary.settings import Settings
from lexstore.vocabulary.structure import first_meanings, roots_of

LENGTH_COST = 0.15
"""The share of its quality that a word loses for each root beyond two."""
MOST_ROUNDS = 4


def lengthened(ideas: Sequence[Idea], allowed: pl.DataFrame, settings: Settings) -> list[Idea]:
    """Takes each candidate that gains, the best first, until a round over them changes nothing."""
    words = WordGraph(ideas, allowed, settings)
    rows = allowed.filter(~pl.col("pinned")).with_columns(merit=pl.col("quality") + pl.col("bonus"))
    if words.least <= len(words.parts) and not settings.closed_roots:
        rows = rows.filter(pl.col("merit") > settings.threshold)
    candidates = rows.sort("merit", descending=True, maintain_order=True).select(*WORDS, "quality", "merit").rows()
    for _ in range(MOST_ROUNDS):
        taken = [words.offer(gloss, (left, right), *scores) for gloss, left, right, *scores in candidates]
        if not any(taken):
            break
    return [idea.with_parts(words.parts.get(idea.gloss)) for idea in ideas]


class WordGraph:
    """A legal vocabulary: no cycle, no word too long, and no two words of the same pair or the same roots."""

    def __init__(self, ideas: Sequence[Idea], allowed: pl.DataFrame, settings: Settings) -> None:
        self.settings, self.first, self.caps = settings, first_meanings(ideas), use_caps(ideas, settings)
        self.least, self.most = compound_bounds(ideas, settings)
        self.closed = {idea.gloss for idea in ideas if idea.stays_root} if settings.closed_roots else None
        self.parts = {idea.gloss: idea.parts for idea in ideas if idea.parts}
        self.forms = Forms(ideas, settings)
        self.roots = {gloss: self._merged(roots) for gloss, roots in roots_of(ideas).items()}
        self.sequences = Counter(self.roots.values())
        self.pairs = Counter(frozenset(self._merged(parts)) for parts in self.parts.values() if len(parts) == 2)
        self.users: defaultdict[str, set[str]] = defaultdict(set)
        for gloss, parts in self.parts.items():
            for part in self._merged(parts):
                self.users[part].add(gloss)
        pairs = [(gloss, *parts) for gloss, parts in self.parts.items() if len(parts) == 2]
        chosen = allowed.join(pl.DataFrame(pairs, dict.fromkeys(WORDS, pl.String), orient="row"), WORDS, "semi")
        self.quality: dict[str, float] = dict(chosen.select("idea", "quality").rows())
        self.merit: dict[str, float] = dict(chosen.select("idea", pl.col("quality") + pl.col("bonus")).rows())

    def offer(self, gloss: str, parts: Parts, quality: float, merit: float) -> bool:
        """Makes `parts` the word for `gloss` if that is legal and gains."""
        worth = self._worth(gloss)
        if merit <= worth or not self._has_room(gloss, parts):
            return False
        changed = self._roots_after(gloss, parts)
        if changed is None:
            return False
        users = (user for user in changed if user != gloss)
        cost = _length_cost(quality, len(changed[gloss]) - 2) + sum(
            _length_cost(self.quality.get(user, 0), len(changed[user]) - len(self.roots[user])) for user in users
        )
        if merit - cost - self._reuse_cost(gloss, parts) <= worth + 1e-9:
            return False
        if self.forms.stems and self._would_mislead(gloss, parts, changed):
            return False
        self._replace(gloss, parts, changed)
        self.quality[gloss], self.merit[gloss] = quality, merit
        return True

    def _would_mislead(self, gloss: str, parts: Parts, changed: Mapping[str, Parts]) -> bool:
        structure = ChainMap({gloss: parts}, self.parts)
        return any(self.forms.is_faulty(self.forms.stems_of(structure[word], structure)) for word in changed)

    def _merged(self, parts: Parts) -> Parts:
        return tuple(self.first.get(part, part) for part in parts)

    def _worth(self, gloss: str) -> float:
        """What a candidate must beat: the idea's present word, or its being a root."""
        if gloss in self.parts:
            return self.merit[gloss] - _length_cost(self.quality[gloss], len(self.roots[gloss]) - 2)
        if self.most is not None and len(self.parts) >= self.most:
            return inf
        return -inf if len(self.parts) < self.least else self.settings.threshold

    def _has_room(self, gloss: str, parts: Parts) -> bool:
        merged = self._merged(parts)
        if self.pairs[frozenset(merged)]:
            return False
        if self.closed is not None and not all(part in self.closed or part in self.parts for part in parts):
            return False
        return all(len(self.users[part] - {gloss}) < self.caps[part] for part in merged if part in self.caps)

    def _reuse_cost(self, gloss: str, parts: Parts) -> float:
        def squares_added(of: Parts) -> int:
            return sum(2 * (len(self.users[part]) - (gloss in self.users[part])) + 1 for part in self._merged(of))

        return self.settings.effective_reuse_penalty * (squares_added(parts) - squares_added(self.parts.get(gloss, ())))

    def _roots_after(self, gloss: str, parts: Parts) -> dict[str, Parts] | None:
        """The roots of the word and of each word that holds it, or None where the change is not legal."""
        if sum(len(self.roots.get(part, (part,))) for part in parts) > self.settings.max_parts:
            return None
        holders, waiting = {gloss}, [gloss]
        while waiting:
            found = self.users[waiting.pop()] - holders
            holders |= found
            waiting += found
        if not holders.isdisjoint(parts):
            return None
        changed: dict[str, Parts] = {}
        # A word has more roots than any of its parts, so each of these comes after its parts.
        for word in sorted(holders, key=lambda word: (len(self.roots.get(word, ())), word)):
            of = self._merged(parts if word == gloss else self.parts[word])
            changed[word] = tuple(root for part in of for root in changed.get(part) or self.roots.get(part, (part,)))
            if len(changed[word]) > max(self.settings.max_parts, len(self.roots.get(word, ()))):
                return None
        is_taken = any(self.sequences[roots] > (self.roots.get(word) == roots) for word, roots in changed.items())
        return None if is_taken or len(set(changed.values())) < len(changed) else changed

    def _replace(self, gloss: str, parts: Parts, changed: Mapping[str, Parts]) -> None:
        if earlier := self._merged(self.parts.get(gloss, ())):
            self.pairs[frozenset(earlier)] -= 1
        for part in earlier:
            self.users[part].discard(gloss)
        self.pairs[frozenset(self._merged(parts))] += 1
        for part in self._merged(parts):
            self.users[part].add(gloss)
        self.sequences.subtract(self.roots[word] for word in changed if word in self.roots)
        self.sequences.update(changed.values())
        self.roots |= changed
        self.parts[gloss] = parts


def _length_cost(quality: float, extra_roots: int) -> float:
    return LENGTH_COST * abs(quality) * extra_roots
