"""Each way of installing gives a pgnlake that works outside the checkout. Run with: pytest -m installs"""

import os
import subprocess
import sys

import pytest
from helpers.manual import console_commands
from helpers.support import ROOT

pytestmark = [pytest.mark.installs, pytest.mark.skipif(os.name != "posix", reason="the commands are for a POSIX shell")]

[FROM_README] = console_commands("pip ")
WAYS = {
    "the README's": FROM_README,
    "a wheel from the sdist": "pip install build && python -m build && pip install dist/*.whl",
    "a git URL": 'pip install "git+file://$PWD"',
}


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    """Runs a command in a fresh environment, whose compiler does not optimise, since that is most of a build."""
    venv = tmp_path_factory.mktemp("venv")
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    compiler = venv / "bin/quick-cc"
    compiler.write_text('#!/bin/sh\nexec cc "$@" -O0 -g0 -UCYTHON_INLINE\n')
    compiler.chmod(0o755)
    path = f"{venv / 'bin'}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "CC": str(compiler), "PIP_COMPILE": "0"}

    def shell(command, folder):
        done = subprocess.run(["sh", "-ec", command], cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
        return done.stdout

    return shell


def check_in_duckdbs_own_client(shell, folder):
    """That client has no Python in it."""
    (folder / "heroes.csv").write_text('white,born\n"Morphy, Paul",1837\n')
    (folder / "ask.sql").write_text("""
        SELECT year - born, san FROM 'heroes.csv' JOIN games USING (white)
        JOIN move_details USING (game_id) WHERE is_mate;
        SELECT count(*) FROM games_at(fen_after('1. e4 e5 2. Nf3'));
    """)
    shell("pip install duckdb-cli; pgnlake attach db > attach.sql", folder)
    assert shell("duckdb -unsigned -bail -csv -noheader -init attach.sql < ask.sql", folder) == "21,Rd8#\n5\n"


@pytest.mark.parametrize("way", WAYS)
def test_it_installs_and_runs(shell, way, tmp_path):
    shell(f"pip uninstall --yes pgnlake; git clone '{ROOT}' source", tmp_path)
    shell(WAYS[way], tmp_path / "source")
    shell("mv source/examples .; rm -rf source; pgnlake import db examples/classics.pgn", tmp_path)
    assert shell("pgnlake find db --moves '1. e4 e5 2. Nf3' --count", tmp_path) == "5\n"
    assert shell("pgnlake sql db 'SELECT count(*) AS n FROM moves WHERE is_mate' --format csv", tmp_path) == "n\n5\n"
    shell("pgnlake sql db --recipe mating_squares; pgnlake show db 1 -o board.svg; pgnlake find --presets", tmp_path)
    if "wheel" in way:
        check_in_duckdbs_own_client(shell, tmp_path)
    if WAYS[way] == FROM_README:
        shell("python -c 'import distributed, pgnlake.web.server'", tmp_path)
