"""Writes a dictionary as LIFT 0.13, the Lexicon Interchange Format, with the conventions of FLEx's exports."""

import re
from uuid import UUID, uuid5
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from lexstore import __version__
from lexstore.language.parts_of_speech import part_of_speech
from lexstore.report.dictionary.entries import Dictionary, Entry, Sense

NAMESPACE = UUID("0d0f6c0e-5b0a-4f43-9c52-6f1f3f7e8a21")
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
PRONUNCIATION = ("pronunciation", "ipa")
EXAMPLE = "example"


def dictionary_lift(dictionary: Dictionary) -> bytes:
    lift = Element("lift", version="0.13", producer=f"lexstore {__version__}")
    lift.extend(map(LiftWriter(dictionary).entry, dictionary.entries))
    indent(lift)
    text = NOT_IN_XML.sub("\ufffd", tostring(lift, "unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'.encode()


class LiftWriter:
    def __init__(self, dictionary: Dictionary) -> None:
        self.dictionary, self.gloss_tag = dictionary, dictionary.gloss_language
        # BCP 47 keeps qaa for languages without a code. A private subtag has at most eight letters or digits.
        private = re.sub("[^a-z0-9]", "", dictionary.name.lower())[:8] or "conlang"
        self.tag, self.phonetic_tag = f"qaa-x-{private}", f"qaa-fonipa-x-{private}"

    def entry(self, entry: Entry) -> Element:
        modified = self.dictionary.created_at.strftime("%Y-%m-%dT%H:%M:%SZ")
        element = Element("entry", id=self._id(entry), guid=self._guid("entry", entry.senses[0]), dateModified=modified)
        if entry.homograph:
            element.set("order", str(entry.homograph))
        _add_form(SubElement(element, "lexical-unit"), self.tag, entry.form)
        SubElement(element, "trait", name="morph-type", value=_morph_type(entry))
        cells = (cell for sense in entry.senses for cell in sense.columns.items())
        for text in dict.fromkeys(text for heading, text in cells if heading.casefold() in PRONUNCIATION):
            _add_form(SubElement(element, "pronunciation"), self.phonetic_tag, text)
        if entry.parts:
            literal = " + ".join(part.gloss for part in entry.parts)
            _add_form(SubElement(element, "field", type="literal-meaning"), self.gloss_tag, literal)
        if entry.is_model_written:
            _add_form(SubElement(element, "note"), "en", "Model-written: a language model proposed these parts.")
        for order, part in enumerate(part.entry for part in entry.parts if part.entry):
            relation = SubElement(element, "relation", type="_component-lexeme", ref=self._id(part), order=str(order))
            SubElement(relation, "trait", name="is-primary", value="true")
            SubElement(relation, "trait", name="complex-form-type", value="Compound")
        element.extend(self._sense(sense, order) for order, sense in enumerate(entry.senses))
        return element

    def _sense(self, sense: Sense, order: int) -> Element:
        element = Element("sense", id=self._guid("sense", sense), order=str(order))
        if sense.pos:
            SubElement(element, "grammatical-info", value=part_of_speech(sense.pos).capitalize() or sense.pos)
        _add_form(element, self.gloss_tag, sense.gloss, "gloss")
        if sense.definition:
            _add_form(SubElement(element, "definition"), self.gloss_tag, sense.definition)
        notes = []
        for heading, text in sense.columns.items():
            if heading.casefold() == EXAMPLE:
                _add_form(SubElement(element, "example"), self.tag, text)
            elif heading.casefold() not in PRONUNCIATION:
                notes.append(f"{heading}: {text}")
        if notes:  # A sense may have only one note of each type.
            _add_form(SubElement(element, "note"), self.gloss_tag, "; ".join(notes))
        for keyword in sense.keywords:
            _add_form(SubElement(element, "reversal", type=self.gloss_tag), self.gloss_tag, keyword)
        return element

    def _id(self, entry: Entry) -> str:
        return f"{' '.join(entry.form.split())}{entry.homograph or ''}_{self._guid('entry', entry.senses[0])}"

    def _guid(self, kind: str, sense: Sense) -> str:
        """The same in every version, so that importing a later one updates the entries and does not double them."""
        return str(uuid5(NAMESPACE, f"{self.dictionary.name}\n{kind}\n{sense.gloss}"))


def _add_form(parent: Element, language: str, text: str, tag: str = "form") -> None:
    SubElement(SubElement(parent, tag, lang=language), "text").text = text


def _morph_type(entry: Entry) -> str:
    if " " in entry.form:
        return "phrase"
    affixes = {(True, True): "infix", (True, False): "suffix", (False, True): "prefix"}
    return affixes.get((entry.form.startswith("-"), entry.form.endswith("-")), "stem" if entry.parts else "root")
