"""What a finished search has to tell the user about their ideas."""

from dataclasses import dataclass

from lexstore.errors import counted, first_few, note, option
from lexstore.language.world import MODEL_WRITTEN
from lexstore.vocabulary.choosing import Choice
from lexstore.vocabulary.constraints import compound_bounds
from lexstore.vocabulary.forms import Forms
from lexstore.vocabulary.idea import COMPOUND
from lexstore.vocabulary.request import Request
from lexstore.vocabulary.structure import first_meanings

NAMED_IN_A_NOTE = 25


@dataclass(frozen=True)
class SearchRemark:
    cells: dict[str, str]
    """What the sheet says beside each idea that it concerns."""
    subject: tuple[str, str] = ("", "")
    """What follows the count in its note, in the singular and the plural."""
    advice: str | None = None
    """The rest of its note. Without it, only the sheet has the remark."""


Remarks = list[SearchRemark]


def remarks_on(request: Request, choice: Choice, unknown: list[str]) -> Remarks:
    settings, ideas = request.settings, [idea for idea in choice.ideas if idea.is_glossed]
    forms = Forms(choice.ideas, settings)
    regular = {gloss: parts for gloss, parts in forms.parts.items() if gloss not in forms.stems}
    readings = {gloss: forms.other_reading(parts) for gloss, parts in regular.items()}
    forbidden = {gloss: forms.forbidden_pattern(parts) for gloss, parts in regular.items()}
    roots = {idea.gloss: idea for idea in ideas if not idea.parts}
    unmet = [
        gloss
        for gloss, idea in roots.items()
        if idea.status == COMPOUND or (settings.closed_roots and not idea.stays_root)
    ]
    suggested = (
        idea.gloss for idea in ideas if (settings.closed_roots or idea.status == COMPOUND) and not idea.pinned_parts
    )
    poor = [gloss for gloss in suggested if choice.qualities.get(gloss, settings.threshold) < settings.threshold]
    shared = {
        one: f"the same form as {first_few(gloss for gloss in group if gloss != one)}"
        for group in forms.shared()
        for one in group
    }
    model_written = [
        idea.gloss
        for idea in ideas
        if MODEL_WRITTEN in settings.without and idea.keeps_model_written_pair and not idea.pinned_parts
    ]
    return [
        SearchRemark(
            {gloss: "not in the store" for gloss in unknown if gloss in roots},
            ("idea that the store does not know", "ideas that the store does not know"),
            "got no compound. Check the spelling, or put another word to look up in the column `means`",
        ),
        SearchRemark(shared),
        SearchRemark(
            {gloss: f"can be read as {reading}" for gloss, reading in readings.items() if reading},
            ("compound", "compounds"),
            "can be read in another way. Change a part, or type a spelling of your own",
        ),
        SearchRemark(
            {gloss: f"matches the forbidden {pattern}" for gloss, pattern in forbidden.items() if pattern},
            ("compound has", "compounds have"),
            "what the phonology forbids. Add a junction, or type a spelling of your own",
        ),
        SearchRemark(
            {idea.gloss: "generated" for idea in ideas if idea.generated and idea.gloss in shared},
            ("root has", "roots have"),
            f"a generated form that is also one of yours. To get another, name the root in {option('new_form')}",
        ),
        SearchRemark(
            dict.fromkeys(unmet, "no pair found"),
            ("idea is to be a compound,", "ideas are to be compounds,"),
            "but no pair was found. Type the parts, or add roots",
        ),
        SearchRemark(
            dict.fromkeys(poor, "poor"),
            ("compound is", "compounds are"),
            "poor, though the best that the roots allow. Type better parts where you see them",
        ),
        SearchRemark(
            dict.fromkeys(model_written, "still model-written"),
            ("spelled word keeps", "spelled words keep"),
            f"a model-written pair. To choose again, give {option('revise', True)}",
        ),
    ]


def note_remarks(request: Request, has_candidates: bool, choice: Choice, remarks: Remarks) -> None:
    noted = [remark for remark in remarks if remark.advice and remark.cells]
    notes = [
        f"{counted(len(one.cells), *one.subject)} {one.advice}: {first_few(one.cells, NAMED_IN_A_NOTE)}."
        for one in noted
    ]
    if any(len(remark.cells) > NAMED_IN_A_NOTE for remark in noted):
        notes[-1] += " The `remark` column of an export marks them all."
    if unmet := _unmet_count(request, choice):
        notes.append(unmet)
    elif not has_candidates and not any(idea.parts for idea in choice.ideas):
        notes.append("No idea can be said with two of the others, so all are roots. A longer list would help.")
    for message in notes:
        note(message)


def _unmet_count(request: Request, choice: Choice) -> str | None:
    settings = request.settings
    least, most = compound_bounds(request.ideas, settings)
    compounds = sum(idea.parts is not None for idea in choice.ideas)
    if settings.closed_roots or (least <= compounds and (most is None or compounds <= most)):
        return None
    roots = sum(idea.is_glossed for idea in choice.ideas) - compounds - len(first_meanings(choice.ideas))
    asked = (
        option("compounds", settings.compounds or least) if settings.roots is None else option("roots", settings.roots)
    )
    if any(idea.settled and not idea.own_form for idea in request.ideas):
        advice = f"Words that are spelled stay as they are, unless you give {option('revise', True)}."
    elif settings.max_parts == 2:
        advice = f"More ideas that can serve as parts would help, and so would {option('max_parts', 3)}."
    else:
        advice = "More ideas that can serve as parts would help."
    reached = f"{counted(compounds, 'compound')} and {counted(roots, 'root')}"
    return f"{asked} could not be met: the search reached {reached}. {advice}"
