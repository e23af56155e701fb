"""Runs the models through their UDFs and keeps the results, so that clients without Python can read them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from duckdb import DuckDBPyConnection as Connection

from lexstore import __version__
from lexstore.models.caoss import Caoss
from lexstore.models.fits import FITS, Fits
from lexstore.models.registry import DEFAULT_MODELS, model_named
from lexstore.progress import Progress
from lexstore.store.connection import upgrade_in_place
from lexstore.store.freshness import MODEL_INPUTS, digests
from lexstore.store.loading import load_fits
from lexstore.store.metadata import read_settings, write_settings
from lexstore.store.registration import register_fits
from lexstore.store.replace import replacing
from lexstore.store.schema import create_views_and_macros, empty_tables, relations, statement
from lexstore.store.word_measures import store_densities

STAGE = "Fitting the models"


def stored_models(connection: Connection) -> list[str]:
    return [*DEFAULT_MODELS, *read_settings(connection)["extra_models"]]


def materialise(
    connection: Connection, inputs: Mapping[str, int | None], progress: Progress, keep_current: bool = False
) -> None:
    """`inputs` has the digests of MODEL_INPUTS. With `keep_current`, fits to the same by the same recipe stay."""
    settings = read_settings(connection)
    recipe = [__version__, *(settings[key] for key in ("extra_models", "ridge", "intercept"))]
    fitted = {"fitted_digests": inputs, "fitted_recipe": recipe}
    refit = not keep_current or any(settings.get(key) != fitted[key] for key in fitted)
    if refit:
        stored = [table.name for table in relations("inner") if table.stem.startswith("stored_")]
        empty_tables(connection, stored, settings["width"])
    create_views_and_macros(connection, settings["width"])
    if refit:
        _store_fits(connection, settings["width"], progress)
        write_settings(connection, **fitted)
    store_densities(connection)


def _store_fits(connection: Connection, width: int, progress: Progress) -> None:
    fits = load_fits(connection)
    if not len(fits.compounds):
        return
    register_fits(connection, fits)
    models = stored_models(connection)
    for done, model in enumerate(models):
        progress(STAGE, done / len(models), model)
        connection.execute(statement("build/stored_predictions"), {"model": model})
        for fit in FITS:
            connection.execute(statement("build/stored_measures"), {"model": model, "fit": fit})
        if packed := fits.packed(model):
            connection.table("_lexstore.stored_fits").insert([model, packed])
    for model in ("cam", "cam_centroid"):
        connection.execute(statement("build/stored_shifts"), {"model": model})
    connection.execute(statement("build/stored_weights"), {"width": width})
    _store_diagonals(connection, fits, width)


def _store_diagonals(connection: Connection, fits: Fits, width: int) -> None:
    lengths = fits.compounds.table["length"]
    enough = [length for length, size in lengths.value_counts().sort("length").iter_rows() if size > 2 * width]
    for length in (None, *enough):
        part = fits if length is None else fits.on(fits.compounds[(lengths == length).to_numpy()])
        caoss = part.model("caoss")
        assert isinstance(caoss, Caoss)
        connection.table("_lexstore.stored_diagonals").insert([length, len(part.compounds), caoss.diagonal_share()])


def refresh(path: Path, extra_models: Sequence[str] | None, progress: Progress) -> None:
    for name in extra_models or ():
        model_named(name)
    upgrade_in_place(path)
    with replacing(path) as draft:
        if extra_models is not None:
            write_settings(
                draft, extra_models=[name for name in dict.fromkeys(extra_models) if name not in DEFAULT_MODELS]
            )
        materialise(draft, digests(draft, MODEL_INPUTS), progress)
