"""Spells the words of a vocabulary, and finds the spellings that would mislead."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby

from lexstore.vocabulary.idea import Idea, Parts
from lexstore.vocabulary.phonology import Phonology
from lexstore.vocabulary.settings import Settings
from lexstore.vocabulary.spelling import Spelling, Split
from lexstore.vocabulary.structure import compounds_in_order


class Forms:
    """A word is spelled from stems: roots, and compounds that have a spelling of their own."""

    def __init__(self, ideas: Sequence[Idea], settings: Settings) -> None:
        self.phonology = Phonology(settings.phonology) if settings.phonology else None
        self.spelling = Spelling(settings.joiner, self.phonology.junctions if self.phonology else ())
        self.parts = {idea.gloss: idea.parts for idea in ideas if idea.parts}
        self.stems = {idea.gloss: idea.form for idea in ideas if idea.form and not idea.parts}
        self.words = dict(self.stems)
        """The word of each idea that has a form, or whose parts all have words."""
        for idea in compounds_in_order(ideas):
            regular = self.spelled(idea.parts or ())
            if word := idea.form or regular:
                self.words[idea.gloss] = word
            if idea.form and idea.form != regular:
                self.stems[idea.gloss] = idea.form
        self.owners: dict[str, list[str]] = defaultdict(list)
        for gloss, form in self.stems.items():
            self.owners[form].append(gloss)

    def stems_of(self, parts: Parts, structure: Mapping[str, Parts] | None = None) -> Parts:
        """The glosses of a word's stems. `structure` gives the compounds' parts, where a search is changing them."""
        structure = self.parts if structure is None else structure
        stems: list[str] = []
        for part in parts:
            # A root that the search makes a compound loses its form.
            is_stem = part not in structure or (part in self.stems and part in self.parts)
            stems += (part,) if is_stem else self.stems_of(structure[part], structure)
        return tuple(stems)

    def spelled(self, parts: Parts) -> str | None:
        own = self._forms(self.stems_of(parts))
        return self.spelling.spell(own) if own else None

    def other_reading(self, parts: Parts) -> str | None:
        """A root, or other stems, that are spelled as these parts are."""
        split = self._other_split(self._forms(self.stems_of(parts)))
        return " + ".join(self.owners[form][0] for form in split) or None

    def forbidden_pattern(self, parts: Parts) -> str | None:
        """What the phonology forbids in the word, and not in its stems."""
        return self._forbidden(self._forms(self.stems_of(parts)))

    def is_faulty(self, stems: Parts) -> bool:
        """Whether the stems that have forms already split in two ways or are forbidden, so no new form can help."""
        return any(map(self._forbidden, self._runs(stems))) or self.is_ambiguous(stems)

    def is_ambiguous(self, stems: Parts) -> bool:
        return any(map(self._other_split, self._runs(stems)))

    def shared(self) -> list[list[str]]:
        """Groups of stems that have one form."""
        return [glosses for glosses in self.owners.values() if len(glosses) > 1]

    def _forms(self, stems: Parts) -> Split:
        """Nothing, where a stem has no form yet."""
        return tuple(self.stems[stem] for stem in stems) if all(stem in self.stems for stem in stems) else ()

    def _runs(self, stems: Parts) -> list[Split]:
        """Each stretch of two or more stems that have forms."""
        runs = (self._forms(tuple(run)) for _, run in groupby(stems, self.stems.__contains__))
        return [own for own in runs if len(own) > 1]

    def _other_split(self, own: Split) -> Split:
        return own and next(self.spelling.other_splits(self.spelling.spell(own), own, self.owners), ())

    def _forbidden(self, own: Split) -> str | None:
        return self.phonology.forbidden.first_match(self.spelling.spell(own), own) if own and self.phonology else None
