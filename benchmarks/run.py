"""Runs the speed benchmarks, and prints their tables in Markdown. It takes about 30 minutes on 2 cores.

python benchmarks/run.py FOLDER DATA [--gensim PYTHON] [--earlier CHECKOUT]

FOLDER takes about 10 GB of generated inputs and stores. DATA is the folder of the research data.
"""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import features
import reading
from measure import HERE, LEXSTORE, measure, print_row

OPEN_PAGE = """
import sys, time
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=sys.argv[1]).new_page()
    started = time.perf_counter()
    page.goto(sys.argv[2])
    page.locator("tbody tr").first.wait_for()
    print(time.perf_counter() - started)"""


def first_impressions(report: Path) -> None:
    print_row(["What", "Time"], heading=True)
    print_row(["`lexstore --help`", f"{median(measure(LEXSTORE, '--help').seconds for _ in range(9)):.2f} s"])
    with TemporaryDirectory() as scratch:
        for label in ("the first time", "once the search is compiled"):
            cost = measure("env", f"NUMBA_CACHE_DIR={scratch}", LEXSTORE, "demo", folder=Path(scratch))
            Path(scratch, "demo.duckdb").unlink()
            print_row([f"`lexstore demo`, {label}", cost])
    if chromium := shutil.which("chromium"):
        opened = (float(measure(sys.executable, "-c", OPEN_PAGE, chromium, report.as_uri()).printed) for _ in range(3))
        print_row(["Chromium opens the tenfold store's report", f"{median(opened):.2f} s"])


def script(name: str, *arguments: object, data: Path) -> None:
    command = [sys.executable, HERE / name, *map(str, arguments)]
    subprocess.run(command, check=True, env=os.environ | {"LEXSTORE_DATA": str(data)})


def main(folder: Path, data: Path, gensim: str, earlier: Path | None) -> None:
    folder.mkdir(exist_ok=True)
    features.main(folder, data, features.STORES, None, earlier)
    first_impressions(folder / "tenfold" / "r.html")
    reading.main(folder, gensim)
    script("evaluate_speed.py", folder / "mandarin" / "lexicon.duckdb", data=data)
    script("evaluate_speed.py", "--sample", 10, "synthetic", data=data)
    script("search_methods.py", "--rollouts", data=data)
    script("search_methods.py", data=data)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--gensim", default=sys.executable, help="a Python that has gensim")
    parser.add_argument("--earlier", type=Path, help="a checkout of another release, to time beside this one")
    given = parser.parse_args()
    main(given.folder.resolve(), given.data.resolve(), given.gensim, given.earlier and given.earlier.resolve())
