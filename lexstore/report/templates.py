"""Fills in the template of a page that needs no other file."""

from base64 import b64encode
from collections.abc import Callable, Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined


def render(template: Path, filters: Mapping[str, Callable[..., Any]] | None = None, **values: Any) -> str:
    """The template is also given the script and the styles that share its name, and the script's hash."""
    environment = Environment(
        loader=FileSystemLoader(template.parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters.update(filters or {})
    script, styles = (template.with_suffix(suffix).read_text("utf-8") for suffix in (".js", ".css"))
    script_hash = b64encode(sha256(script.encode()).digest()).decode()
    return environment.get_template(template.name).render(values, script=script, script_hash=script_hash, styles=styles)
