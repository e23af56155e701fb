"""The Python API. Each verb's module is imported when it is called, so that none pays for the others."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Protocol

import polars as pl

from lexstore.arguments import plain_arguments
from lexstore.choices import (
    Breakdown,
    FigureFormat,
    Fit,
    GlossLanguage,
    Head,
    Objective,
    PhonologyPreset,
    Split,
    Starter,
    Transform,
)
from lexstore.models.compounds import Compounds
from lexstore.models.registry import ModelName
from lexstore.models.selection import Models, select_models
from lexstore.progress import Progress, silent
from lexstore.results import Evaluation, Latency, Matching, Prediction, SearchResult, Suggestions
from lexstore.scoring.registry import ScorerName
from lexstore.store.connection import Connection, open_store, reading
from lexstore.store.summary import BuildSummary
from lexstore.vocabulary.own_scorer import OwnScorer

__all__ = [
    "BuildSummary", "Compounds", "Evaluation", "Latency", "Matching", "Prediction", "SearchResult", "Store",
    "Suggestions", "build", "init", "open", "register",
]  # fmt: skip


class Frame(Protocol):
    """A Polars or pandas frame, an Arrow table, or anything else that gives Arrow batches."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


FilePath = str | PathLike[str]
Rows = FilePath | Frame
"""A file, a query or a frame."""
Ideas = Rows | Sequence[str]
DEFAULT_DB = "lexicon.duckdb"


def _path(given: FilePath) -> Path:
    return Path(given).expanduser()


def _optional_path(given: FilePath | None) -> Path | None:
    return None if given is None else _path(given)


def _several(given: str | Sequence[str]) -> Sequence[str]:
    return [given] if isinstance(given, str) else given


def init(
    manifest: FilePath | None = None, *, phonology: FilePath | None = None, preset: PhonologyPreset | None = None
) -> None:
    """Write a commented manifest or phonology to start from. A file that exists is left as it is.

    Args:
        manifest: The manifest to write; by default lexstore.toml, unless a phonology is asked for.
        phonology: The phonology to write.
        preset: Write this preset as the phonology.
    """
    from lexstore.verbs.init import init

    init(_path(manifest) if manifest else None, _path(phonology) if phonology else None, preset)


@plain_arguments
def build(
    manifest: FilePath | Mapping[str, Any] | None = None,
    db: FilePath = DEFAULT_DB,
    *,
    starter: Starter | None = None,
    replace_edits: bool = False,
    progress: Progress = silent,
    **sections: Any,
) -> "Store":
    """Build or rebuild a store, all or nothing, and open it. Its `summary` says what was read and skipped.

    Args:
        manifest: A TOML file, or a dict of the same shape.
        db: The store's file.
        starter: A manifest that ships with lexstore, in place of your own.
        replace_edits: Rebuild tables that you edited, and keep a copy of each.
        progress: Called with the stage, the fraction done and a detail.
        sections: Replace the manifest's sections. A frame can stand for a section or its `path`.
    """
    from lexstore.verbs.build import build

    if isinstance(manifest, str | PathLike):
        manifest = _path(manifest)
    return Store(db, build(_path(db), manifest, starter, sections, replace_edits, progress))


def open(db: FilePath = DEFAULT_DB) -> "Store":
    """Open an existing store.

    Args:
        db: The store's file.
    """
    store = Store(db)
    open_store(store.path, "read").close()
    return store


def register(connection: Connection) -> None:
    """Add the `udf_` functions to your own DuckDB connection.

    Args:
        connection: Any connection. The models' functions need it to be to a store.
    """
    from lexstore.store.registration import register

    register(connection)


class Store:
    """One language in one vector space. It holds no connection between calls, so there is nothing to close."""

    def __init__(self, db: FilePath = DEFAULT_DB, summary: BuildSummary | None = None) -> None:
        self.path = _path(db).absolute()
        self.summary = summary

    def __repr__(self) -> str:
        return f"Store({str(self.path)!r})"

    @plain_arguments
    def sql(
        self, query: str, parameters: Sequence[Any] | Mapping[str, Any] | None = None, *, write: bool = False
    ) -> pl.DataFrame:
        """Run SQL.

        Args:
            query: DuckDB SQL.
            parameters: Fill its `?` or `$name` places.
            write: Allow it to change the store.
        """
        from lexstore.store.user_queries import run_query

        return run_query(self.path, query, parameters, write)

    def info(self) -> pl.DataFrame:
        """One row: what the store holds, and whether it is up to date."""
        from lexstore.verbs.info import info

        return info(self.path)

    @plain_arguments
    def compounds(self, where: str | None = None) -> Compounds:
        """The `compounds` view as NumPy arrays, for models of your own.

        Args:
            where: A SQL condition on its columns.
        """
        from lexstore.store.loading import load_compounds

        with reading(self.path) as connection:
            return load_compounds(connection, where)

    @plain_arguments
    def search(
        self,
        ideas: Ideas | None = None,
        *,
        more_ideas: Sequence[Ideas] = (),
        column: str | None = None,
        sheet: str | None = None,
        encoding: str | None = None,
        name: str | None = None,
        continue_from: int | bool | None = None,
        pin: str | Sequence[str] = (),
        ban: str | Sequence[str] = (),
        reset: str | Sequence[str] = (),
        revise: bool = False,
        new_form: str | Sequence[str] = (),
        pool: Rows | None = None,
        output: FilePath | None = None,
        raw: bool = False,
        starter: Starter | None = None,
        settings: FilePath | None = None,
        compounds: int | str | None = None,
        roots: int | None = None,
        closed_roots: bool | None = None,
        max_parts: int | None = None,
        max_uses: int | None = None,
        head: Head | None = None,
        joiner: str | None = None,
        phonology: PhonologyPreset | FilePath | Mapping[str, Any] | None = None,
        scorer: ScorerName | OwnScorer | None = None,
        without: str | Sequence[str] | None = None,
        gloss_language: GlossLanguage | None = None,
        weights: Mapping[str, float] | None = None,
        relations: Mapping[str, Mapping[str, Any]] | None = None,
        objective: Objective | None = None,
        threshold: float | None = None,
        reuse_penalty: float | None = None,
        stability: float | None = None,
        iterations: int | None = None,
        seconds: float | None = None,
        seed: int | None = None,
        progress: Progress = silent,
    ) -> SearchResult:
        """Find roots and compounds for the ideas, and save them as a new version of a vocabulary.

        A setting that is None comes from `settings`, or else from the version continued, or else is the default.

        Args:
            ideas: A file, a query, a frame or a list of glosses. By default, the store's own list.
            more_ideas: Further lists, each of which adds ideas or says more about them.
            column: The heading of the glosses, in each list that has it.
            sheet: The tab of a workbook. By default, all that hold the ideas.
            encoding: That of the text files, such as `cp1252`, where it is not Unicode.
            name: The vocabulary.
            continue_from: The version to start from, or True for the latest.
            pin: Roots and compounds to fix, as `rain` or `rain = sky + water`.
            ban: Pairs to rule out, as `rain = sky + water`, or `sky + water` for all ideas.
            reset: Settings not to take over from the earlier version.
            revise: Let the search change words that are already spelled, but for your own forms and pins.
            new_form: Roots that are to get another generated form.
            pool: Your own candidates: `idea`, `left_word`, `right_word` and `quality`.
            output: Also export the result to this file. A workbook that exists is updated.
            raw: Leave out a CSV's guard against spreadsheet formulas.
            starter: Build this starter first, if the store does not exist.
            settings: A TOML file with any of the settings below.
            compounds: Make exactly this many, or a share such as `40%`.
            roots: Keep at most this many roots.
            closed_roots: The roots are exactly the ideas with a form or the status `root`.
            max_parts: Let a compound be a part, up to this many roots in a word.
            max_uses: The most compounds that a root may be in.
            head: The side of the part that names the kind.
            joiner: What stands between two forms.
            phonology: Gives a form to each root that has none: a preset, a TOML file, or its keys.
            scorer: What gives a pair its quality: a name, or your own function of the candidates.
            without: Sources of evidence to leave out, such as `model-written`.
            gloss_language: The language that the glosses are in, such as `de`. It fills each empty `means`.
            weights: Replace some of the scorer's weights.
            relations: Replace some rows of the scorer's table of relations.
            objective: What to maximise.
            threshold: For `net`, the quality that a compound must exceed.
            reuse_penalty: For `net`, the cost of a root's squared uses.
            stability: How much better a choice must be to replace the earlier version's.
            iterations: Search this long, repeatably.
            seconds: Search this long by the clock.
            seed: Seeds the search.
            progress: Called with the stage, the fraction done and a detail.
        """
        arguments = dict(locals())
        from lexstore.verbs.export import check_output, export_result
        from lexstore.verbs.search import search
        from lexstore.vocabulary.request import ReadingOptions, SearchOptions
        from lexstore.vocabulary.settings import settings_among

        file, toml = _optional_path(output), _optional_path(settings)
        if file:
            check_output(file)
        lists = [given for given in (ideas, *more_ideas) if given is not None]
        reading, given = ReadingOptions(column, sheet, encoding), settings_among(arguments)
        pin, ban, reset, new_form = map(_several, (pin, ban, reset, new_form))
        options = SearchOptions(
            lists, reading, name, continue_from, pin, ban, reset, revise, new_form, pool, toml, given, file
        )
        result = search(self.path, options, starter, progress)
        if file:
            export_result(self.path, result.name, result.version, file, raw, reading)
        return result

    @plain_arguments
    def suggest(
        self,
        idea: str | Sequence[str],
        ideas: Ideas | None = None,
        *,
        column: str | None = None,
        encoding: str | None = None,
        name: str | None = None,
        top: int = 10,
        settings: FilePath | None = None,
        scorer: ScorerName | OwnScorer | None = None,
        without: str | Sequence[str] | None = None,
        gloss_language: GlossLanguage | None = None,
        head: Head | None = None,
        weights: Mapping[str, float] | None = None,
        relations: Mapping[str, Mapping[str, Any]] | None = None,
    ) -> Suggestions:
        """Each idea's best pairs with their reasons, and roots worth adding. Nothing is saved.

        Args:
            idea: A gloss or several, on the list or not.
            ideas: The list to take the parts from. By default, that of the vocabulary `name`.
            column: The heading of the glosses in `ideas`.
            encoding: That of the text files, such as `cp1252`, where it is not Unicode.
            name: The vocabulary; by default the one searched last.
            top: How many pairs to list.
            settings: A TOML file of search settings.
            scorer: What gives a pair its quality: a name, or your own function of the candidates.
            without: Sources of evidence to leave out, such as `model-written`.
            gloss_language: The language that the glosses are in, such as `de`. It fills each empty `means`.
            head: The side of the part that names the kind.
            weights: Replace some of the scorer's weights.
            relations: Replace some rows of the scorer's table of relations.
        """
        arguments = dict(locals())
        from lexstore.verbs.suggest import suggest
        from lexstore.vocabulary.settings import settings_among

        return suggest(
            self.path,
            _several(idea),
            ideas,
            column,
            name,
            top,
            _optional_path(settings),
            settings_among(arguments),
            encoding,
        )

    @plain_arguments
    def vocabulary(self, name: str | None = None, version: int | None = None) -> pl.DataFrame:
        """One version's rows.

        Args:
            name: The vocabulary; by default the one searched last.
            version: By default the latest.
        """
        from lexstore.store.saved_versions import vocabulary

        return vocabulary(self.path, name, version)

    @plain_arguments
    def versions(self, name: str | None = None) -> pl.DataFrame:
        """The saved versions.

        Args:
            name: The vocabulary; by default all.
        """
        from lexstore.store.saved_versions import versions

        return versions(self.path, name)

    @plain_arguments
    def diff(
        self, name: str | None = None, old: int | None = None, new: int | None = None, *, readable: bool = False
    ) -> pl.DataFrame:
        """The ideas that differ between two versions.

        Args:
            name: The vocabulary; by default the one searched last.
            old: By default the version that `new` came from.
            new: By default the latest.
            readable: Give each side as one column of text.
        """
        from lexstore.store.saved_versions import diff
        from lexstore.vocabulary.changes import readable_changes

        changes = diff(self.path, name, old, new)
        return readable_changes(changes) if readable else changes

    @plain_arguments
    def export(
        self,
        name: str | None,
        output: FilePath,
        version: int | None = None,
        *,
        raw: bool = False,
        columns: str | Sequence[str] | None = None,
        title: str | None = None,
    ) -> None:
        """Write a version to a file.

        Args:
            name: The vocabulary; None for the one searched last.
            output: An xlsx, CSV or JSON file, or the dictionary as an html or lift file. A workbook is updated.
            version: By default the latest.
            raw: Leave out a CSV's guard against spreadsheet formulas.
            columns: Those of your own columns that the dictionary shows; by default only `definition`.
            title: The dictionary's heading; by default the vocabulary's name.
        """
        from lexstore.verbs.export import export, export_dictionary

        if columns is not None or title is not None:
            chosen = None if columns is None else _several(columns)
            export_dictionary(self.path, name, version, _path(output), chosen, title)
        else:
            export(self.path, name, version, _path(output), raw)

    @plain_arguments
    def report(
        self,
        output: FilePath,
        figures: FilePath | None = None,
        figure_format: FigureFormat = "svg",
        *,
        family: str | None = None,
        progress: Progress = silent,
    ) -> list[Path]:
        """Write the store as one HTML page. Gives the files that it wrote, the page first.

        Args:
            output: The page's file.
            figures: A folder to save each figure in.
            figure_format: How to save them.
            family: The constituent whose shifts are drawn; by default those of the largest families are.
            progress: Called with the stage, the fraction done and a detail.
        """
        from lexstore.verbs.report import report

        return report(self.path, _path(output), _optional_path(figures), figure_format, family, progress)

    @plain_arguments
    def refresh(self, extra_models: ModelName | Sequence[ModelName] | None = None, progress: Progress = silent) -> None:
        """Recompute the stored predictions.

        Args:
            extra_models: The slow models to store too; by default those that are stored now.
            progress: Called with the stage, the fraction done and a detail.
        """
        from lexstore.store.materialise import refresh

        refresh(self.path, extra_models, progress)

    @plain_arguments
    def predict(
        self,
        left: str,
        right: str,
        models: Models = None,
        *,
        fit: Fit = "in_sample",
        nearest: int = 10,
        progress: Progress = silent,
    ) -> Prediction:
        """What a compound of two words would mean.

        Args:
            left: The left constituent.
            right: The right constituent.
            models: Names or objects of your own, in a list or a mapping from names. By default the stored ones.
            fit: With `leave_one_out`, a known compound is predicted as if it were new.
            nearest: How many words to list for each model.
            progress: Called with the stage, the fraction done and a detail.
        """
        from lexstore.verbs.predict import predict

        return predict(self.path, left, right, models, fit, nearest, progress)

    @plain_arguments
    def predict_pairs(
        self,
        pairs: Rows,
        models: Models = None,
        *,
        fit: Fit = "leave_one_out",
        vectors: bool = False,
        encoding: str | None = None,
        progress: Progress = silent,
    ) -> pl.DataFrame:
        """Measures for many pairs: one row a pair and model.

        Args:
            pairs: A file, a query or a frame with `left_word` and `right_word`.
            models: As in `predict`.
            fit: Whether a known compound is in its own fit.
            vectors: Give the predicted vectors too.
            encoding: That of the text files, such as `cp1252`, where it is not Unicode.
            progress: Called with the stage, the fraction done and a detail.
        """
        from lexstore.verbs.predict_pairs import predict_pairs

        return predict_pairs(self.path, pairs, models, fit, vectors, encoding, progress)

    @plain_arguments
    def match(
        self,
        items: Rows,
        by: str,
        on: str | Sequence[str],
        n: int,
        *,
        max_uses: int | None = None,
        model: ModelName = "cam",
        encoding: str | None = None,
        progress: Progress = silent,
    ) -> Matching:
        """Choose stimuli for two conditions, matched pair by pair. Nothing is saved.

        Args:
            items: A file, a query or a frame with `word`, or with `left_word` and `right_word`.
            by: The column or measure that gives the conditions: its two values, or its lowest and highest thirds.
            on: The measures to match, each as `name` or `log(name)`. They are columns of `items`, or the store's.
            n: How many items to choose for each condition.
            max_uses: The most times that a constituent may occur in both conditions together.
            model: The model whose measures, such as `cosine`, are meant.
            encoding: That of a text file, such as cp1252.
            progress: Called with the stage, the fraction done and a detail.
        """
        from lexstore.verbs.match import match

        return match(self.path, items, by, _several(on), n, max_uses, model, encoding, progress)

    @plain_arguments
    def latency(
        self,
        dataset: str | None = None,
        models: Models = None,
        *,
        where: str | None = None,
        fit: Fit | None = None,
        formula: str | None = None,
        response: str | None = None,
        variants: Sequence[str] = ("proximities",),
        covariates: Sequence[str] = (),
        max_error_rate: float | None = None,
        transform: Transform | None = None,
        save: bool = True,
        progress: Progress = silent,
    ) -> Latency:
        """How well each model's measures predict latencies.

        Args:
            dataset: The latencies, if the store has several sets.
            models: As in `predict`. By default the stored ones but `additive`.
            where: A SQL condition on the compounds to regress.
            fit: One fit of the measures; by default both.
            formula: A regression of your own, in mgcv's notation, such as `s(frequency) + s(left_word, bs="re")`.
            response: What is regressed: `rt`, which is the default, `accuracy`, `error_rate` or any measure of words.
            variants: The measures that each regression adds: `proximities`, a norm, a sum such as `A+B`, or `all`.
            covariates: Measures of `word_measures` or `norms` to add to every regression, as `name` or `log(name)`.
            max_error_rate: Leave out words with a larger share of errors. By default 0.3 for `rt`, and else none.
            transform: Of the response. By default `rt` has `inverse`, which is -1000 / rt, and any other none.
            save: Keep the run in the store.
            progress: Called with the stage, the fraction done and a detail.
        """
        from lexstore.analysis.latency_settings import FITS_IN_ORDER, LatencySettings
        from lexstore.verbs.latency import latency

        fits = list(FITS_IN_ORDER) if fit is None else [fit]
        settings = LatencySettings(
            dataset, None, fits, variants, covariates, where, max_error_rate, transform, response, formula
        )
        return latency(self.path, models, settings, save, progress)

    @plain_arguments
    def evaluate(
        self,
        models: Models = None,
        *,
        split: Split = "random",
        repeats: int = 30,
        seed: int = 0,
        test: str | None = None,
        where: str | None = None,
        by: Breakdown | None = None,
        refit: bool = False,
        ridge: float | None = None,
        intercept: bool | None = None,
        save: bool = True,
        progress: Progress = silent,
    ) -> Evaluation:
        """How often each model's prediction finds its own compound.

        Args:
            models: As in `predict`. By default the four quick ones.
            split: Which tenth to hold out.
            repeats: The number of random splits.
            seed: The same words and seed give the same splits.
            test: A query for the words to hold out, in place of `split`.
            where: A SQL condition on the compounds to fit and rank.
            by: Break the result down.
            refit: Fit and rank each group of `by` apart.
            ridge: CAOSS's ridge penalty; by default the store's.
            intercept: Give CAOSS an intercept; by default as the store does.
            save: Keep the run in the store.
            progress: Called with the stage, the fraction done and a detail.
        """
        from lexstore.verbs.evaluate import EvaluationSettings, evaluate

        selection = select_models(models)
        settings = EvaluationSettings(list(selection), split, repeats, seed, test, where, by, refit, ridge, intercept)
        return evaluate(self.path, selection, settings, save, progress)

    def recover(self) -> pl.DataFrame:
        """Add the results that could not be saved while another process held the store."""
        from lexstore.store.saving import recover

        return recover(self.path)
