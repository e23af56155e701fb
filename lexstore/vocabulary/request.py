"""Works out what a search is asked to do, from what the user gives and the version that it continues."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from os import PathLike
from pathlib import Path
from typing import Any

from lexstore.errors import LexstoreError, counted, note, option, require_one_of
from lexstore.language.word_lists import Language
from lexstore.sources.manifest import read_toml
from lexstore.vocabulary import pins
from lexstore.vocabulary.constraints import compound_bounds
from lexstore.vocabulary.forms import Forms
from lexstore.vocabulary.gloss_index import Glosses
from lexstore.vocabulary.gloss_language import language_of_glosses, translated, without_stale_meanings
from lexstore.vocabulary.idea import Idea, Parts
from lexstore.vocabulary.new_forms import under_new_phonology
from lexstore.vocabulary.own_pool import OwnPool
from lexstore.vocabulary.phonology import read_phonology
from lexstore.vocabulary.settings import Settings
from lexstore.vocabulary.version import Version

DEFAULT_NAME = "default"
NOT_INHERITED = {"iterations", "seconds"}
BINDING = ("compounds", "roots", "max_uses", "banned", "pool")


@dataclass(frozen=True)
class ReadingOptions:
    """What the user says of how to read their lists."""

    column: str | None = None
    sheet: str | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class SearchOptions:
    """The arguments of `Store.search`, as it describes them."""

    idea_lists: Sequence[Any]
    reading: ReadingOptions
    name: str | None
    continue_from: int | bool | None
    pin: Sequence[str]
    ban: Sequence[str]
    reset: Sequence[str]
    revise: bool
    new_form: Sequence[str]
    pool: Any
    settings_file: str | PathLike[str] | None
    settings: Mapping[str, Any]
    output: Path | None

    @property
    def continues(self) -> bool:
        return self.continue_from is not None and self.continue_from is not False


@dataclass(frozen=True)
class Request:
    name: str
    parent_version: int | None
    ideas: list[Idea]
    bans: list[pins.Ban]
    settings: Settings
    own_pool: OwnPool | None
    digests: list[str]
    """Of the lists that were read."""
    ideas_from: str
    """Whether all that is said of the ideas comes from one exported `sheet`, from plain `lists`, or is `mixed`."""

    @property
    def banned_everywhere(self) -> list[Parts]:
        return [parts for gloss, parts in self.bans if gloss is None]


def inherited_settings(parent: Version | None, options: SearchOptions, renamed: Mapping[str, str]) -> dict[str, Any]:
    """The parent's settings. Those that bind the search and do not show in a sheet are said aloud."""
    given = {**options.settings, "pool": options.pool}
    dropped = [key.strip("-").replace("-", "_") for key in options.reset]
    for key in dropped:
        require_one_of("setting", key, [*(item.name for item in fields(Settings)), "pool", "banned"])
    settings = {key: value for key, value in (parent.about["settings"] if parent else {}).items() if key not in dropped}
    settings["banned"] = [[renamed.get(part, part) for part in parts] for parts in settings.get("banned", [])]
    binding = {key: settings[key] for key in BINDING if settings.get(key) not in (None, []) and given.get(key) is None}
    if "banned" in binding:
        binding["banned"] = " | ".join(map(" + ".join, binding["banned"]))
    if binding:
        listed = "; ".join(f"{key} = {value}" for key, value in binding.items())
        note(f"Kept from the earlier version: {listed}. To drop one: {option('reset', next(iter(binding)))}")
    return settings


def layered_settings(
    inherited: Mapping[str, Any], file: str | PathLike[str] | None, given: Mapping[str, Any]
) -> Settings:
    kept = {item.name: inherited.get(item.name) for item in fields(Settings) if item.name not in NOT_INHERITED}
    from_file = read_toml(Path(file)) if file else {}
    # A phonology replaces the earlier one whole, and is saved by its content.
    if given.get("phonology") is not None:
        kept["phonology"] = read_phonology(given["phonology"])
    elif file and "phonology" in from_file:
        kept["phonology"] = read_phonology(from_file["phonology"], Path(file).parent)
    return Settings.layered(kept, from_file | {"phonology": None}, {**given, "phonology": None})


def requested_ideas(
    ideas: list[Idea],
    options: SearchOptions,
    settings: Settings,
    inherited: Mapping[str, Any],
    renamed: Mapping[str, str],
    turn: bool,
    language: Language,
) -> tuple[list[Idea], list[pins.Ban]]:
    """With the pins and bans applied and checked. `turn` says that the head has changed sides."""
    if not ideas:
        raise LexstoreError(f"The store has no words to take as ideas. Give some with {option('ideas')}.")
    if options.revise:
        ideas = [replace(idea, settled=False) for idea in ideas]
    code = settings.gloss_language
    glosses = Glosses((idea.gloss for idea in ideas if idea.is_glossed), language_of_glosses(code, language))
    ideas, everywhere = pins.with_requests(ideas, glosses, options.pin, options.ban)
    ideas = pins.with_forms_rejected(ideas, glosses, options.new_form)
    if turn:
        ideas = _turned(ideas)
    ideas = translated(without_stale_meanings(ideas, code, inherited.get("gloss_language"), renamed), code, language)
    earlier = map(tuple, inherited.get("banned", []))
    bans = pins.all_bans(ideas, glosses, list(dict.fromkeys([*earlier, *everywhere])))
    ideas = _with_regular_spellings_dropped(pins.checked(ideas, glosses, bans, settings.max_uses), settings)
    if settings.phonology and (options.revise or settings.phonology != inherited.get("phonology")):
        ideas = under_new_phonology(ideas, settings, options.revise)
    if options.new_form and not settings.phonology:
        raise LexstoreError(f"{option('new_form')} needs {option('phonology')}, which the form is made from.")
    if settings.closed_roots and sum(idea.stays_root and idea.is_glossed for idea in ideas) < 2:
        raise LexstoreError(f"{option('closed_roots', True)} needs roots: give each a form, or the status `root`.")
    compound_bounds(ideas, settings)  # This refuses too many pins now, and not after the scoring.
    return ideas, bans


def _with_regular_spellings_dropped(ideas: list[Idea], settings: Settings) -> list[Idea]:
    """A compound that is typed just as its parts spell it goes on following them."""
    if not any(idea.parts and idea.form for idea in ideas):
        return ideas
    stems = Forms(ideas, settings).stems
    return [replace(idea, form=None, settled=True) if idea.form and idea.gloss not in stems else idea for idea in ideas]


def _turned(ideas: Sequence[Idea]) -> list[Idea]:
    if spelled := sum(idea.settled and not idea.pinned_parts and not idea.form for idea in ideas if idea.parts):
        count = counted(spelled, "spelled compound keeps its", "spelled compounds keep their")
        note(f"{count} order. To turn every compound, give {option('revise', True)}.")
    return [idea.turned() for idea in ideas]
