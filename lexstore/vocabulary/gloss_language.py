"""Gives an English meaning to the ideas whose glosses are in another language."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from lexstore.errors import LexstoreError, note, option
from lexstore.language.translation import LANGUAGE_NAMES, likely_language, translator
from lexstore.language.word_lists import Language, language
from lexstore.vocabulary.idea import Idea

ENGLISH = "en"
GLOSSES_TRIED = 300


def language_of_glosses(code: str | None, store: Language) -> Language:
    if code not in (None, store.code) and store.code != ENGLISH:
        raise LexstoreError(
            f"{option('gloss_language', code)} needs an English store, and this one's language is {store.code!r}."
        )
    return language(code) if code else store


def translated(ideas: Sequence[Idea], code: str | None, store: Language) -> list[Idea]:
    """With each empty `means` filled in. A gloss that cannot be translated is never read as an English word."""
    if language_of_glosses(code, store).code == store.code:
        return list(ideas)

    def with_meaning(idea: Idea) -> Idea:
        means = translator(code).translate(idea.gloss, idea.pos)
        return replace(idea, means=means, is_untranslated=means is None)

    return [with_meaning(idea) if idea.is_glossed and not idea.means else idea for idea in ideas]


def without_stale_meanings(
    ideas: Sequence[Idea], code: str | None, earlier_code: str | None, renamed: Mapping[str, str]
) -> list[Idea]:
    """Empty a `means` that lexstore filled in for a gloss, or a language, that the user has since changed."""
    if earlier_code not in LANGUAGE_NAMES:
        return list(ideas)
    earlier_glosses = {new: old for old, new in renamed.items()}

    def is_stale(idea: Idea) -> bool:
        if code == earlier_code and idea.gloss not in earlier_glosses:
            return False
        return idea.means == translator(earlier_code).translate(earlier_glosses.get(idea.gloss, idea.gloss), idea.pos)

    return [replace(idea, means=None) if is_stale(idea) else idea for idea in ideas]


def note_if_mostly_unknown(ideas: Sequence[Idea], unknown: Sequence[str], code: str | None, store: Language) -> None:
    glosses = [idea.gloss for idea in ideas if idea.is_glossed]
    if store.code != ENGLISH or 2 * len(unknown) <= len(glosses):
        return
    count = f"{len(unknown):,} of the {len(glosses):,} glosses are unknown."
    likely = likely_language(glosses[:: 1 + len(glosses) // GLOSSES_TRIED])
    if likely and likely != code:
        note(f"{count} They look {LANGUAGE_NAMES[likely]}: give {option('gloss_language', likely)}.")
    elif not likely:
        codes = ", ".join(LANGUAGE_NAMES)
        note(f"{count} If they are in another language, name it in {option('gloss_language')}: {codes}.")


def advice_on_unknown(idea: Idea, store: Language) -> str:
    """A sentence to append where one gloss is unknown, if it is a word of another language."""
    likely = likely_language([idea.gloss]) if store.code == ENGLISH and not idea.means else None
    return f" If it is {LANGUAGE_NAMES[likely]}, give {option('gloss_language', likely)}." if likely else ""
