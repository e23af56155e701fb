"""Checks what the user has pinned and banned, before any search."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lexstore.errors import LexstoreError, first_few, note
from lexstore.vocabulary.forms import spell
from lexstore.vocabulary.idea import PINNED, Glosses, Idea, Pair, overlay

Ban = tuple[str | None, str, str]
"""An idea, or None for every idea, and two parts in either order."""

MOST_CONFLICTS_SHOWN = 10


def _split_request(typed: str, glosses: Glosses) -> tuple[str, str]:
    """The idea and the rest of `onion = cry + vegetable`."""
    cuts = [len(typed), *(at for at, character in enumerate(typed) if character == "=")]
    for cut in cuts:
        if gloss := glosses.find(typed[:cut]):
            return gloss, typed[cut + 1 :].strip()
    raise LexstoreError(f"In {typed!r}: {glosses.missing(typed.partition('=')[0])}")


def _required_pair(typed: str, request: str, glosses: Glosses) -> Pair:
    if pair := glosses.pair(typed):
        return pair
    parts = typed.split("+")
    unknown = next((part for part in parts if not glosses.find(part)), None) if len(parts) == 2 else None
    raise LexstoreError(
        f"In {request!r}: {'write two parts as a + b.' if unknown is None else glosses.missing(unknown)}"
    )


def with_requests(ideas: list[Idea], pins: Sequence[str], bans: Sequence[str]) -> tuple[list[Idea], list[Pair]]:
    """Apply pins and bans given as text. Also gives the pairs that are banned for every idea."""
    glosses = Glosses(idea.gloss for idea in ideas)
    pinned: dict[str, Idea] = {}
    for typed in pins:
        gloss, rest = _split_request(typed, glosses)
        pin = Idea(gloss, parts=_required_pair(rest, typed, glosses) if rest else None, status=PINNED)
        if (earlier := pinned.setdefault(gloss, pin)) != pin:
            raise LexstoreError(f"{gloss!r} is pinned both as {earlier.choice} and as {pin.choice}.")
    banned, everywhere = [], []
    for typed in bans:
        if glosses.pair(typed) or "=" not in typed:
            everywhere.append(_required_pair(typed, typed, glosses))
        else:
            gloss, rest = _split_request(typed, glosses)
            banned.append(Idea(gloss, banned=" + ".join(_required_pair(rest, typed, glosses))))
    return overlay([ideas, pinned.values(), banned]), everywhere


def all_bans(ideas: Sequence[Idea], everywhere: Sequence[Pair]) -> list[Ban]:
    glosses = Glosses(idea.gloss for idea in ideas)
    bans: list[Ban] = [(None, left, right) for left, right in everywhere]
    unclear = []
    for idea in ideas:
        for typed, pair in glosses.pairs(idea.banned or "").items():
            bans.append((idea.gloss, *pair)) if pair else unclear.append(f"{idea.gloss}: {typed}")
    if unclear:
        message = f"These bans do not name two ideas as a + b | c + d, so they have no effect: {first_few(unclear)}."
        note(message)
    return bans


def checked(ideas: Sequence[Idea], bans: Sequence[Ban], max_uses: int | None, joiner: str) -> list[Idea]:
    """The ideas with their parts spelled as the glosses are. Pins that cannot all hold are refused."""
    glosses = Glosses(idea.gloss for idea in ideas)
    conflicts: list[str] = []
    resolved = {}
    for idea in ideas:
        left, right = map(glosses.find, idea.parts) if idea.parts else (None, None)
        if idea.pinned_parts:
            unknown = (part for part in idea.pinned_parts if not glosses.find(part))
            conflicts += (f"{idea.gloss} = {idea.choice}: {glosses.missing(part)}" for part in unknown)
        if left and right and (idea.pinned_parts or len({idea.gloss, left, right}) == 3):
            idea = replace(idea, parts=(left, right))
        elif idea.parts:
            idea = replace(idea, parts=None, status=None)  # a suggestion whose root has left the list
        resolved[idea.gloss] = idea
    conflicts += _conflicts(resolved, bans, max_uses, joiner)
    if conflicts:
        rest = len(conflicts) - MOST_CONFLICTS_SHOWN
        shown = conflicts[:MOST_CONFLICTS_SHOWN] + [f"... and {rest:,} more."] * (rest > 0)
        raise LexstoreError("These pins cannot hold:\n  " + "\n  ".join(shown))
    return [replace(idea, form=None) if idea.parts else idea for idea in resolved.values()]


def _conflicts(ideas: dict[str, Idea], bans: Sequence[Ban], max_uses: int | None, joiner: str) -> Iterator[str]:
    banned = {(gloss, frozenset(pair)) for gloss, *pair in bans}
    owners: dict[frozenset[str], str] = {}
    uses: Counter[str] = Counter()
    for idea in ideas.values():
        if not (parts := idea.pinned_parts):
            continue
        pin, pair = f"{idea.gloss} = {idea.choice}", frozenset(parts)
        uses.update(pair)
        if len({idea.gloss, *parts}) < 3:
            yield f"{pin}: a compound needs two different roots other than itself."
            continue
        for part in (ideas[part] for part in parts if ideas[part].pinned_parts):
            yield f"{pin}: {part.gloss!r} is itself pinned as the compound {part.choice}, and a part must be a root."
        if (owner := owners.setdefault(pair, idea.gloss)) != idea.gloss:
            yield f"{pin}: {owner!r} is pinned to the same pair."
        if (idea.gloss, pair) in banned or (None, pair) in banned:
            yield f"{pin}: this pair is also banned."
        if idea.form not in (None, spell(ideas[parts[0]].form, ideas[parts[1]].form, joiner)):
            yield f"{pin}: it also has the form {idea.form!r}, which makes it a root. Clear the form or the parts."
    for root, count in uses.items():
        cap = max_uses if ideas[root].max_uses is None else ideas[root].max_uses
        if cap is not None and count > cap:
            yield f"{root!r} is a part of {count} pinned compounds, and its max_uses is {cap}."
