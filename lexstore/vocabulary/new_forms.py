"""Decides which roots get a generated form, and which of them most deserve a short one."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from lexstore.arrays import Floats
from lexstore.errors import counted, note, option
from lexstore.vocabulary.form_generation import FormRequest, generate_forms
from lexstore.vocabulary.forms import Forms
from lexstore.vocabulary.idea import COMPOUND, Idea
from lexstore.vocabulary.settings import Settings
from lexstore.vocabulary.similarity import Relatedness

USES_WEIGHT = 0.15
"""What each doubling of a root's uses is worth, where the commonest idea has 1 and the rarest 0."""


@dataclass(frozen=True)
class IdeaUsage:
    """What a store knows that bears on the forms."""

    commonest: Sequence[str]
    """The glosses whose frequency is known, the commonest first."""
    vectors: Mapping[str, Floats]
    offensive: Collection[str]
    """Words of the store's language that no form should happen to be."""


def with_generated_forms(ideas: Sequence[Idea], settings: Settings, usage: IdeaUsage) -> list[Idea]:
    forms = Forms(ideas, settings)
    roots = [idea.gloss for idea in ideas if not idea.parts and (idea.form or _is_to_be_a_root(idea, settings))]
    if not forms.phonology or all(root in forms.stems for root in roots):
        return list(ideas)
    compounds = [forms.stems_of(parts) for gloss, parts in forms.parts.items() if gloss not in forms.stems]
    uses = Counter(stem for stems in compounds for stem in stems)
    commonness = {gloss: 1 - math.log(rank, len(usage.commonest) + 1) for rank, gloss in enumerate(usage.commonest, 1)}
    request = FormRequest(
        sorted(roots, key=lambda root: -commonness.get(root, 0) - USES_WEIGHT * math.log2(1 + uses[root])),
        forms.stems,
        [stems for stems in compounds if forms.spelled(stems) or not forms.is_ambiguous(stems)],
        Relatedness({root: usage.vectors[root] for root in roots if root in usage.vectors}, compounds),
        settings.seed,
        {*usage.offensive, *(form for idea in ideas for form in idea.rejected_forms), *forms.words.values()},
    )
    new = generate_forms(request, forms.phonology, forms.spelling)
    return [replace(idea, form=new[idea.gloss], generated=True) if idea.gloss in new else idea for idea in ideas]


def _is_to_be_a_root(idea: Idea, settings: Settings) -> bool:
    """An idea that waits for a compound gets no form, which would settle it as a root."""
    return idea.is_glossed and idea.status != COMPOUND and (idea.stays_root or not settings.closed_roots)


def under_new_phonology(ideas: Sequence[Idea], settings: Settings, revise: bool) -> list[Idea]:
    """Generated forms that the phonology would not give are dropped in a revision, and otherwise stay."""
    forms = Forms(ideas, settings)
    misfits = {
        idea.gloss
        for idea in ideas
        if idea.generated and idea.form and forms.phonology
        if not forms.phonology.allows(idea.form) or forms.other_reading((idea.gloss,))
    }
    if misfits and not revise:
        count = counted(len(misfits), "generated form does", "generated forms do")
        note(
            f"{count} not fit this phonology. Spelled words stay as they are, unless you give {option('revise', True)}."
        )
    return [replace(idea, form=None, generated=False) if revise and idea.gloss in misfits else idea for idea in ideas]
