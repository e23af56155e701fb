"""The fonts that matplotlib falls back on, for characters that its own font lacks."""

from matplotlib import get_cachedir
from matplotlib.font_manager import get_font_names

from lexstore.errors import first_few

# These have PostScript outlines, which matplotlib can embed in a PDF only as Type 3.
POSTSCRIPT_FAMILIES = ("Noto Sans CJK SC", "Noto Sans CJK JP", "Source Han Sans SC")
FAMILIES = (
    *("DejaVu Sans", "Microsoft YaHei", "Heiti SC", "Arial Unicode MS", "WenQuanYi Micro Hei", *POSTSCRIPT_FAMILIES),
    *("Malgun Gothic", "Nirmala UI", "Leelawadee UI", "Ebrima", "Segoe UI Historic", "FreeSerif", "Unifont"),
    *(f"Noto Sans {script}" for script in ("Devanagari", "Bengali", "Tamil", "Telugu", "Thai", "Khmer", "Ethiopic")),
)


def installed_families() -> list[str]:
    installed = get_font_names()
    return [family for family in FAMILIES if family in installed]


def font_advice(missing: set[str]) -> str:
    return (
        f"The saved figures show boxes for {first_few(sorted(missing))}. Install the Noto Sans font of that script "
        f"(`fonts-noto-cjk` for Chinese on Debian and Ubuntu), delete the fontlist file in {get_cachedir()}, and run "
        "this again."
    )
