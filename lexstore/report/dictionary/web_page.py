"""Writes a dictionary as one page that needs no other file."""

from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from lexstore.report.dictionary.alphabet import Alphabet
from lexstore.report.dictionary.entries import Dictionary

FOLDER = Path(__file__).parent


def dictionary_html(dictionary: Dictionary) -> bytes:
    entries, gloss_order = dictionary.entries, Alphabet()
    index = [(keyword, sense, entry) for entry in entries for sense in entry.senses for keyword in sense.keywords]
    index.sort(key=lambda line: gloss_order.key(line[0]))
    environment = Environment(
        loader=FileSystemLoader(FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    script, styles = ((FOLDER / name).read_text("utf-8") for name in ("dictionary.js", "dictionary.css"))
    page = environment.get_template("dictionary.html").render(
        dictionary=dictionary,
        sections=dictionary.alphabet.sections(entries, lambda entry: entry.form),
        index=gloss_order.sections(index, lambda line: line[0]),
        # An address that is made of the word still leads to it in a later edition.
        anchors={entry: f"{entry.homograph or 'w'}-{quote(entry.form, safe='')}" for entry in entries},
        compounds=sum(bool(entry.parts) for entry in entries),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        styles=styles,
    )
    return page.encode()
