"""How words are built of one another: their order, their roots, and which meanings are one root."""

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter

from lexstore.errors import LexstoreError
from lexstore.vocabulary.idea import Idea, Parts

MOST_ROOTS = 32
"""In one word."""


def compounds_in_order(ideas: Iterable[Idea]) -> list[Idea]:
    """Each compound comes after those that are its parts. A word that is a part of itself is refused."""
    compounds = {idea.gloss: idea for idea in ideas if idea.parts}
    try:
        order = list(TopologicalSorter({gloss: idea.parts or () for gloss, idea in compounds.items()}).static_order())
    except CycleError as error:
        cycle = "; ".join(f"{gloss} = {compounds[gloss].choice}" for gloss in reversed(error.args[1][1:]))
        raise LexstoreError(f"A word cannot be a part of itself: {cycle}.") from None
    return [compounds[gloss] for gloss in order if gloss in compounds]


def roots_of(ideas: Iterable[Idea]) -> dict[str, Parts]:
    """Each compound's roots, in order."""
    roots: dict[str, Parts] = {}
    for idea in compounds_in_order(ideas):
        roots[idea.gloss] = tuple(root for part in idea.parts or () for root in roots.get(part, (part,)))
        if len(roots[idea.gloss]) > MOST_ROOTS:
            raise LexstoreError(f"{idea.gloss} = {idea.choice} has more than the limit of {MOST_ROOTS} roots.")
    return roots


def first_meanings(ideas: Iterable[Idea]) -> dict[str, str]:
    """Roots with one form are one root. This maps each of its later meanings to the first."""
    first: dict[str, str] = {}
    roots = (idea for idea in ideas if idea.stays_root)
    pairs = ((idea.gloss, first.setdefault(idea.form, idea.gloss)) for idea in roots if idea.form)
    return {gloss: meaning for gloss, meaning in pairs if gloss != meaning}
