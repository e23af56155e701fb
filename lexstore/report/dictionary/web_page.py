"""Writes a dictionary as one page that needs no other file."""

from pathlib import Path
from urllib.parse import quote

from lexstore.report.dictionary.alphabet import Alphabet
from lexstore.report.dictionary.entries import Dictionary
from lexstore.report.templates import render

TEMPLATE = Path(__file__).with_name("dictionary.html")


def dictionary_html(dictionary: Dictionary) -> bytes:
    entries, gloss_order = dictionary.entries, Alphabet()
    index = [(keyword, sense, entry) for entry in entries for sense in entry.senses for keyword in sense.keywords]
    index.sort(key=lambda line: gloss_order.key(line[0]))
    page = render(
        TEMPLATE,
        dictionary=dictionary,
        sections=dictionary.alphabet.sections(entries, lambda entry: entry.form),
        index=gloss_order.sections(index, lambda line: line[0]),
        # An address that is made of the word still leads to it in a later edition.
        anchors={entry: f"{entry.homograph or 'w'}-{quote(entry.form, safe='')}" for entry in entries},
        compounds=sum(bool(entry.parts) for entry in entries),
    )
    return page.encode()
