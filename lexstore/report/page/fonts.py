"""Finds installed fonts for the characters that matplotlib's own font lacks, such as Chinese ones."""

from contextlib import suppress
from functools import cache

from matplotlib.figure import Figure
from matplotlib.font_manager import FontEntry, FontProperties, findfont, findSystemFonts, fontManager, get_font
from matplotlib.text import Text

from lexstore.errors import first_few

OWN_FONT = "DejaVu Sans"
# Sans-serif fonts with the mainland's forms of the characters, on Linux, macOS and Windows.
PREFERRED = ("Noto Sans CJK SC", "Source Han Sans SC", "PingFang SC", "Hiragino Sans GB", "Microsoft YaHei")


def assign_fonts(figure: Figure) -> set[str]:
    """Give each label the fonts that it needs. Returns the characters for which there is none."""
    missing = set()
    for text in figure.findobj(Text):
        families = {character: _family_with(character) for character in text.get_text() if not character.isspace()}
        text.set_fontfamily(list(dict.fromkeys([OWN_FONT, *filter(None, families.values())])))
        missing |= {character for character, family in families.items() if family is None}
    return missing


def pdf_font_type(figure: Figure) -> int:
    """TrueType, which journals want. matplotlib would mislabel a PostScript font as that, so those go as Type 3."""
    families = {family for text in figure.findobj(Text) for family in text.get_fontfamily()}
    # Only a font with TrueType outlines says how many points they have.
    profiles = (get_font(_file(family)).get_sfnt_table("maxp") for family in families)
    return 42 if all(profile and profile["maxPoints"] for profile in profiles) else 3


def font_advice(missing: set[str]) -> str:
    return (
        f"No installed font has {first_few(sorted(missing))}, so the saved figures show boxes for them. Install one "
        "and run this again. For Chinese, Noto Sans CJK will do: `apt install fonts-noto-cjk` on Debian and Ubuntu."
    )


def _family_with(character: str) -> str | None:
    if _has(OWN_FONT, character):
        return OWN_FONT
    return next((family for family in _installed_families() if _has(family, character)), None)


@cache
def _has(family: str, character: str) -> bool:
    return bool(get_font(_file(family)).get_char_index(ord(character)))


def _file(family: str) -> str:
    return findfont(FontProperties(family=[family]))


@cache
def _installed_families() -> list[str]:
    # matplotlib lists the fonts once and for all, so it would never see the one that our advice has the user install.
    for path in sorted(set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}):
        with suppress(OSError, RuntimeError):  # a font of bitmaps, or a damaged one
            fontManager.addfont(path)

    def preference(font: FontEntry) -> tuple[bool, bool, str]:
        return font.name not in PREFERRED, "Serif" in font.name or "Mono" in font.name, font.name

    # A last-resort font claims every character, and draws a box for it.
    names = (font.name for font in sorted(fontManager.ttflist, key=preference))
    return [name for name in dict.fromkeys(names) if "lastresort" not in name.lower().replace(" ", "")]
