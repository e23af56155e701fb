"""The manual's examples run, its links lead somewhere, and its generated pages are current."""

import re
import runpy
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^(?:`(?P<file>[\w.-]+)`:\n\n)?```(?P<kind>\w*)\n(?P<text>.*?)^```", re.MULTILINE | re.DOTALL)
RUNNABLE = ("sh", "sql", "python")


def blocks(page):
    return list(BLOCK.finditer(page.read_text("utf-8")))


@pytest.mark.filterwarnings("ignore::lexstore.LexstoreWarning")
@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(block["kind"] in RUNNABLE for block in blocks(page))], ids=lambda p: p.name
)
def test_the_examples_run(page, cli):
    """A block that follows a line with only a file's name and a colon is saved as that file."""
    namespace = {}
    for block in blocks(page):
        if block["file"]:
            Path(block["file"]).write_text(block["text"], "utf-8")
        elif block["kind"] == "python":
            exec(block["text"], namespace)
        elif block["kind"] == "sql":
            assert cli("sql", block["text"], "--format", "json").rows, block["text"]
        elif block["kind"] == "sh":
            for line in block["text"].replace("\\\n", "").strip().splitlines():
                words = shlex.split(line, comments=True)
                if words:
                    assert words[0] == "lexstore", line
                    ran = cli(*words[1 : words.index(">") if ">" in words else None])
                    assert ran.code == 0, f"{line}\n{ran.err}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_reference_is_current():
    for name, write in runpy.run_path(str(ROOT / "scripts" / "write_reference.py"))["FILES"].items():
        assert (ROOT / name).read_text("utf-8") == write(), "Run scripts/write_reference.py"
