"""The sounds of a language and how they combine. schemas/phonology.schema.json describes each key."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any, get_args

from lexstore.choices import PhonologyPreset
from lexstore.errors import LexstoreError, did_you_mean
from lexstore.shipped import PHONOLOGIES, check
from lexstore.sources.manifest import read_toml
from lexstore.vocabulary.patterns import ForbiddenPatterns

PRESETS = get_args(PhonologyPreset)
MAX_SYLLABLES = 4
LETTER = r".[\u0300-\u036f]*"

Shape = tuple[tuple[str, ...], ...]
"""The sounds that may stand at each place of a syllable, the commonest first."""


def sound_pattern(sounds: Iterable[str]) -> re.Pattern[str]:
    """Finds the sounds of a word, the longest first. Any other letter is a sound of its own."""
    several_letters = sorted((sound for sound in sounds if len(sound) > 1), key=len, reverse=True)
    return re.compile("|".join([*map(re.escape, several_letters), LETTER]), re.DOTALL)


class Phonology:
    def __init__(self, content: Mapping[str, Any], origin: object = "The phonology") -> None:
        self.origin = origin
        self.classes = {name: tuple(sounds.split()) for name, sounds in content["classes"].items()}
        for name, sounds in self.classes.items():
            self._check_class(name, sounds)
        in_classes = {sound for sounds in self.classes.values() for sound in sounds}
        self.alphabet: list[str] = content.get("alphabet", "").split()
        self.split = sound_pattern([*in_classes, *self.alphabet]).findall
        self.shapes = list(dict.fromkeys(shape for text in content["syllables"] for shape in self._shapes(text)))
        self.sounds = {sound for shape in self.shapes for place in shape for sound in place}
        self.min_syllables = int(content.get("min_syllables", 1))
        self.max_syllables = int(content.get("max_syllables", max(MAX_SYLLABLES, self.min_syllables)))
        if self.min_syllables > self.max_syllables:
            raise LexstoreError(f"{origin}: min_syllables is more than max_syllables.")
        self.junctions = [(before, after) for before, after in content.get("junctions", ())]
        # A capital that spells a sound, as in Klingon, stands for itself.
        named = {name: sounds for name, sounds in self.classes.items() if name not in "".join(in_classes)}
        for before, after in self.junctions:
            if len(before) < 2 or not after or named.keys() & set(before + after):
                raise LexstoreError(
                    f"{origin}: in junctions, {[before, after]} must give the letters on both sides of the join, "
                    "and what they become, as ['np', 'mp'] does. Classes do not work here."
                )
        self.forbidden = ForbiddenPatterns(content.get("forbid", ()), named, origin)

    def allows(self, form: str) -> bool:
        """Whether a root may have this form."""
        starts = {0}
        for syllables in range(1, self.max_syllables + 1):
            starts = {end for shape in self.shapes for end in _ends(form, starts, shape)}
            if len(form) in starts and syllables >= self.min_syllables:
                return not self.forbidden.first_match(form)
        return False

    def _check_class(self, name: str, sounds: tuple[str, ...]) -> None:
        if len(name) != 1 or not name.isupper():
            raise LexstoreError(f"{self.origin}: the class {name!r} must be named by one capital letter.")
        if not sounds or any("," in sound for sound in sounds):
            raise LexstoreError(f'{self.origin}: the class {name} needs sounds with spaces between, as in "p t k".')

    def _shapes(self, text: str) -> list[Shape]:
        """Each shape that a syllable with optional pieces stands for, the shorter first."""
        pieces = re.findall(r"\([^()]+\)|[^()]+", text)
        if "".join(pieces) != text or re.search(r"\s", text):
            raise LexstoreError(f"{self.origin}: the syllable {text!r} has a space, or brackets that do not pair up.")
        choices = [("", piece[1:-1]) if piece.startswith("(") else (piece,) for piece in pieces]
        # Languages favour syllables that have an onset and lack a coda.
        choices[0] = choices[0][::-1]
        return [self._places(shape) for shape in map("".join, product(*choices)) if shape]

    def _places(self, shape: str) -> Shape:
        places: list[tuple[str, ...]] = []
        literal = ""
        for letter in shape:
            if not letter.isupper():
                literal += letter
            elif letter in self.classes:
                places += [*((sound,) for sound in self.split(literal)), self.classes[letter]]
                literal = ""
            else:
                raise LexstoreError(f"{self.origin}: the syllable {shape!r} names a class {letter}, which is missing.")
        return (*places, *((sound,) for sound in self.split(literal)))


def _ends(form: str, starts: set[int], shape: Shape) -> set[int]:
    for place in shape:
        starts = {at + len(sound) for at in starts for sound in place if form.startswith(sound, at)}
    return starts


def read_phonology(given: str | PathLike[str] | Mapping[str, Any], folder: Path = Path()) -> dict[str, Any]:
    """The checked content of a file, a preset or a mapping. It is saved with a version, so no file is needed later."""
    origin = "The phonology" if isinstance(given, Mapping) else given
    content = dict(given) if isinstance(given, Mapping) else read_toml(_file(given, folder))
    if isinstance(classes := content.get("classes"), Mapping):
        for key in classes.keys() & {"syllables", "forbid", "junctions", "alphabet", "min_syllables", "max_syllables"}:
            raise LexstoreError(f"{origin}: move {key} above the line [classes], or it is read as a class.")
    content = json.loads(unicodedata.normalize("NFC", json.dumps(content, ensure_ascii=False, default=str)))
    check(content, "phonology", origin)
    Phonology(content, origin)
    return content


def _file(given: object, folder: Path) -> Path:
    path = folder / Path(str(given)).expanduser()
    if path.is_file():
        return path
    if str(given).lower() in PRESETS:
        return PHONOLOGIES / f"{str(given).lower()}.toml"
    raise LexstoreError(
        f"{given} is neither a file nor a preset.{did_you_mean(str(given), PRESETS)} "
        f"The presets are {', '.join(PRESETS)}."
    )
