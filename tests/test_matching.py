"""What becomes of a source's words once they are read: trials, conversions, splits, and the account of what is lost."""

import lzma
import shutil
from functools import partial
from pathlib import Path

import polars as pl
import pytest
from conftest import TINY

import lexstore
from lexstore.sources.kinds import read_rows
from lexstore.sources.source import Source, Tally


@pytest.fixture
def build(tmp_path):
    return partial(lexstore.build, db=tmp_path / "built.duckdb")


def table(text):
    return pl.read_csv(text.replace(" / ", "\n").encode(), infer_schema=False)


def words(text):
    return pl.DataFrame({"word": text.split()})


def vectors(text):
    return words(text).with_columns(vector=pl.Series([[1.0, at] for at in range(len(text.split()))]))


def said(store):
    return "\n".join([*store.summary.sources["why"], *store.summary.notes])


def counted_times(text, **settings):
    return pl.concat(read_rows(Source(table(text), "latencies", **settings), Tally())).filter("in_mean")["rt"].to_list()


def test_a_mean_is_of_the_correct_trials_within_the_limits(build):
    rows = "a,500,1,p1 / a,520,1,p2 / a,510,1,p3 / a,2400,0,p4 / a,3,1,p5 / a,30000,1,p6 / b,900,0,p1"
    store = build(latencies=table(f"word,rt,correct,subject / {rows}"))
    assert store.sql("SELECT word, rt, error_rate FROM latencies").rows() == [("a", 510, pytest.approx(1 / 6))]
    trials = store.sql("SELECT participant, rt, correct, in_mean FROM trials").rows()
    assert (len(trials), trials[2:5]) == (
        7,
        [("p3", 510, True, True), ("p4", 2400, False, False), ("p5", 3, True, False)],
    )
    for remark in ("wrong answers, left out of the means: 2", "outside 100 to 10,000 ms, left out of the means: 2"):
        assert remark in said(store)
    assert "no time to average: 1 (b)" in said(store)


@pytest.mark.parametrize(
    ("heading", "right", "wrong", "settings"),
    [
        ("error_rate", "0", "1", {}),
        ("Error", "FALSE", "TRUE", {}),
        ("ACC", "1.0", "0.0", {}),
        ("is_error", "no", "yes", {}),
        ("error_rate,correct", "0.1,1", "0.1,0", {}),
        ("accuracy", "Correct", "incorrect", {}),
        ("Target.ACC", "1", "0", {"columns": {"correct": "Target.ACC"}}),
        ("ok", "1", "0", {"columns": {"error_rate": "ok"}, "units": {"error_rate": "accuracy"}}),
    ],
)
def test_a_wrong_answer_however_it_is_marked(heading, right, wrong, settings):
    assert counted_times(f"word,rt,{heading} / a,500,{right} / a,2400,{wrong}", **settings) == [500]


def test_the_limits_can_be_set_and_a_table_of_means_has_no_trials(build):
    store = build(latencies={"path": table("word,rt / a,150 / b,600 / c,700"), "limits": [200, 3000]})
    assert store.sql("SELECT list(word), (SELECT count(*) FROM trials) FROM latencies").row(0) == (["b", "c"], 0)


@pytest.mark.parametrize(
    ("text", "settings", "cause"),
    [
        ("word,rt / a,-0.4 / b,0.7 / c,1.2", {}, "-0.4 are not times"),
        ("word,rt / a,-0.4 / b,0.7 / c,1.2", {"units": {"rt": "s"}}, "not times"),
        ("word,rt / a,-35 / b,80 / c,41", {}, "not times"),
        ("word,rt / a,500000 / b,600000", {}, "outside 100 to 10,000 ms"),
        ("word,rt,key_resp.corr / a,500,1 / a,900,0", {}, 'correct = "key_resp.corr"'),
        ("word,rt,correct / a,500,j / a,900,f", {}, "'j' does not say whether"),
    ],
)
def test_latencies_that_would_be_misread_are_refused(text, settings, cause):
    with pytest.raises(lexstore.LexstoreError, match=cause):
        counted_times(text, **settings)


def test_the_build_names_the_conversion_that_would_match_more(build):
    sections = {"lexicon": words("电话 火山 头发 山"), "vectors": vectors("电话 火山 头发 电 话 火 山")}
    sections["segmentations"] = {"method": "characters"}
    times = {"path": table("word,rt / 電話,500 / 火山,600 / 頭髮,700 / 山,800")}
    store = build(**sections, latencies=times)
    assert store.summary.losses.filter(kind="latencies").select("lost", "reason").rows() == [
        (2, "not in the lexicon"),
        (1, "an entry that is not split into two parts"),
    ]
    assert 'About 2 of them are in traditional characters, unlike the store\'s. Add convert = "t2s"' in said(store)
    store = build(**sections, latencies=times | {"convert": "t2s"})
    assert store.sql("SELECT rt FROM latencies JOIN compounds USING (word) ORDER BY rt")["rt"].to_list() == [500, 600]
    assert "1: no vector for the left constituent (头发)" in said(store)
    assert "Add convert" not in said(store)
    assert """convert = "t2s" to the lexicon""" in said(build(**sections | {"lexicon": words("電話 火山 頭髮")}))


def test_words_that_a_conversion_merges_are_counted_and_never_averaged(build):
    def converted(path):
        return {"path": path, "convert": "t2s"}

    store = build(
        lexicon=converted(table("word,frequency / 發,3 / 髮,4 / 發,9 / 話,1")),
        latencies=converted(table("word,rt / 發,500 / 髮,900 / 話,600")),
        norms=converted(table("word,strokes / 發,12 / 髮,15 / 話,13")) | {"measures": ["strokes"]},
        edges=converted(table("start,relation,end / 發,RelatedTo,話")),
        vectors=converted(vectors("發 髮 話")),
    )
    assert store.sql("SELECT word, frequency, vec(word)[2] FROM entries").rows() == [("发", 7, 0), ("话", 1, 2)]
    assert store.sql("SELECT word, rt, value FROM latencies FULL JOIN norms USING (word)").rows() == [("话", 600, 13)]
    assert store.sql("SELECT start_word, end_word FROM edges").rows() == [("发", "话")]
    assert said(store).count("merged: 1 (發 and 髮 as 发)") == 4


def test_a_part_is_the_first_of_its_readings_that_the_store_has(build):
    parts = table("word,left,right / Abwehrkampf,Abwehr|abwehren,Kampf / Laufband,Lauf|laufen,Band / unklar,un-,klar")
    known = "Abwehrkampf Abwehr abwehren Kampf Laufband laufen Band unklar klar"
    store = build(lexicon=words(f"{known} Lauf"), vectors=vectors(known), segmentations=parts)
    assert store.sql("SELECT left_word FROM compounds ORDER BY word")["left_word"].to_list() == ["Abwehr", "laufen"]
    assert "no vector for the left constituent (unklar = un- + klar)" in said(store)
    assert "Affixes without a vector: 1 (un-)" in said(store)


def test_two_missing_parts_are_no_parts():
    rows = pl.concat(read_rows(Source(table("word,left,right / sky,NA,NA / nana,na,na"), "segmentations"), Tally()))
    assert rows["left_word"].to_list() == [None, "na"]


def test_several_segmentations_and_lookup_at_hyphens(build):
    listed = words("Auto-Steuer E-Mail Arbeits-Zeit Eigelb Autozeit Nichts")
    store = build(
        lexicon=words("Auto Steuer Mail Arbeit Zeit Ei gelb"),
        segmentations=[
            {"path": listed, "method": "lookup", "linking": ["s"]},
            {"path": table("word,left,right / Autozeit,Au,tozeit")},
            {"path": table("word,left,right,kind / Autozeit,Auto,Zeit,x / Eizeit,Ei,Zeit,x"), "only": {4: "x"}},
        ],
    )
    assert store.sql("SELECT word, left_word, right_word FROM segmentations").rows() == [
        ("Arbeits-Zeit", "Arbeit", "Zeit"),
        ("Auto-Steuer", "Auto", "Steuer"),
        ("Autozeit", "Au", "tozeit"),
        ("E-Mail", "E", "Mail"),
        ("Eizeit", "Ei", "Zeit"),
    ]
    assert "a part is shorter than min_length = 3 (Eigelb)" in said(store)
    assert "it is not two entries (Nichts)" in said(store)
    assert "different parts, of which the first win: 1 (Autozeit)" in said(store)


def test_skipped_rows_keep_their_examples_through_a_rebuild(build, tmp_path):
    (tmp_path / "words.csv").write_text("word,frequency\na,1\na,2\n,3\n", "utf-8")
    for _ in range(2):
        why = build(lexicon=tmp_path / "words.csv").summary.sources["why"].item()
        assert "no word (line 4)" in why
        assert "its first row wins (a)" in why


def test_a_rebuild_reads_again_what_an_earlier_release_read(tmp_path):
    """The released store's files are unchanged, and its reader is taken to have misread one."""
    path = tmp_path / "released.duckdb"
    path.write_bytes(lzma.decompress((Path(__file__).with_name("formats") / "1.duckdb.xz").read_bytes()))
    store = lexstore.open(path)
    store.sql("UPDATE _lexstore.read_lexicon SET word = word || ' 900'", write=True)
    before = store.sql("SELECT kind, hash FROM sources ORDER BY kind")
    store = lexstore.build(shutil.copytree(TINY, tmp_path / "files") / "manifest.toml", path)
    assert store.sql("SELECT kind, hash FROM sources ORDER BY kind").equals(before)
    assert "not read again" not in said(store)
    assert store.sql("SELECT count(*) FILTER (word = 'sun'), (SELECT count(*) FROM trials) FROM entries").row(0) == (
        1,
        3,
    )


def test_a_large_store_is_not_rebuilt_until_something_changes(tmp_path, monkeypatch):
    monkeypatch.setattr("lexstore.store.memo.MIN_STORE_BYTES", 0)
    monkeypatch.setenv("LEXSTORE_CACHE", str(tmp_path / "cache"))
    files = shutil.copytree(TINY, tmp_path / "files")
    path = tmp_path / "store.duckdb"

    def rebuilt(**sections):
        stages = []
        store = lexstore.build(files / "manifest.toml", path, progress=lambda *stage: stages.append(stage), **sections)
        return store, bool(stages)

    first, _ = rebuilt()
    again, worked = rebuilt()
    assert not worked
    assert (again.summary.notes, again.summary.counts) == (first.summary.notes, first.summary.counts)
    assert again.summary.losses.equals(first.summary.losses)
    again.sql("DROP VIEW families", write=True)
    assert rebuilt()[0].sql("FROM families").height
    assert rebuilt(models={"ridge": 1.0})[1]
    (files / "latencies.csv").write_text("word,rt\nsunlight,800\n", "utf-8")
    assert rebuilt(models={"ridge": 1.0})[0].sql("SELECT rt FROM latencies").item() == 800


def test_the_words_that_are_not_compounds_are_told_once(build):
    store = build(vectors=vectors("sun light sunlight"), segmentations=table("word,left,right / sunlit,sun,light"))
    assert said(store).count("no vector for the word") == 1


def test_words_that_differ_in_case_are_averaged_only_as_trials(build, tmp_path):
    (tmp_path / "norms.csv").write_text("word,x\nUS,9\nus,1\nSUN,5\n", "utf-8")
    norms = [{"path": str(tmp_path / "norms.csv"), "measures": ["x"]}]
    store = build(lexicon=words("us sun"), latencies=table("word,rt / US,700 / us,400 / SUN,500"), norms=norms)
    assert store.sql("SELECT word, rt FROM latencies ORDER BY rt").rows() == [("us", 400), ("sun", 500), ("US", 700)]
    assert store.sql("SELECT word, value FROM norms ORDER BY value").rows() == [("us", 1), ("sun", 5), ("US", 9)]
    assert "1: not in the lexicon (US)" in said(store)
    assert "case was ignored: 1 (SUN as sun)" in said(store)
    store = build(lexicon=words("sun"), latencies=table("word,rt,subject / SUN,700,a / sun,400,b"))
    assert store.sql("SELECT word, rt FROM latencies").rows() == [("sun", 550)]


def test_lookup_splits_at_any_dash_and_at_a_space(build, tmp_path):
    (tmp_path / "listed.txt").write_text("word\nEi\u2011Rad\nEi\u2013Rad\nEi Rad\n", "utf-8")
    store = build(lexicon=words("Ei Rad"), segmentations={"path": str(tmp_path / "listed.txt"), "method": "lookup"})
    assert store.sql("SELECT left_word, right_word FROM segmentations").rows() == [("Ei", "Rad")] * 3
