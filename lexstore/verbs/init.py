"""Writes a commented manifest or phonology to start from."""

from pathlib import Path
from typing import get_args

from lexstore.choices import PhonologyPreset
from lexstore.errors import LexstoreError, option, require_one_of
from lexstore.output_files import replace_file
from lexstore.shipped import PACKAGE, PHONOLOGIES


def init(manifest: Path | None, phonology: Path | None, preset: str | None) -> None:
    if preset is not None:
        require_one_of("preset", preset, get_args(PhonologyPreset))
        if phonology is None:
            raise LexstoreError(f"{option('preset')} needs {option('phonology')}, the file to write.")
    templates = {}
    if manifest or not phonology:
        templates[manifest or Path("lexstore.toml")] = PACKAGE / "sources" / "template.toml"
    if phonology:
        templates[phonology] = PHONOLOGIES / f"{preset or 'template'}.toml"
    for output in filter(Path.exists, templates):
        raise LexstoreError(f"{output} exists already, and was left as it is.")
    for output, template in templates.items():
        replace_file(output, template.read_bytes())
