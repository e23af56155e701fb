"""Reads part-of-speech tags, in the spellings of the usual tag sets."""

import polars as pl

PARTS_OF_SPEECH = ("", "noun", "verb", "adjective")
"""The empty one stands for any."""
_TAGS = {
    "noun": ("n", "nn", "nns", "noun"),
    "verb": ("v", "vb", "vv", "verb"),
    "adjective": ("a", "s", "jj", "adj", "adjective"),
}
_POS_OF_TAG = {tag: pos for pos, tags in _TAGS.items() for tag in tags}
_NAME_TAGS = {"nr", "ns", "nt", "nz", "np", "nnp", "nnps", "propn", "name"}
_FUNCTION_TAGS = {"pron", "pronoun", "det", "adp", "prep", "conj", "cconj", "sconj", "aux", "part", "num", "intj", "dt"}
_FUNCTION_TAGS |= {"in", "cc", "prp", "cd", "u", "p", "c", "m", "q", "y", "e"}


def is_name_or_function(tag: str | None) -> bool:
    return (tag or "").lower() in _NAME_TAGS | _FUNCTION_TAGS


def part_of_speech(tag: str | None) -> str:
    """One of PARTS_OF_SPEECH, for a tag in any of the usual spellings."""
    return _POS_OF_TAG.get((tag or "").strip(" .").lower(), "")


def plain_pos(tags: pl.Series) -> pl.Series:
    """The `part_of_speech` of each tag."""
    return tags.fill_null("").replace({tag: part_of_speech(tag) for tag in tags.unique().drop_nulls()})
