"""Files that ship with the package: SQL, JSON Schemas and the starter data."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lexstore.errors import LexstoreError, did_you_mean

PACKAGE = Path(__file__).parent
# A wheel has sql/ and schemas/ inside the package; a checkout has them beside it.
_ROOT = PACKAGE if (PACKAGE / "sql").is_dir() else PACKAGE.parent
SQL = _ROOT / "sql"
SCHEMAS = _ROOT / "schemas"
STARTER = PACKAGE / "starter"
PHONOLOGIES = PACKAGE / "vocabulary" / "phonologies"


def json_schema(name: str) -> dict[str, Any]:
    return json.loads((SCHEMAS / f"{name}.schema.json").read_bytes())


def check(document: Mapping[str, Any], schema_name: str, origin: object) -> None:
    """Refuse a document that breaks its schema, naming the key at fault."""
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    error = best_match(Draft202012Validator(json_schema(schema_name)).iter_errors(document))
    if error is None:
        return
    steps = (f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in error.absolute_path)
    place = "".join(steps).lstrip(".")
    cause = error.message
    if error.validator == "additionalProperties" and isinstance(error.schema, Mapping):
        known = error.schema["properties"]
        patterns = error.schema.get("patternProperties", ())
        key = next(
            key for key in error.instance if key not in known and not any(re.search(one, key) for one in patterns)
        )
        cause = f"unknown key {key!r}.{did_you_mean(key, known)} The keys are {', '.join(known)}."
    elif error.validator == "pattern" and isinstance(error.schema, Mapping):
        cause = f"{error.instance!r} does not fit. {error.schema['description']}"
    raise LexstoreError(f"{origin}: {f'in {place}, ' if place else ''}{cause}")
