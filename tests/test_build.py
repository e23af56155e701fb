import hashlib
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import duckdb
import polars as pl
import pyarrow as pa
import pytest
from conftest import TINY

import lexstore
from lexstore.shipped import STARTER
from lexstore.sources.manifest import load_manifest


@pytest.fixture
def build(tmp_path):
    return partial(lexstore.build, db=tmp_path / "built.duckdb")


@pytest.fixture
def files(tmp_path):
    return shutil.copytree(TINY, tmp_path / "files")


def lexicon(**frequencies):
    return pl.DataFrame({"word": list(frequencies), "frequency": list(frequencies.values())})


def splits(store):
    return {word: rest for word, *rest in store.sql("FROM segmentations").iter_rows()}


def test_the_build_says_what_it_read_kept_and_skipped(cli):
    accounts = {row["kind"]: row for row in cli("build", TINY / "manifest.toml", "--format", "json").rows}
    assert [accounts["vectors"][key] for key in ("read", "kept", "skipped")] == [12, 11, 1]
    assert accounts["vectors"]["why"] == "1: the store does not mention the word"
    assert cli("sql", "FROM excluded", "--format", "json").rows == [
        {"word": "starlight", "reason": "no vector for the word"}
    ]
    (facts,) = cli("info", "--format", "json").rows
    assert (facts["compounds"], facts["dimensions"], facts["state"]) == (4, 3, "up to date")


def test_trials_are_averaged_and_sources_are_recorded(tiny):
    assert tiny.sql("SELECT word, rt, error_rate FROM latencies").rows() == [
        ("rainbow", 700, None),
        ("sunlight", 550, 0.1),
    ]
    assert tiny.sql("SELECT word, measure, value FROM norms").rows() == [("sunlight", "rating", 6.5)]
    recorded = tiny.sql("SELECT hash FROM sources WHERE kind = 'vectors'").item()
    assert recorded == hashlib.sha256((TINY / "vectors.txt").read_bytes()).hexdigest()


def test_families_count_members_with_and_without_vectors(tiny):
    sizes = "SELECT size, lexicon_size FROM families WHERE constituent = 'light' AND position = 'right'"
    assert tiny.sql(sizes).row(0) == (2, 3)


def test_a_store_without_vectors_can_be_queried(build):
    assert build(lexicon=lexicon(a=1)).sql("SELECT count(*), cam('a', 'b') FROM measures").row(0) == (0, None)


def test_the_character_rule(build):
    words = lexicon(
        **{"火山": 1, "山口": 5, "火山口": 1, "图书": 3, "图书馆": 1, "电话": 2, "打电话": 1, "电话图书": 1},
        **{"大学": 2, "学生": 2, "大学生": 1, "图书馆员": 1, "巧克力": 1, "沙发": 1, "T恤": 1, "山": 1},
    )
    corrections = pl.DataFrame({"word": ["沙发", "大学"], "left_word": [None, "大"], "right_word": [None, "学"]})
    store = build(lexicon=words, segmentations={"method": "characters", "path": corrections})
    found = splits(store)
    assert found["火山"] == ["火", "山", "characters"]
    assert found["图书馆"] == ["图书", "馆", "characters"]
    assert found["打电话"] == ["打", "电话", "characters"]
    assert found["火山口"] == ["火", "山口", "characters_ambiguous"]
    assert found["大学生"] == ["大学", "生", "characters_ambiguous"]
    assert found["电话图书"] == ["电话", "图书", "characters"]
    assert found["图书馆员"] == ["图书馆", "员", "characters"]
    assert found["大学"] == ["大", "学", "file"]
    assert not {"巧克力", "沙发", "T恤", "山"} & found.keys()
    assert "unsegmented" in store.sql("SELECT reason FROM excluded WHERE word = '巧克力'").item()


def test_lookup_splits_listed_words_by_frequency_with_linking_elements(build):
    words = lexicon(Haus=9, Tür=8, Arbeit=7, Zeit=9, Stau=2, Becken=3, Staub=4, Ecken=1, Ei=9, Gelb=5, Hauszeit=1)
    listed = pl.DataFrame({"word": ["Haustür", "Arbeitszeit", "Staubecken", "Eigelb"]})
    store = build(lexicon=words, segmentations={"method": "lookup", "path": listed, "linking": ["s"]})
    assert splits(store) == {
        "Haustür": ["Haus", "Tür", "lookup"],
        "Arbeitszeit": ["Arbeit", "Zeit", "lookup"],
        "Staubecken": ["Stau", "Becken", "lookup"],
    }
    notes = "\n".join(store.summary.notes)
    assert "Haustür = Haus + Tür" in notes
    assert "case was ignored: 3" in notes


@pytest.mark.parametrize("keep", ["mentioned", "all"])
def test_words_match_exactly_then_ignoring_case_and_composition(build, keep):
    vectors = pl.DataFrame({"word": ["haustür", "HAUS", "Haus", "Tür"], "vector": [[1, 1], [2, 2], [3, 3], [4, 4]]})
    store = build(
        lexicon=lexicon(Haustür=1, Haus=2, Tür=3),
        segmentations=pl.DataFrame({"word": ["Haustu\u0308r"], "left_word": ["Haus"], "right_word": ["tür"]}),
        vectors={"path": vectors, "keep": keep},
    )
    found = "SELECT word, right_word, vec(word)[1], vec(left_word)[1] FROM compounds"
    assert store.sql(found).rows() == [("Haustür", "Tür", 1, 3)]
    assert store.sql("SELECT count(*) FROM embeddings").item() == (3 if keep == "mentioned" else 5)


def test_part_of_speech_can_come_from_a_second_source(build):
    store = build(lexicon=lexicon(cat=1, run=2), pos=pa.table({"word": ["Cat"], "pos": ["n"]}))
    assert store.sql("SELECT word, pos FROM entries").rows() == [("cat", "n"), ("run", None)]


def test_a_rebuild_reads_only_what_changed(cli, files):
    def unchanged():
        return {
            row["kind"]
            for row in cli("build", files / "manifest.toml", "--format", "json").rows
            if "not read again" in row["why"]
        }

    assert not unchanged()
    (files / "edges.csv").touch()
    assert len(unchanged()) == 7
    (files / "latencies.csv").write_bytes((TINY / "latencies.csv").read_bytes().replace(b"700", b"800"))
    assert unchanged() == {"lexicon", "segmentations", "vectors", "edges", "definitions", "norms"}
    assert cli("sql", "SELECT max(rt) AS rt FROM latencies", "--format", "json").rows == [{"rt": 800}]
    with (files / "lexicon.csv").open("ab") as file:
        file.write(b"unused,1,n\n")
    assert not {"lexicon", "vectors"} & unchanged()
    assert cli("sql", "SELECT vec('unused') AS v", "--format", "json").rows == [{"v": [1, 2, 3]}]


def test_a_rebuild_keeps_the_users_work_and_drops_what_left_the_manifest(tiny):
    tiny.search(["sun", "light", "sunlight"], pin=["sunlight = sun + light"], iterations=1)
    tiny.sql("CREATE TABLE mine AS SELECT 1 AS n; CREATE VIEW my_words AS SELECT word FROM entries", write=True)
    lexstore.build(db=tiny.path, vectors=pl.DataFrame({"word": ["a"], "vector": [[1, 2, 3, 4, 5]]}))
    assert tiny.sql("FROM mine, my_words").rows() == [(1, "a")]
    assert tiny.vocabulary()["left_word"].to_list() == [None, None, "sun"]
    assert tiny.sql("SELECT count(*), len(cam('a', 'a')) FROM edges").row(0) == (0, 5)


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ('[lexicon]\npath = "gone.csv"', "gone.csv: there is no such file"),
        ('[lexicon]\npth = "lexicon.csv"', "pth"),
        ('[vector]\npath = "vectors.txt"', "unknown key 'vector'. Did you mean 'vectors'?"),
        ('[[edges]]\npath = "edges.csv"\nlayout = "cld"', "no layout 'cld' for edges"),
        ('[vectors]\npath = "vectors.txt"\nkeep = "some"', "vectors.keep"),
        ('[lexicon]\npath = "lexicon.csv"\nencoding = "chinese-ish"', "not an encoding"),
        ('[segmentations]\nmethod = "lookup"', "listed words"),
        ('[segmentations]\npath = "lexicon.csv"', "left_word"),
        ('[lexicon]\npath = "lexicon.csv"\nsha256 = "' + "0" * 64 + '"', "sha256"),
        ('[lexicon]\npath = "lexicon.csv"\n[vectors]\npath = "edges.csv"', "edges.csv, line 1"),
        ("", "names no source"),
        ('language = "en"', "names no source"),
        ('[[lexicon]]\npath = "lexicon.csv"\n[[lexicon]]\npath = "lexicon.csv"', "one [lexicon]"),
        ("[lexicon", "not valid TOML"),
    ],
)
def test_a_bad_manifest_is_named_and_leaves_the_store_as_it_was(cli, tiny, files, manifest, cause):
    before = tiny.path.read_bytes()
    (files / "manifest.toml").write_text(manifest, "utf-8")
    cli("build", files / "manifest.toml").refused(cause)
    assert tiny.path.read_bytes() == before
    assert sorted(path.name for path in tiny.path.parent.iterdir()) == ["files", "lexicon.duckdb"]


@pytest.mark.parametrize("command", [["build", TINY / "manifest.toml"], ["info"], ["search"], ["refresh"]])
def test_a_file_that_is_not_this_format_is_refused_untouched(cli, tiny, tmp_path, command):
    tiny.sql("UPDATE _lexstore.settings SET value = '99' WHERE key = 'format_version'", write=True)
    with duckdb.connect(tmp_path / "other.duckdb") as other:
        other.execute("CREATE TABLE entries AS SELECT 1")
    (tmp_path / "words.csv").write_bytes(b"word\n")
    for name, cause in [
        ("lexicon.duckdb", "Upgrade"),
        ("other.duckdb", "not a lexstore"),
        ("words.csv", "not a lexstore"),
    ]:
        before = (tmp_path / name).read_bytes()
        cli(*command, "--db", name).refused(cause)
        assert (tmp_path / name).read_bytes() == before


def test_init_writes_a_manifest_to_fill_in_and_never_overwrites(cli, tmp_path):
    assert cli("init").code == 0
    cli("build").refused("names no source")
    cli("init").refused("exists already")
    every_section = (
        (tmp_path / "lexstore.toml").read_text("utf-8").replace("\n# [", "\n[").replace("\n# path", "\npath")
    )
    (tmp_path / "lexstore.toml").write_text(every_section, "utf-8")
    cli("build").refused("frequencies.csv: there is no such file")


@pytest.fixture
def server(files, tmp_path, monkeypatch):
    monkeypatch.setenv("LEXSTORE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=files)) as running:
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


def test_a_url_is_downloaded_once_and_checked(build, server, files):
    source = {
        "path": f"{server}/vectors.txt",
        "sha256": hashlib.sha256((files / "vectors.txt").read_bytes()).hexdigest(),
    }
    with pytest.raises(lexstore.LexstoreError, match="SHA256 hash"):
        build(vectors=source | {"sha256": "0" * 64})
    with pytest.raises(lexstore.LexstoreError, match=r"gone\.txt: the download failed.*404"):
        build(vectors=f"{server}/gone.txt")
    stages = []
    build(vectors=source, progress=lambda stage, done, detail: stages.append((stage, done)))
    assert (f"Downloading {server}/vectors.txt", 1) in stages
    (files / "vectors.txt").unlink()
    store = build(vectors=source, db=files / "second.duckdb")
    assert store.sql("SELECT path, rows_kept FROM sources").rows() == [(source["path"], 12)]


@pytest.mark.parametrize(
    ("kind", "name", "sent", "cause"),
    [
        ("lexicon", "lexicon.csv", b"<!-- x -->\n<!DOCTYPE html>\n<p>word\n", "a web page"),
        ("vectors", "vectors.txt", b'{"error": "busy"}', "vectors.txt"),
    ],
)
def test_a_download_that_cannot_be_read_is_not_kept(build, server, files, kind, name, sent, cause):
    (files / name).write_bytes(sent)
    with pytest.raises(lexstore.LexstoreError, match=cause):
        build(**{kind: f"{server}/{name}"})
    (files / name).write_bytes((TINY / name).read_bytes())
    assert build(**{kind: f"{server}/{name}"}).summary.sources["kept"].to_list() == [12]


@pytest.mark.parametrize("manifest", sorted((TINY.parents[1] / "manifests").glob("*.toml")), ids=lambda path: path.name)
def test_the_manifests_of_the_full_data_sets_are_valid(manifest, monkeypatch):
    monkeypatch.setattr("lexstore.sources.manifest.require_file", lambda path: None)
    monkeypatch.setattr("lexstore.sources.downloads.download", lambda *_: manifest)
    assert load_manifest(manifest, {}, None).source("vectors")


def test_the_full_english_manifest_builds_from_the_published_samples(tmp_path, data, monkeypatch):
    def sample(url, *_):
        return data / "formats" / ("numberbatch-en.txt.gz" if "numberbatch" in url else "conceptnet-assertions.csv")

    monkeypatch.setattr("lexstore.sources.downloads.download", sample)
    store = lexstore.build(TINY.parents[1] / "manifests" / "english-full.toml", tmp_path / "full.duckdb")
    assert store.summary.counts["edges"] == 96
    assert store.summary.sources["read"].min() > 0


def test_the_starters_are_small_and_hold_what_they_promise(english):
    assert sum(path.stat().st_size for path in STARTER.rglob("*")) < 15e6
    assert english.sql("SELECT count(*) FROM compounds").item() > 1000
    assert english.sql("SELECT count(*) FROM embeddings WHERE word IN ('mud', 'ant', 'spear')").item() == 3
    assert english.sql("SELECT bool_and(licence IS NOT NULL) FROM sources").item()


def test_the_mandarin_starter_has_its_compounds(mandarin):
    assert mandarin.sql("SELECT count(*) FROM compounds").item() > 8000


def test_the_full_mandarin_data_has_the_reference_counts(full_mandarin):
    counts = full_mandarin.sql("SELECT length, count(*) FROM compounds GROUP BY ALL ORDER BY ALL")
    assert counts.rows() == [(2, 18_715), (3, 3_880), (4, 899)]


def test_the_full_english_data_has_the_reference_count(full_english):
    assert full_english.sql("SELECT count(*) FROM compounds").item() == 3_894


@pytest.mark.parametrize("keep", ["mentioned", "all"])
def test_a_part_keeps_its_own_vector_where_the_lexicon_capitalises_it(tmp_path, keep):
    words = ["Bill", "bill", "Board", "billboard"]
    sections = {
        "lexicon": pl.DataFrame({"word": ["Bill", "Board", "billboard"]}),
        "segmentations": pl.DataFrame({"word": ["billboard"], "left_word": ["bill"], "right_word": ["board"]}),
        "vectors": {"path": pl.DataFrame({"word": words, "vector": [[1.0, n] for n in range(4)]}), "keep": keep},
    }
    store = lexstore.build(db=tmp_path / "s.duckdb", **sections)
    assert store.sql("SELECT left_word, right_word FROM compounds").rows() == [("bill", "Board")]
    assert store.sql("SELECT word FROM embeddings")["word"].to_list() == words


def test_lookup_gives_a_capitalised_compound_a_capitalised_head(tmp_path):
    lexicon = pl.DataFrame({"word": ["Heim", "weg", "Weg", "vor"], "frequency": [5, 9, 2, 9]})
    listed = {"path": pl.DataFrame({"word": ["Heimweg", "vorweg"]}), "method": "lookup"}
    store = lexstore.build(db=tmp_path / "s.duckdb", lexicon=lexicon, segmentations=listed)
    assert store.sql("SELECT right_word FROM segmentations ORDER BY word")["right_word"].to_list() == ["Weg", "weg"]


def test_a_rebuild_keeps_the_users_indexes(tiny):
    tiny.sql("CREATE INDEX by_word ON entries (word)", write=True)
    lexstore.build(TINY / "manifest.toml", tiny.path)
    assert tiny.sql("SELECT index_name FROM duckdb_indexes()").rows() == [("by_word",)]


def test_a_rebuild_fits_again_only_where_the_fits_would_change(tiny):
    def fits_again(**sections):
        stages = set()
        lexstore.build(TINY / "manifest.toml", tiny.path, progress=lambda stage, *_: stages.add(stage), **sections)
        assert tiny.sql("SELECT count(*) FROM cam_predictions").item() == tiny.info()["compounds"].item() > 0
        return "Fitting the models" in stages

    fewer = pl.DataFrame({"word": ["sunlight"], "left_word": ["sun"], "right_word": ["light"]})
    assert not fits_again(norms=[])
    assert fits_again(models={"ridge": 1.0})
    assert fits_again(models={"ridge": 1.0}, segmentations=fewer)
