"""An option that is given twice counts twice or is refused. It is never dropped."""

import click
import pytest

from pgnlake.cli import cli

pytestmark = pytest.mark.usefixtures("club")

REPEATABLE = {"--where", "--source", "--pattern", "--parameter", "--set", "--allow-origin"}
SINGLE = [
    (name, max(option.opts, key=len), option.nargs)
    for name, command in cli.commands.items()
    for option in command.params
    if isinstance(option, click.Option) and not option.is_flag and REPEATABLE.isdisjoint(option.opts)
]


@pytest.mark.parametrize(("command", "flag", "values"), SINGLE)
def test_a_second_value_is_a_usage_error(run, command, flag, values):
    more = ["2"] * (values - 1)
    status, out, err = run(command, "db", flag, "1", *more, f"{flag}=1", *more)
    assert (status, out) == (2, "")
    assert f"{flag} is given more than once" in err
    assert f"Usage: pgnlake {command}" in err


def test_short_and_long_names_are_one_option(run):
    assert "--output is given more than once" in run("export", "db", "-oa.pgn", "--output", "b.pgn").err


def test_what_only_looks_repeated(run):
    assert run("find", "db", "--count", "--count").out == "3\n"
    assert run("find", "db", "--count", "--variant", "--variant").err.startswith("pgnlake: there is no variant")


def test_conditions_and_patterns_all_count(run):
    assert run("find", "db", "--count", "--where", "game_id > 1", "--where", "game_id < 3").out == "1\n"
    assert run("find", "db", "--count", "--pattern", "N:f3", "--pattern", "n:f6").out == "1\n"
    assert run("find", "db", "--count", "--pattern", "P:e4", "--pattern", "n:f6").out == "0\n"


def test_parameters_differ_in_name(run):
    query = ("sql", "db", "SELECT $a || $b AS both_", "--format", "csv", "--parameter", "a=1", "--parameter", "b=2=")
    assert run(*query).out == "both_\n12=\n"
    for again in ("a=3", "A=3"):
        status, _, err = run(*query, "--parameter", again)
        assert status == 2
        assert "is given more than once" in err
