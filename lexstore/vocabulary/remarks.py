"""What a finished search has to tell the user about their ideas."""

from lexstore.errors import first_few, note, option
from lexstore.vocabulary.constraints import compound_bounds
from lexstore.vocabulary.forms import Forms
from lexstore.vocabulary.idea import COMPOUND
from lexstore.vocabulary.request import Request

NAMED_IN_A_NOTE = 25


def remarks_on(request: Request, chosen: dict[str, dict[str, str]], unknown: list[str]) -> dict[str, dict[str, str]]:
    """For each kind of thing to report, what there is to say about each idea that it concerns."""
    forms = Forms(request.ideas, request.settings.joiner)

    def with_others(groups: list[list[str]], shared: str) -> dict[str, str]:
        return {one: f"{shared} as {first_few(g for g in group if g != one)}" for group in groups for one in group}

    readings = {gloss: forms.other_reading(row["left_word"], row["right_word"]) for gloss, row in chosen.items()}
    unmet = (idea.gloss for idea in request.ideas if idea.status == COMPOUND and idea.gloss not in chosen)
    return {
        "Ideas that the store does not know, which stay roots (a `means` column can name the word to look up)": (
            {gloss: "not in the store" for gloss in unknown if gloss not in chosen}
        ),
        "Roots that have the same form": with_others(forms.shared(), "the same form"),
        "Pinned compounds whose form can be read in another way": (
            {gloss: f"can be read as {reading}" for gloss, reading in readings.items() if reading}
        ),
        "Ideas marked as compounds for which no pair was found": dict.fromkeys(unmet, "no pair found"),
    }


def note_remarks(request: Request, has_candidates: bool, compounds: int, remarks: dict[str, dict[str, str]]) -> None:
    notes = [
        f"{what}, {len(ideas):,}: {first_few(ideas, NAMED_IN_A_NOTE)}." for what, ideas in remarks.items() if ideas
    ]
    if any(len(ideas) > NAMED_IN_A_NOTE for ideas in remarks.values()):
        notes[-1] += " The `remark` column of an export marks them all."
    wanted, _ = compound_bounds(request.ideas, request.settings)
    if compounds < wanted:
        roots = len(request.ideas) - compounds
        settings = request.settings
        asked = (
            option("compounds", settings.compounds or wanted)
            if settings.roots is None
            else option("roots", settings.roots)
        )
        notes.append(
            f"{asked} could not be met: the search reached {compounds:,} compounds and {roots:,} roots. "
            "More ideas that can serve as parts would help."
        )
    elif not has_candidates:
        notes.append("No idea has two of the other ideas as candidate parts, so all are roots.")
    for message in notes:
        note(message)
