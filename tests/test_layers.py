"""The code keeps the shape that docs/architecture.md gives it, and the API is typed for its users."""

import ast
import inspect
import typing
from collections import Counter
from pathlib import Path

import pytest

import lexstore
from lexstore.models.registry import MODELS, ModelName
from lexstore.scoring.registry import SCORERS, ScorerName

PACKAGE = Path(lexstore.__file__).parent
FLOW = [
    "language models search",
    "sources analysis",
    "vocabulary",
    "scoring sheet",
    "report",
    "store",
    "results",
    "verbs",
    "api",
    "cli",
]
LEVELS = {layer: level for level, layers in enumerate(FLOW, 1) for layer in layers.split()}
TREES = {path.relative_to(PACKAGE): ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py")}
METHODS = {name: method for name, method in vars(lexstore.Store).items() if not name.startswith("_")}
FUNCTIONS = {name: value for name in dir(lexstore) if inspect.isfunction(value := getattr(lexstore, name))} | METHODS


def imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, "A relative import would hide its layer."
            yield from ([*node.module.split("."), alias.name] for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)


def layer_of(name):
    """A name that the package re-exports, such as Store, is the API's. So is the package itself."""
    is_api = not name or (name[0] in lexstore.__all__ and name[0] not in vars(lexstore))
    return "api" if is_api else name[0]


def broken_rules(path, tree):
    layer = path.parts[0].removesuffix(".py")
    for package, *name in imports(tree):
        if package == "duckdb" and layer != "store":
            yield f"{path} imports duckdb"
        if package != "lexstore" or layer.startswith("__") or (used := layer_of(name)) == layer or used not in LEVELS:
            continue
        if LEVELS[used] >= LEVELS.get(layer, 0):
            yield f"{path} imports {used}"
        elif layer == "cli" and used != "api" and name[1] != "registry":
            yield f"{path} goes round Store to {used}"


def test_no_import_goes_against_the_flow():
    assert {path.parts[0] for path in TREES if len(path.parts) > 1} <= LEVELS.keys()
    assert [rule for path, tree in TREES.items() for rule in broken_rules(path, tree)] == []


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("models/cam.py", "from lexstore import store"),
        ("scoring/pool.py", "from lexstore import Store"),
        ("sheet/edits.py", "import lexstore"),
        ("cli/app.py", "from lexstore.verbs.search import search"),
        ("verbs/search.py", "import duckdb"),
        ("errors.py", "from lexstore.models import Model"),
    ],
)
def test_each_kind_of_wrong_import_is_noticed(path, code):
    assert list(broken_rules(Path(path), ast.parse(code)))


def test_each_verb_is_a_method_of_the_api():
    assert {path.stem for path in TREES if path.parts[0] == "verbs"} - {"__init__"} <= FUNCTIONS.keys()


def test_no_two_classes_share_a_name():
    names = Counter(node.name for tree in TREES.values() for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_parameter_is_typed_and_described_and_each_result_exported(name):
    function = FUNCTIONS[name]
    hints = typing.get_type_hints(function)
    for parameter in inspect.signature(function).parameters.keys() - {"self"}:
        assert parameter in hints
        assert f"  {parameter}: " in function.__doc__
    if hints["return"].__module__.startswith("lexstore"):
        assert getattr(lexstore, hints["return"].__name__) is hints["return"]


def test_the_types_name_what_the_registries_hold():
    assert (typing.get_args(ModelName), typing.get_args(ScorerName)) == (tuple(MODELS), tuple(SCORERS))


def test_an_error_names_the_parameter_in_python_and_the_flag_on_the_command_line(cli, tiny):
    cli("evaluate", "--refit").refused("--refit", "--by length")
    with pytest.raises(lexstore.LexstoreError, match=r"`refit` .* by='length'"):
        tiny.evaluate(refit=True)
