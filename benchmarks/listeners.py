"""Stand-ins for a human listener, made of evidence that is kept from the scorer."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
from scipy.special import softmax

from lexstore.arrays import Floats, Mask, unit_rows
from lexstore.scoring.scorer import Triples

LEFT_OUT = ("half of the edges", "conceptnet4", "conceptnet5-part")
NO_ASSOCIATION = "^Not|FormOf|Derived|Etymolog|HasContext"
SECOND_JUDGE = "Xenova/all-MiniLM-L6-v2"


@dataclass(frozen=True)
class Split:
    store: Path
    """A copy of the store without the edges left out."""
    counts: Floats
    """How often those edges join each two ideas."""

    @property
    def listener(self) -> Floats:
        return self.counts / np.maximum(self.counts.sum(axis=1, keepdims=True), 1e-9)


def leave_out(store: Path, what: str, ideas: list[str]) -> Split:
    """Half of the edges is half of the people: each unit of an edge's weight goes to one side or the other."""
    copy = Path(shutil.copy(store, store.with_stem(what)))
    with duckdb.connect(copy) as connection:
        edges = connection.sql("FROM edges ORDER BY ALL").pl()
        weight = edges["weight"].to_numpy()
        halved = np.random.default_rng(0).binomial(weight.astype(int), 0.5)
        kept = halved if what == LEFT_OUT[0] else weight * (edges["source"] != what).to_numpy()
        connection.register("kept", edges.with_columns(weight=kept).filter(kept > 0).to_arrow())
        connection.execute("DELETE FROM edges; INSERT INTO edges FROM kept")
    held = edges.with_columns(weight=weight - kept).filter(~pl.col("relation").str.contains(NO_ASSOCIATION))
    place = {idea: row for row, idea in enumerate(ideas)}
    counts = np.zeros((len(ideas), len(ideas)), np.float32)
    for start, end, times in held.filter(pl.col("weight") > 0).select("start_word", "end_word", "weight").iter_rows():
        for word, words in ((start, end.split()), (end, start.split())):
            if word in place and (word == start or " " in start):
                others = [place[other] for other in words if other in place and other != word]
                counts[place[word], others] += times / len(words) ** 2
    return Split(copy, counts + counts.T)


def second_opinion(ideas: list[str]) -> Floats:
    """The ideas' cosines in a sentence encoder, which shares nothing with the store."""
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(SECOND_JUDGE, "tokenizer.json"))
    tokenizer.enable_padding()
    encoded = tokenizer.encode_batch(ideas)
    ids, mask = np.array([one.ids for one in encoded]), np.array([one.attention_mask for one in encoded])
    model = onnxruntime.InferenceSession(hf_hub_download(SECOND_JUDGE, "onnx/model.onnx"))
    tokens = model.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
    units = unit_rows((tokens * mask[..., None]).sum(axis=1).astype(np.float32))
    units = unit_rows(units - units.mean(axis=0))
    return units @ units.T


def blend(cosines: Floats, counts: Floats, log_frequency: Floats) -> Floats:
    """Left-out edges are too sparse to judge most pairs, so the encoder fills their gaps. The weights are unfitted."""
    odds = 10 * cosines + 0.9 * np.log1p(10 * counts) + 0.4 * log_frequency
    np.fill_diagonal(odds, -np.inf)
    return softmax(odds, axis=1)


def found_first(listener: Floats, triples: Triples) -> Mask:
    """Whether the two parts, as cues, lead to the idea before every other idea. A tie is a miss."""

    def first(idea: int, modifier: int, head: int) -> bool:
        heard = (listener[modifier] + 1e-3) * (listener[head] + 1e-3)
        own = heard[idea]
        heard[[idea, modifier, head]] = 0
        return own > heard.max()

    return np.array(list(map(first, triples.idea, triples.modifier, triples.head)))
