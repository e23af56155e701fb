"""Times each feature through each interface, with peak memory.

python benchmarks/features.py FOLDER DATA [--stores starter,english,mandarin,tenfold] [--features search,predict]

Command line: the whole command. Python: the second call in a process, unless the command took over 10 s.
SQL: the second run in a plain DuckDB client. With `--earlier CHECKOUT`, some commands are also run with that release.
"""

import argparse
import shutil
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from measure import LEXSTORE, Cost, generated, measure, print_row

IN_PYTHON = """
import sys, time, warnings, lexstore
warnings.simplefilter("ignore")
store = lexstore.Store()
for _ in range(2):
    started = time.perf_counter()
    exec(sys.argv[1])
print(time.perf_counter() - started)"""

IN_SQL = """
import sys, time, duckdb
for _ in range(2):
    with duckdb.connect("lexicon.duckdb", read_only=True) as client:
        started = time.perf_counter()
        client.execute("CREATE TEMP TABLE answer AS " + sys.argv[1])
print(time.perf_counter() - started)"""


COMPARED = {
    "english": ("build", "rebuild", "info", "predict", "search", "suggest"),
    "mandarin": ("build", "pairs-20000", "pairs-100000"),
    "tenfold": ("build", "rebuild", "info", "predict", "evaluate", "search", "suggest"),
    "wide-2048": ("build",),
}


@dataclass(frozen=True)
class Feature:
    name: str
    command: list[str]
    python: str
    sql: str | None = None


def features(manifest: Path, left: str, right: str, idea: str, ideas: int) -> list[Feature]:
    """In an order in which each finds what it needs."""
    listed = f"SELECT word FROM entries WHERE vec(word) IS NOT NULL ORDER BY frequency DESC, word LIMIT {ideas}"
    pairs = "SELECT left_word, right_word FROM compounds ORDER BY hash(word) LIMIT 1000"
    nearest = f"FROM nearest(cam('{left}', '{right}'))"
    cams = f"SELECT cam(left_word, right_word) FROM ({pairs})"
    novel = "FROM (SELECT DISTINCT left_word FROM compounds ORDER BY hash(left_word) LIMIT 1000), "
    novel += "(SELECT DISTINCT right_word FROM compounds ORDER BY hash(right_word) LIMIT 1000) "
    novel += "ORDER BY hash(left_word, right_word) LIMIT "
    many = {f"pairs-{count}": f"{novel}{count}" for count in (20_000, 100_000)}
    on = ["log(left_frequency)", "log(right_frequency)", "log(left_family_size)", "log(right_family_size)"]
    return [
        Feature(
            "build",
            ["build", str(manifest)],
            f"import os; os.remove('lexicon.duckdb'); lexstore.build({str(manifest)!r})",
        ),
        Feature("rebuild", ["build", str(manifest)], f"lexstore.build({str(manifest)!r})"),
        Feature("info", ["info"], "store.info()"),
        Feature("measures", ["sql", "FROM measures", "--format", "csv"], "store.sql('FROM measures')", "FROM measures"),
        Feature("nearest", ["sql", nearest], f"store.sql({nearest!r})", nearest),
        Feature("predict", ["predict", left, right], f"store.predict({left!r}, {right!r})"),
        Feature("pairs", ["predict", "--pairs", pairs, "--format", "csv"], f"store.predict_pairs({pairs!r})", cams),
        *(
            Feature(name, ["predict", "--pairs", query, "--format", "csv"], f"store.predict_pairs({query!r})")
            for name, query in many.items()
        ),
        Feature(
            "match",
            ["match", f"{novel}10000", "--by", "density", "--on", ",".join(on), "--n", "40", "--max-uses", "2"],
            f"store.match('{novel}10000', 'density', {on!r}, 40, max_uses=2)",
        ),
        Feature("evaluate", ["evaluate"], "store.evaluate()"),
        Feature("latency", ["latency"], "store.latency()"),
        Feature("search", ["search", "--ideas", listed], f"store.search({listed!r})"),
        Feature("suggest", ["suggest", idea], f"store.suggest({idea!r})", f"FROM candidates WHERE idea = '{idea}'"),
        Feature("forms", ["search", "--continue", "--phonology", "woodland"], "store.search(continue_from=True)"),
        Feature("diff", ["diff"], "store.diff()", "FROM vocabulary_diff('default', 1, 2)"),
        Feature(
            "export", ["export", "--output", "v.xlsx"], "store.export(None, 'v.xlsx')", "FROM vocabulary('default')"
        ),
        Feature("dictionary", ["export", "--output", "d.html"], "store.export(None, 'd.html')"),
        Feature("report", ["report", "--output", "r.html"], "store.report('r.html')"),
    ]


def costs(feature: Feature, folder: Path, earlier: Path | None) -> dict[str, Cost]:
    found = {"command line": measure(LEXSTORE, *feature.command, folder=folder, keep_output=False)}
    if earlier and feature.name in COMPARED.get(folder.name, ()):
        (its_own := folder / "earlier").mkdir(exist_ok=True)
        command = "env", f"PYTHONPATH={earlier}", LEXSTORE, *feature.command
        found["command line, earlier release"] = measure(*command, folder=its_own, keep_output=False)
    for interface, harness, code in (("Python", IN_PYTHON, feature.python), ("SQL", IN_SQL, feature.sql)):
        if code and (interface == "SQL" or found["command line"].seconds < 10):
            cost = measure(sys.executable, "-c", harness, code, folder=folder)
            found[interface] = replace(cost, seconds=float(cost.printed))
    return found


def plan(store: str, folder: Path, data: Path) -> list[Feature]:
    if store == "mandarin":
        return features(data / "mandarin.toml", "火", "山", "火车", 3000)
    if store == "starter":
        found = measure(sys.executable, "-c", "from lexstore.shipped import STARTER; print(STARTER)").printed.strip()
        everything = features(Path(found) / "english.toml", "snow", "house", "onion", 3000)
        return [feature for feature in everything if feature.name != "latency"]
    if store.startswith("wide-"):
        sources = generated("wide", folder / f"{store}-sources", store.removeprefix("wide-"))
        return features(sources / "manifest.toml", "", "", "", 0)[:1]
    if store == "english":
        return features(data / "english.toml", "snow", "house", "onion", 3000)
    tenfold = generated("tenfold", folder / "tenfold-sources", folder / "english" / "lexicon.duckdb")
    return features(tenfold / "manifest.toml", "snow", "house", "onion", 30_000)


def main(
    folder: Path, data: Path, stores: list[str], only: list[str] | None = None, earlier: Path | None = None
) -> None:
    table: dict[str, dict[str, dict[str, Cost]]] = {}
    for store in stores:
        if not only or "build" in only:
            shutil.rmtree(folder / store, ignore_errors=True)
            (folder / store).mkdir()
        for feature in plan(store, folder, data):
            is_timed = store == "mandarin" or not feature.name.startswith("pairs-")
            if is_timed and (not only or feature.name in only):
                for interface, cost in costs(feature, folder / store, earlier).items():
                    table.setdefault(feature.name, {}).setdefault(interface, {})[store] = cost
                    print(f"{store}, {feature.name}, {interface}: {cost}", file=sys.stderr)
    print_row(["Feature", "Interface", *stores], heading=True)
    for name, interfaces in table.items():
        for interface, by_store in interfaces.items():
            print_row([name, interface, *(by_store.get(store, "") for store in stores)])


STORES = ["english", "starter", "mandarin", "tenfold", "wide-2048", "wide-4096"]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--stores", type=lambda text: text.split(","), default=STORES)
    parser.add_argument("--features", type=lambda text: text.split(","))
    parser.add_argument("--earlier", type=Path, help="a checkout of another release, whose dependencies are installed")
    given = parser.parse_args()
    given.folder.mkdir(exist_ok=True)
    main(
        given.folder.resolve(),
        given.data.resolve(),
        given.stores,
        given.features,
        given.earlier and given.earlier.resolve(),
    )
