"""When two spellings differ only in letter case. The store's SQL macros are made from these same tables."""

from functools import cache

SMALL_VARIANTS = {"ß": "ss", "ς": "σ"}
"""Small letters that share their capitals with others."""
TOKEN_BREAKS = {"-": " ", "_": " "}


def base_code(language: str | None) -> str | None:
    """`zh` for `zh-TW`."""
    return language and language.replace("_", "-").split("-")[0].lower()


@cache
def special_capitals(language: str | None) -> dict[str, str]:
    """The capitals whose small letters depend on the language, by Unicode's SpecialCasing.txt."""
    return {"İ": "i", "I": "ı"} if base_code(language) in ("tr", "az") else {"İ": "i"}


def fold_case(text: str, language: str | None = None) -> str:
    return _replaced(_replaced(text, special_capitals(language)).lower(), SMALL_VARIANTS)


def as_term(text: str, language: str | None) -> str:
    """As ConceptNet and Numberbatch spell a word, folded and in tokens: `e mail` for E-Mail."""
    return _replaced(fold_case(text, language), TOKEN_BREAKS)


def _replaced(text: str, replacements: dict[str, str]) -> str:
    for old, new in replacements.items():
        text = text.replace(old, new)
    return text
