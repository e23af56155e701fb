"""Applies what the user pins and bans, and checks it before any search."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lexstore.errors import LexstoreError, counted, first_few, note, option
from lexstore.vocabulary.gloss_index import Glosses
from lexstore.vocabulary.idea import COMPOUND, PINNED, Idea, Parts, overlay
from lexstore.vocabulary.structure import roots_of

Ban = tuple[str | None, Parts]
"""An idea, or None for every idea, and parts in any order."""

MOST_CONFLICTS_SHOWN = 10


def _split_request(typed: str, glosses: Glosses) -> tuple[str, str]:
    """The idea and the rest of `onion = cry + vegetable`."""
    cuts = [len(typed), *(at for at, character in enumerate(typed) if character == "=")]
    for cut in cuts if typed.strip() in glosses.exact else [*cuts[1:], cuts[0]]:
        if gloss := glosses.find(typed[:cut]):
            return gloss, typed[cut + 1 :].strip()
    raise LexstoreError(f"In {typed!r}: {glosses.missing(typed.partition('=')[0])}")


def _required_parts(typed: str, request: str, glosses: Glosses) -> Parts:
    if parts := glosses.parts(typed):
        return parts
    raise LexstoreError(f"In {request!r}: {glosses.fault(typed)}")


def with_requests(
    ideas: list[Idea], glosses: Glosses, pins: Sequence[str], bans: Sequence[str]
) -> tuple[list[Idea], list[Parts]]:
    """Apply pins and bans given as text. Also gives the parts that are banned for every idea."""
    pinned: dict[str, Idea] = {}
    for typed in pins:
        gloss, rest = _split_request(typed, glosses)
        pin = Idea(gloss, parts=_required_parts(rest, typed, glosses) if rest else None, status=PINNED)
        if (earlier := pinned.setdefault(gloss, pin)) != pin:
            raise LexstoreError(f"{gloss!r} is pinned both as {earlier.choice} and as {pin.choice}.")
    banned, everywhere = [], []
    for typed in bans:
        if "=" not in typed or ("=" not in typed.partition("+")[0] and glosses.parts(typed)):
            everywhere.append(_required_parts(typed, typed, glosses))
        else:
            gloss, rest = _split_request(typed, glosses)
            banned.append(Idea(gloss, banned=" + ".join(_required_parts(rest, typed, glosses))))
    return overlay([ideas, pinned.values(), banned]), everywhere


def with_forms_rejected(ideas: list[Idea], glosses: Glosses, roots: Sequence[str]) -> list[Idea]:
    by_gloss = {idea.gloss: idea for idea in ideas}
    for typed in roots:
        asked = option("new_form", typed)
        if not (gloss := glosses.find(typed)):
            raise LexstoreError(f"In {asked}: {glosses.missing(typed)}")
        idea = by_gloss[gloss]
        if idea.parts:
            raise LexstoreError(f"In {asked}: it is spelled from {idea.choice}. Name one of those, or ban the pair.")
        if idea.own_form:
            raise LexstoreError(f"In {asked}: {idea.form!r} is your own form. Clear it in the sheet to get another.")
        by_gloss[gloss] = idea.with_form_rejected()
    return list(by_gloss.values())


def all_bans(ideas: Sequence[Idea], glosses: Glosses, everywhere: Sequence[Parts]) -> list[Ban]:
    bans: list[Ban] = [(None, parts) for parts in everywhere]
    unclear = []
    for idea in ideas:
        for typed, parts in glosses.listed(idea.banned).items() if idea.banned else ():
            bans.append((idea.gloss, parts)) if parts else unclear.append(f"{idea.gloss}: {typed}")
    if unclear:
        count = counted(len(unclear), "ban names", "bans name")
        note(f"{count} no ideas of the list. Write bans as a + b | c + d: {first_few(unclear)}.")
    return bans


def checked(ideas: Sequence[Idea], glosses: Glosses, bans: Sequence[Ban], max_uses: int | None) -> list[Idea]:
    """The ideas with their parts spelled as the glosses are. Pins that cannot all hold are refused."""
    banned = {(gloss, tuple(sorted(parts))) for gloss, parts in bans}
    conflicts: list[str] = []
    resolved = []
    for idea in ideas:
        if idea.status == COMPOUND and idea.form and not idea.parts:
            conflicts.append(f"{idea.gloss!r} is marked as a compound, and has the form {idea.form!r}. Clear one.")
        if not idea.parts:
            resolved.append(idea)
            continue
        found = [glosses.sequence(part) for part in idea.parts]
        parts = tuple(gloss for sequence in found for gloss in sequence or ())
        is_banned = any((owner, tuple(sorted(parts))) in banned for owner in (idea.gloss, None))
        if idea.pinned_parts:
            unknown = (part for part, known in zip(idea.parts, found, strict=True) if not known)
            causes = [glosses.fault(part) if "+" in part else glosses.missing(part) for part in unknown]
            conflicts += (f"{idea.gloss} = {idea.choice}: {cause}" for cause in causes)
            conflicts += [f"{idea.gloss} = {idea.choice}: this pair is also banned."] * is_banned
        resolved.append(_with_found_parts(idea, parts if all(found) else None, is_banned))
    conflicts += _conflicts(resolved, max_uses)
    if conflicts:
        rest = len(conflicts) - MOST_CONFLICTS_SHOWN
        shown = conflicts[:MOST_CONFLICTS_SHOWN] + [f"... and {rest:,} more."] * (rest > 0)
        raise LexstoreError("These pins cannot hold:\n  " + "\n  ".join(shown))
    return resolved


def _with_found_parts(idea: Idea, parts: Parts | None, is_banned: bool) -> Idea:
    status = COMPOUND if idea.status == COMPOUND and not idea.form else None
    if is_banned:
        return replace(idea, parts=None, status=status, settled=False)
    if parts and (idea.is_fixed or idea.gloss not in parts):
        return idea.with_parts(parts)
    if idea.settled and idea.earlier_word and not idea.form:  # A part has left the list, but the word stays.
        return replace(idea, parts=None, status=None, form=idea.earlier_word, generated=True)
    return replace(idea, parts=None, status=status, settled=False)


def _conflicts(ideas: Sequence[Idea], max_uses: int | None) -> Iterator[str]:
    fixed = sorted((idea for idea in ideas if idea.fixed_parts), key=lambda idea: idea.status == PINNED)
    roots = roots_of(fixed)
    owners: dict[Parts, Idea] = {}
    for idea in (idea for idea in fixed if not idea.form):
        if (owner := owners.setdefault(roots[idea.gloss], idea)) is not idea and idea.pinned_parts:
            has = "is pinned to" if owner.pinned_parts else "is already spelled from"
            yield f"{idea.gloss} = {idea.choice}: {owner.gloss!r} {has} the same roots. Change one of the two."
    uses = Counter(part for idea in fixed for part in set(idea.pinned_parts or ()))
    for idea in ideas:
        cap = max_uses if idea.max_uses is None else idea.max_uses
        if cap is not None and uses[idea.gloss] > cap:
            count = counted(uses[idea.gloss], "pinned compound")
            yield f"{idea.gloss!r} is a part of {count}, and its max_uses is {cap}."
