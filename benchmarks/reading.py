"""Builds from large files, beside gensim's load and `gzip -dc`. All are whole commands.

python benchmarks/reading.py FOLDER [--gensim PYTHON]

FOLDER takes about 7 GB of generated inputs. PYTHON has gensim; by default it is this one.
"""

import argparse
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from measure import LEXSTORE, Cost, generated, measure, print_row

GENSIM = "import sys, gensim.models; gensim.models.KeyedVectors.load_word2vec_format(sys.argv[1])"


def build(folder: Path, manifest: str) -> Cost:
    (folder / "reading.toml").write_text(f'language = "en"\n{manifest}', "utf-8")
    store = folder / "reading.duckdb"
    store.unlink(missing_ok=True)
    cost = measure(LEXSTORE, "build", folder / "reading.toml", "--db", store)
    store.unlink()
    return cost


def middle(run: Callable[[], Cost]) -> Cost:
    """The median of five, so that neither side pays for reading the file from disk first."""
    return sorted((run() for _ in range(5)), key=lambda cost: cost.seconds)[2]


def compared(work: str, ours: Cost, name: str, theirs: Cost) -> list[object]:
    return [work, ours, f"{name}: {theirs}", f"{theirs.seconds / ours.seconds:.1f}x"]


def main(folder: Path, gensim: str) -> None:
    print_row(["Input", "lexstore build", "Baseline", "Speed"], heading=True)
    for rows in (200_000, 2_000_000):
        file = generated("vectors", folder / f"vectors-{rows}.txt", rows)
        work = f"{rows:,} x 200 word2vec text, all kept"
        ours = partial(build, folder, f'[vectors]\npath = "{file.name}"\nkeep = "all"')
        if rows == 200_000:
            theirs = middle(partial(measure, gensim, "-c", GENSIM, file))
            print_row(compared(work, middle(ours), "gensim", theirs))
        else:
            print_row([work, ours(), "", ""])
    with file.open(encoding="utf-8") as lines:
        wanted = [line.partition(" ")[0] for number, line in enumerate(lines) if number % 40 == 1]
    (folder / "wanted.txt").write_text("\n".join(wanted), "utf-8")
    ours = build(folder, f'[lexicon]\npath = "wanted.txt"\n[vectors]\npath = "{file.name}"')
    print_row([f"The same, {len(wanted):,} kept", ours, "", ""])
    for rows in (3_400_000, 34_000_000):
        file = generated("conceptnet", folder / f"conceptnet-{rows}.csv.gz", rows)
        ours = build(folder, f'[[edges]]\npath = "{file.name}"\nlayout = "conceptnet"')
        gzip = measure("gzip", "-dc", file, keep_output=False)
        print_row(compared(f"{rows:,} rows of ConceptNet, gzipped", ours, "`gzip -dc`", gzip))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--gensim", default=sys.executable)
    given = parser.parse_args()
    given.folder.mkdir(exist_ok=True)
    main(given.folder.resolve(), given.gensim)
