"""The section in which a researcher looks up a compound or a constituent."""

import polars as pl

from lexstore.formatting import filled
from lexstore.report.page.blocks import Block, Detail, Glossary, Listing, Remark, Section
from lexstore.report.page.contents import Contents
from lexstore.report.page.figure_style import ordered_models
from lexstore.report.page.wording import enumerated, heading, model_glossary

MEASURES = {
    "cosine": "How like the compound's own vector the prediction is, when the model has not seen the compound.",
    "cosine_in_sample": "The same when it has, which flatters the model.",
    "left_proximity": "The cosine of the prediction and the left constituent. Likewise on the right.",
    "predicted_norm": "The length of the predicted vector.",
    "held_out_rank": (
        "Where the compound's own vector comes among all compounds, as a median over the splits of the "
        "evaluation that held it out. 1 is a hit. It is blank if no split did."
    ),
}


def words_section(contents: Contents) -> Section:
    if not contents.words["parts"].count():
        return Section("Words", [])
    measures = contents.word_measures
    models = ordered_models(measures["model"])
    measures = measures.sort(pl.col("model").cast(pl.Enum(models)), maintain_order=True)
    runs = [str(run) for run in measures["run"].drop_nulls().unique().sort()]
    title = "Each model's prediction" + (f", with its rank in evaluation run {enumerated(runs)}" if runs else "")
    details = [Detail(title, filled(measures.drop("run")))]
    caption = "Any compound or constituent of the lexicon. Open a word for its families and each model's measures."
    blocks: list[Block] = [
        Listing("words", "Look up a word", caption, filled(contents.words), details, by_position=True)
    ]
    if models:
        terms = [(heading(column), meaning) for column, meaning in MEASURES.items()]
        blocks.append(Glossary("What the models and their measures are", model_glossary(models) + terms))
        if contents.evaluations and not runs:
            blocks.append(Remark("No evaluation is of the data as it is now. For held-out ranks, run:", ["evaluate"]))
    return Section("Words", blocks)
