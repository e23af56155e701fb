"""Reads a manifest, checks it against its schema, and turns it into sources."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from lexstore.errors import LexstoreError, SourceError
from lexstore.progress import Progress
from lexstore.shipped import STARTER, check
from lexstore.sources.files import WINDOWS_PATH, require_file
from lexstore.sources.source import Source

SINGLE = ("lexicon", "pos", "vectors")
REPEATABLE = ("segmentations", "edges", "definitions", "precedents", "latencies", "norms")
LAYOUTS = tomllib.loads(Path(__file__).with_name("layouts.toml").read_text("utf-8"))
_SOURCE_KEYS = {field.name for field in fields(Source)}


@dataclass(frozen=True)
class Manifest:
    language: str | None
    sources: list[Source]
    splits_characters: bool
    keep_all_vectors: bool
    models: Mapping[str, Any]
    folder: Path

    def source(self, kind: str) -> Source | None:
        return next((source for source in self.sources if source.kind == kind), None)


def starter_manifest(name: str) -> Path:
    starters = {path.stem: path for path in sorted(STARTER.glob("*.toml"))}
    if name.lower() not in starters:
        raise LexstoreError(f"There is no starter {name!r}. The starters are {', '.join(starters)}.")
    return starters[name.lower()]


def read_toml(path: Path) -> dict[str, Any]:
    require_file(path)
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise SourceError(path, "TOML must be saved as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        hint = f" {WINDOWS_PATH}" if re.search(r"\\|hex", str(error)) else ""
        raise SourceError(path, f"not valid TOML: {error}.{hint}") from error


def load_manifest(
    manifest: str | PathLike[str] | Mapping[str, Any],
    overrides: Mapping[str, Any],
    progress: Progress,
    is_starter: bool = False,
) -> Manifest:
    """Check everything that can be checked without reading the data, then fetch what is remote.

    A path is relative to the manifest, but one that the user adds to a starter is relative to where they are.
    """
    if isinstance(manifest, Mapping):
        origin, folder, document = "The manifest", Path(), dict(manifest)
    else:
        origin, folder, document = str(manifest), Path(manifest).parent, read_toml(Path(manifest))
    document |= overrides
    sections = {kind: _sections(document[kind]) for kind in (*SINGLE, *REPEATABLE) if kind in document}
    checkable = {kind: [_checkable(section) for section in found] for kind, found in sections.items()}
    for kind in (kind for kind in SINGLE if len(sections.get(kind, ())) > 1):
        raise LexstoreError(f"{origin}: a store has one [{kind}], and this has {len(sections[kind])}. Join the files.")
    singles = {kind: found[0] for kind, found in checkable.items() if kind in SINGLE and len(found) == 1}
    check(document | checkable | singles, "manifest", origin)

    rules = sections.get("segmentations", [])
    if any(rule.get("method") == "lookup" and "path" not in rule for rule in rules):
        raise LexstoreError(f'{origin}: method = "lookup" splits only listed words. Give the list as path.')
    language = document.get("language")
    sources = [
        source
        for kind, found in sections.items()
        for section in found
        if "path" in section
        for source in _sources(kind, section, Path() if is_starter and kind in overrides else folder, language, origin)
    ]
    return Manifest(
        language,
        [_fetched(source, progress) for source in _named_apart(sources)],
        any(rule.get("method") == "characters" for rule in rules),
        sections.get("vectors", [{}])[0].get("keep") == "all",
        document.get("models", {}),
        folder,
    )


def _is_frame(value: object) -> bool:
    return hasattr(value, "__arrow_c_stream__")


def _sections(value: Any) -> list[Any]:
    """A bare frame or path stands for a section that has only `path`."""
    listed = value if isinstance(value, list) else [value]
    return [{"path": item} if _is_frame(item) or isinstance(item, str | PathLike) else item for item in listed]


def _checkable(section: Any) -> Any:
    if isinstance(section, Mapping) and (_is_frame(path := section.get("path")) or isinstance(path, PathLike)):
        return {**section, "path": "given in Python"}
    return section


def _sources(kind: str, section: Mapping[str, Any], folder: Path, language: str | None, origin: str) -> list[Source]:
    layout = section.get("layout", "")
    presets = LAYOUTS.get(layout, {})
    if layout and kind not in presets:
        fitting = ", ".join(name for name, kinds in LAYOUTS.items() if kind in kinds) or "none"
        raise LexstoreError(f"{origin}: there is no layout {layout!r} for {kind}. Its layouts are: {fitting}.")
    preset = presets.get(kind, {})
    merged = {key: preset.get(key, {}) | section.get(key, {}) for key in ("columns", "only", "units")}
    settings: dict[str, Any] = {
        key: value for key, value in {**preset, **section, **merged}.items() if key in _SOURCE_KEYS
    }
    settings["only"] = {str(heading): values for heading, values in settings["only"].items()}
    settings["rule"] = {key: section[key] for key in ("method", "min_length", "linking") if key in section}
    if limits := settings.get("limits"):
        settings["limits"] = tuple(sorted(limits))
    settings["measures"] = tuple(settings.get("measures", ()))
    if kind == "norms" and not settings["measures"]:
        raise LexstoreError(f'{origin}: name the columns of norms with measures = ["...", "..."].')

    path = section["path"]
    if _is_frame(path):
        settings.setdefault("name", kind)
        source = Source(pl.DataFrame(path), kind, language=language, **settings)
    else:
        url = path if isinstance(path, str) and re.match(r"https?://", path) else None
        file = folder / Path(path).expanduser()
        settings.setdefault("name", file.name.split(".")[0] or kind)
        source = Source(file, kind, language=language, url=url, **settings)
        if not url:
            require_file(file)
    if kind == "norms" or "norms" not in presets:
        return [source]
    columns = {"word": source.columns["word"]}
    measures = tuple(presets["norms"]["measures"])
    return [source, replace(source, kind="norms", columns=columns, measures=measures, implied=True)]


def _named_apart(sources: list[Source]) -> list[Source]:
    """A name says which source a row came from, so a second source of that name gets a number."""
    named: dict[tuple[str, str], Source] = {}
    for source in sources:
        name, number = source.name, 1
        while (source.kind, name) in named:
            number += 1
            name = f"{source.name}-{number}"
        named[source.kind, name] = replace(source, name=name)
    return list(named.values())


def _fetched(source: Source, progress: Progress) -> Source:
    if source.url is None:
        return source
    from lexstore.sources.downloads import download

    return replace(source, data=download(source.url, source.sha256, progress))
