"""Reads the glosses of concept lists, such as `the world`, `all (of a number)` and `mountain or hill`."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from lexstore.language.parts_of_speech import part_of_speech
from lexstore.language.word_lists import Language

BRACKETS = re.compile(r"[(\[（]([^)\]）]*)[)\]）]")
SEPARATORS = re.compile(r"[/,;，；、]")
WORD_BREAKS = re.compile(r"[\s_-]+")
END_MARKS = ' ?!.…*"“”？！。'


@dataclass(frozen=True)
class Gloss:
    whole: str
    alternatives: tuple[str, ...]
    """Each word or phrase that the gloss offers, without its marker."""
    notes: tuple[str, ...]
    """The words in brackets."""
    pos: str

    def lookups(self, language: Language) -> Iterator[str]:
        """Every spelling that `understand` may ask for."""
        yield self.whole
        yield from language.idioms.values()
        for text in (*self.alternatives, *self.notes):
            for spelling in (*_spellings(text), *WORD_BREAKS.split(text)):
                yield spelling
                yield spelling.removesuffix(language.possessive)
                yield language.lemma(spelling.lower()) or spelling


@dataclass(frozen=True)
class Meaning:
    """A gloss in the store's own words. Where the store has none of them, it has no `terms` and no `words`."""

    terms: tuple[str, ...]
    """The words or phrases that stand for the idea, the main one first."""
    words: tuple[str, ...]
    """The words of a phrase, the last being its head; nothing for a single word."""
    notes: tuple[str, ...]
    pos: str
    names: tuple[str, ...]
    """The gloss's alternatives and their `terms`, whether the store has them or not."""
    note: str
    """All that stands in its brackets."""
    key: str
    """The same for glosses that look up the same thing."""


def read_gloss(text: str, language: Language, tag: str | None = None) -> Gloss:
    """`tag` is the user's part of speech, which goes before the gloss's marker."""
    whole = " ".join(unicodedata.normalize("NFC", text).replace("’", "'").split())
    notes = re.findall(r"[^\W\d_]{2,}", " ".join(BRACKETS.findall(whole)))
    bare = " ".join(BRACKETS.sub(" ", whole).split())
    pieces = SEPARATORS.split(bare.replace(f" {language.alternative} ", "/"))
    marked = [_unmarked(piece, language) for piece in (piece.strip(END_MARKS) for piece in pieces) if piece]
    pos = part_of_speech(tag) or (marked[0][1] if marked else "")
    return Gloss(whole, tuple(text for text, _ in marked), tuple(notes), pos)


def _unmarked(text: str, language: Language) -> tuple[str, str]:
    for marker, pos in language.markers.items():
        prefix = marker if marker.endswith("'") else f"{marker} "
        if text.lower().startswith(prefix):
            return text[len(prefix) :], pos
    return text, ""


def _spellings(text: str) -> list[str]:
    return [text, WORD_BREAKS.sub(" ", text)]


def understand(gloss: Gloss, language: Language, look_up: Callable[[str], str | None]) -> Meaning:
    """`look_up` gives the store's word for a spelling, or None."""

    def known(texts: list[str] | tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(word for text in texts if (word := look_up(text))))

    # A word such as `and/or` or `u.s.` is itself. But the edges have stray phrases such as `the world`.
    itself = known([gloss.whole]) if " " not in gloss.whole and len(gloss.alternatives) != 1 else ()
    found = [known(_spellings(text))[:1] for text in gloss.alternatives]
    terms = itself or tuple(dict.fromkeys(term for terms in found for term in terms))
    words: tuple[str, ...] = ()
    pieces = WORD_BREAKS.split(gloss.alternatives[0]) if gloss.alternatives and not itself else []
    if len(pieces) == 3 and (modifier := language.idioms.get(" ".join(pieces[1:]).lower())):
        words = known([modifier, pieces[0]]) if look_up(modifier) and look_up(pieces[0]) else ()
    elif len(pieces) > 1:
        pieces = [piece.removesuffix(language.possessive) for piece in pieces]
        content = [piece for piece in pieces if piece.lower() not in language.function]
        chosen = content if len(content) > 1 else pieces
        if all(map(look_up, content)):
            words = known(_head_last(chosen, pieces, gloss.pos))
    notes = known([note for note in gloss.notes if note.lower() not in language.function])
    names = tuple(dict.fromkeys(name.lower() for name in (*itself, *gloss.alternatives, *terms)))
    key = " ".join(pieces).lower() if words else terms[0] if terms else gloss.whole
    return Meaning(terms, words, notes, gloss.pos, names, " ".join(gloss.notes), key)


def _head_last(chosen: list[str], pieces: list[str], pos: str) -> list[str]:
    """The head comes first in `to draw water` and `bolt of lightning`, and last in `tree trunk`."""
    return [*chosen[1:], chosen[0]] if pos == "verb" or len(chosen) < len(pieces) else chosen
