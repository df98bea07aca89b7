"""A public function's docstring explains every argument, and its examples give what they show."""

import doctest
import inspect
import re
import sys
from importlib import import_module

import pytest
from test_public_names import PACKAGES

# The calls that a user meets first.
MAIN = (
    *("read_match", "plan_pass", "plan_action", "pass_probability", "play_out", "play_attack", "position_value"),
    *("fit_forecaster", "MixtureForecaster.predict", "team_stats", "compare", "goal_stories"),
    *("score_planners", "score_forecasters", "stored_result"),
)


def members(thing):
    """A function itself, a class with its public methods, or a module's own public functions."""
    if inspect.isclass(thing):
        return [thing, *(getattr(thing, name) for name in vars(thing) if name[0] != "_")]
    if inspect.ismodule(thing):
        own = (each for name, each in vars(thing).items() if name[0] != "_")
        return [each for each in own if getattr(each, "__module__", None) == thing.__name__]
    return [thing]


@pytest.fixture(scope="module")
def public():
    """The public functions, methods and classes, by their full names."""
    packages = map(import_module, PACKAGES)
    found = [each for package in packages for name in package.__all__ for each in members(getattr(package, name))]
    return {f"{each.__module__}.{each.__qualname__}": each for each in found if is_code(each)}


def is_code(thing):
    return inspect.isclass(thing) or inspect.ismethod(thing) or inspect.isfunction(inspect.unwrap(thing))


def unexplained(function):
    """The arguments that the docstring does not name, outside its examples."""
    prose = (inspect.getdoc(function) or "").partition(">>>")[0]
    if not prose:
        return ["it has no docstring"]
    arguments = (name for name in inspect.signature(function).parameters if name not in ("self", "cls"))
    return [name for name in arguments if not re.search(rf"\b{name}\b", prose)]


def test_every_argument_is_explained(public):
    functions = {name: each for name, each in public.items() if not inspect.isclass(each)}
    assert len(functions) > 400
    assert {name: missing for name, each in functions.items() if (missing := unexplained(each))} == {}


def test_an_argument_that_is_left_out_is_found():
    def kick(power, direction, *, spin=0):
        """Kick with a `power`, in directions unknown.

        >>> kick(1, 2, spin=3)
        """

    assert unexplained(kick) == ["direction", "spin"]
    assert unexplained(lambda: None) == ["it has no docstring"]


def test_the_main_calls_have_an_example(public):
    shown = {each.__qualname__ for each in public.values() if ">>>" in (inspect.getdoc(each) or "")}
    assert set(MAIN) - shown == set()


def test_the_examples_give_what_they_show(public, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    parser, runner = doctest.DocTestParser(), doctest.DocTestRunner()
    for name, each in public.items():
        names = dict(vars(sys.modules[each.__module__]))
        runner.run(parser.get_doctest(inspect.getdoc(each) or "", names, name, None, 0))
    assert runner.tries > 30 and runner.failures == 0
