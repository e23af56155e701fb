"""WordNet 3.0's database files as tables. A synset's number is its offset and a digit for its part of speech."""

import re
from dataclasses import dataclass
from pathlib import Path

import polars as pl

FILE_SUFFIXES = {"noun": "noun", "verb": "verb", "adjective": "adj", "adverb": "adv"}
POS_DIGITS = {"n": 1, "v": 2, "a": 3, "s": 3, "r": 4}
SENSE_KEY_POS = {"1": "noun", "2": "verb", "3": "adjective", "4": "adverb", "5": "adjective"}
# The lexicographer files, in the order of their numbers in lexnames(5WN).
CATEGORIES = re.findall(
    r"\S+",
    """adj.all adj.pert adv.all noun.Tops noun.act noun.animal noun.artifact noun.attribute noun.body noun.cognition
    noun.communication noun.event noun.feeling noun.food noun.group noun.location noun.motive noun.object noun.person
    noun.phenomenon noun.plant noun.possession noun.process noun.quantity noun.relation noun.shape noun.state
    noun.substance noun.time verb.body verb.change verb.cognition verb.communication verb.competition verb.consumption
    verb.contact verb.creation verb.emotion verb.motion verb.perception verb.possession verb.social verb.stative
    verb.weather adj.ppl""",
)


@dataclass(frozen=True)
class WordNet:
    synsets: pl.DataFrame
    """synset, pos, category, definition, lemmas (as written), is_name"""
    senses: pl.DataFrame
    """word (lower case), pos, number, synset, tagged (its count in the sense-tagged corpus)"""
    pointers: pl.DataFrame
    """synset, symbol, target"""


def read_wordnet(folder: Path) -> WordNet:
    synsets, senses, pointers = [], [], []
    for pos, suffix in FILE_SUFFIXES.items():
        for line in records(folder / f"data.{suffix}"):
            head, gloss = line.split(" | ", 1)
            fields = head.split()
            synset = synset_number(fields[0], fields[2])
            end = 4 + 2 * int(fields[3], 16)
            lemmas = [re.sub(r"\(\w+\)$", "", lemma).replace("_", " ") for lemma in fields[4:end:2]]
            starts = range(end + 1, end + 1 + 4 * int(fields[end]), 4)
            links = [(synset, fields[at], synset_number(fields[at + 1], fields[at + 2])) for at in starts]
            is_name = not any(lemma.islower() for lemma in lemmas)
            definition = re.split(r'[;:,]? *"', gloss)[0].strip("; ")
            synsets.append((synset, pos, CATEGORIES[int(fields[1])], definition, lemmas, is_name))
            pointers += links
        for line in records(folder / f"index.{suffix}"):
            word, letter, count, *rest = line.split()
            for number, offset in enumerate(rest[-int(count) :], 1):
                senses.append((word.replace("_", " "), pos, number, synset_number(offset, letter)))
    return WordNet(
        pl.DataFrame(synsets, ["synset", "pos", "category", "definition", "lemmas", "is_name"], orient="row"),
        pl.DataFrame(senses, ["word", "pos", "number", "synset"], orient="row")
        .join(read_tag_counts(folder), on=["word", "pos", "number"], how="left", maintain_order="left")
        .fill_null(0),
        pl.DataFrame(pointers, ["synset", "symbol", "target"], orient="row").unique(maintain_order=True),
    )


def read_tag_counts(folder: Path) -> pl.DataFrame:
    rows = []
    for line in records(folder / "cntlist.rev"):
        key, number, count = line.split()
        word, address = key.split("%")
        rows.append((word.replace("_", " "), SENSE_KEY_POS[address[0]], int(number), int(count)))
    counts = pl.DataFrame(rows, ["word", "pos", "number", "tagged"], orient="row")
    return counts.group_by("word", "pos", "number").sum()


def synset_number(offset: str, pos_letter: str) -> int:
    return int(offset) * 10 + POS_DIGITS[pos_letter]


def records(path: Path) -> list[str]:
    # The lines of the licence at the top of a file start with spaces.
    return [line for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith(" ")]
