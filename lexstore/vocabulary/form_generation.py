"""Gives forms to roots, so that every word is its own, splits in one way only, and is unlike its neighbours."""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from random import Random

from lexstore.errors import LexstoreError
from lexstore.vocabulary.form_space import FormSpace
from lexstore.vocabulary.phonology import Phonology
from lexstore.vocabulary.similarity import RELATED, Relatedness, SoundIndex
from lexstore.vocabulary.spelling import Spelling

QUICK_DRAWS, THOROUGH_DRAWS = 40, 2_000
"""A length counts as full after so many draws. Filling it to the last form would favour the rarest sounds."""
MISFITS_FOR_EACH_LENGTH, LENGTHS_TRIED = 60, 4
"""How long to look for a form that suits a root's compounds."""
CROWDED_CHOICES = 24
NEIGHBOUR_COST = 0.02
LARGEST_SHARE = 0.5
"""No one length goes to more than this share of the roots, while there are longer forms."""


@dataclass(frozen=True)
class FormRequest:
    roots: Sequence[str]
    """All roots, those that most deserve a short form first."""
    given: Mapping[str, str]
    """The forms that stay: those of roots, and the compounds' own spellings."""
    compounds: Sequence[tuple[str, ...]]
    """The other compounds, each as its stems."""
    relatedness: Relatedness
    seed: int = 0
    unwanted: Collection[str] = field(default_factory=frozenset)


def generate_forms(request: FormRequest, phonology: Phonology, spelling: Spelling) -> dict[str, str]:
    """A form for each root that has none."""
    needed = [root for root in request.roots if root not in request.given]
    size = sum(FormSpace(phonology, phonology.min_syllables).sizes.values())
    most = 0
    # A short root rules out the longer forms that it would split, so a tight space holds more without any.
    for min_syllables in range(phonology.min_syllables, phonology.max_syllables + 1):
        space = FormSpace(phonology, min_syllables)
        if sum(space.sizes.values()) < len(needed):
            break
        generator = FormGenerator(request, space, spelling)
        if generator.run(needed):
            return {root: generator.forms[root] for root in needed}
        most = max(most, len(generator.forms) - len(request.given))
    usable = f" Only {most:,} could be used, as the rest are forbidden, taken, or would let a word split in two ways."
    raise LexstoreError(
        f"{len(needed):,} roots need a form, and the phonology has {size:,} forms of up to "
        f"{phonology.max_syllables} syllables.{usable if size >= len(needed) else ''} "
        "Add sounds or syllables, or raise max_syllables."
    )


class FormGenerator:
    def __init__(self, request: FormRequest, space: FormSpace, spelling: Spelling) -> None:
        self.request, self.spelling, self.phonology = request, spelling, space.phonology
        self.rank = {root: rank for rank, root in enumerate(request.roots) if root not in request.given}
        # A root of one sound is lost in its compounds, so there are none if that can be helped.
        self.lengths = [length for length in space.sizes if length > 1] or [1]
        self.fresh = {length: space.forms(length, Random(f"{request.seed} {length}")) for length in self.lengths}
        self.misfits: dict[int, deque[str]] = defaultdict(deque)
        """Forms that did not suit one root, and may suit another."""
        self.crowded: dict[int, deque[str]] = defaultdict(deque)
        """Forms that are one sound away from a root."""
        self.full: set[int] = set()
        self.forms = dict(request.given)
        self.taken = set(self.forms.values())
        self.index = SoundIndex(self.phonology.split)
        for gloss, form in self.forms.items():
            self.index.add(gloss, form)
        self.compounds_of: dict[str, list[tuple[str, ...]]] = defaultdict(list)
        for parts in request.compounds:
            for part in self.rank.keys() & parts:
                self.compounds_of[part].append(parts)
        self.length_of: dict[str, int] = {}

    def run(self, needed: Sequence[str]) -> bool:
        """False where the forms run out."""
        given = sorted(len(self.phonology.split(form)) for form in self.request.given.values())
        counts: Counter[int] = Counter()
        for root in needed:
            # A root that joins a spelled language is as long as the others of its rank.
            peer = len(given) * self.rank[root] // len(self.request.roots)
            if not self._assign(root, given[peer] if len(given) > len(needed) else 0):
                return False
            counts[length := self.length_of[root]] += 1
            if counts[length] >= LARGEST_SHARE * len(self.request.roots):
                self.full.add(length)
        redrawn: set[str] = set()
        while withdrawn := self._withdraw_faulty(redrawn):
            self.full.clear()
            if not all(
                self._assign(root, self.length_of[root]) for root in sorted(withdrawn, key=self.rank.__getitem__)
            ):
                return False
        return True

    def _assign(self, root: str, shortest: int) -> bool:
        lengths = sorted(self.lengths, key=lambda length: (length < shortest, abs(length - shortest)))
        for legal in (True, False):
            found = (
                self._distinct(root, [length for length in lengths if length not in self.full], QUICK_DRAWS, legal)
                or self._distinct(root, lengths, THOROUGH_DRAWS, legal)
                or self._least_confusable(root, legal)
            )
            if found:
                self.forms[root], self.length_of[root] = found
                self.taken.add(self.forms[root])
                self.index.add(root, self.forms[root])
                return True
        return False

    def _distinct(self, root: str, lengths: list[int], draws: int, legal: bool) -> tuple[str, int] | None:
        """A form that is two sounds or more from every root, and does not start as a related root does."""
        tried = 0
        for length in lengths:
            crowded = misfits = 0
            for form in chain(self.fresh[length], _drain(self.misfits[length])):
                if self.index.has_minimal_pair(form):
                    self.crowded[length].append(form)
                    crowded += 1
                elif not self._is_free(form):
                    crowded += 1
                elif (misfits > QUICK_DRAWS or not self._starts_as_related(root, form)) and self._fits(
                    root, form, legal
                ):
                    return form, length
                else:
                    self.misfits[length].append(form)
                    crowded, misfits = 0, misfits + 1
                if crowded == draws or misfits == MISFITS_FOR_EACH_LENGTH:
                    break
            if crowded == draws or not misfits:
                self.full.add(length)
            elif (tried := tried + misfits) >= MISFITS_FOR_EACH_LENGTH * LENGTHS_TRIED:
                break
        return None

    def _least_confusable(self, root: str, legal: bool) -> tuple[str, int] | None:
        """Where minimal pairs cannot be avoided, a form whose neighbours are unrelated to the root."""
        for length in sorted(self.lengths, reverse=True):
            fitting, looked_at = [], []
            waiting = chain(_drain(self.misfits[length]), _drain(self.crowded[length]), self.fresh[length])
            for form in islice(filter(self._is_free, waiting), MISFITS_FOR_EACH_LENGTH * LENGTHS_TRIED):
                looked_at.append(form)
                if self._fits(root, form, legal):
                    fitting.append(form)
                if len(fitting) == CROWDED_CHOICES:
                    break
            best = min(fitting, key=lambda form: self._confusability(root, form), default=None)
            for form in looked_at:
                (self.crowded if self.index.has_minimal_pair(form) else self.misfits)[length].append(form)
            if best:
                return best, length
        return None

    def _confusability(self, root: str, form: str) -> float:
        neighbours = self.index.minimal_pairs(form)
        return self.request.relatedness.highest(root, neighbours) + NEIGHBOUR_COST * len(neighbours)

    def _starts_as_related(self, root: str, form: str) -> bool:
        return self.request.relatedness.highest(root, self.index.same_start(form)) >= RELATED

    def _is_free(self, form: str) -> bool:
        if form in self.request.unwanted or self.spelling.can_swallow(form):
            return False
        return not any(self.spelling.splits(form, self.taken))

    def _fits(self, root: str, form: str, legal: bool) -> bool:
        """Whether the compounds that this form completes split in one way, and if `legal`, match nothing forbidden."""
        self.forms[root] = form
        self.taken.add(form)
        words = [(self.spelling.spell(own), own) for own in map(self._own, self.compounds_of.get(root, ())) if own]
        fits = not (legal and any(self._is_forbidden(word, own) for word, own in words)) and not any(
            any(self.spelling.other_splits(word, own, self.taken)) for word, own in words
        )
        self.taken.remove(self.forms.pop(root))
        return fits

    def _is_forbidden(self, word: str, own: tuple[str, ...]) -> bool:
        return word in self.request.unwanted or bool(self.phonology.forbidden.first_match(word, own))

    def _own(self, parts: tuple[str, ...]) -> tuple[str, ...]:
        """The forms of the parts, or nothing where one has none."""
        own = tuple(self.forms[part] for part in parts if part in self.forms)
        return own if len(own) == len(parts) else ()

    def _withdraw_faulty(self, redrawn: set[str]) -> list[str]:
        """Takes back each new form that gives an earlier word a second split, or leaves its compounds no legal form."""
        new = {self.forms[root]: root for root in self.rank}
        withdrawn = []
        for parts in chain(((gloss,) for gloss in list(self.forms)), self.request.compounds):
            if not (own := self._own(parts)):
                continue
            word = self.spelling.spell(own)
            splits = self.spelling.other_splits(word, own, self.taken)
            # A new form that is in both splits is not what makes them two.
            culprits = next(filter(None, ((Counter(split) - Counter(own)).keys() & new for split in splits)), None)
            if culprits:
                root = max((new[form] for form in culprits), key=self.rank.__getitem__)
            elif len(own) > 1 and (untried := (self.rank.keys() & parts) - redrawn) and self._is_forbidden(word, own):
                redrawn.add(root := min(untried, key=self.rank.__getitem__))
            else:
                continue
            self.index.remove(root, self.forms[root])
            self.taken.remove(self.forms.pop(root))
            withdrawn.append(root)
        return withdrawn


def _drain(forms: deque[str]) -> Iterator[str]:
    """Takes from the front, and stops before what is added meanwhile."""
    return (forms.popleft() for _ in range(len(forms)))
