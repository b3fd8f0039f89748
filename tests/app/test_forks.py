"""A Database in another process, by fork or by pickle. Each program runs apart, since a fault is a hang or a crash."""

import os
import pickle
import signal
import subprocess
import sys
import textwrap

import pytest
from helpers.support import numbered_games, write_pgn

import pgnlake

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")

PRELUDE = """
import gc, multiprocessing, os, sys, threading, pgnlake
from pathlib import Path
from pgnlake.store.commit import transaction

transaction._PATIENCE_SECONDS = 0
LONG = "SELECT game_id FROM games, range(200000)"

def answers(db):
    at = db.sql("FROM games_at(fen_after('1. e4'))")
    return [len(at), db.count(moves="1. e4"), len(db.stream("FROM games").read_all()), db.count(where="white < 'w2'")]

def wait(child):
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 0
"""
ANSWERS = "[10, 10, 20, 12]\n"


@pytest.fixture
def output_of(tmp_path):
    pgnlake.import_pgn(tmp_path / "db", write_pgn(tmp_path / "a.pgn", numbered_games(0, 20)))

    def run(program):
        (tmp_path / "program.py").write_text(PRELUDE + textwrap.dedent(program))
        options = {"stdout": subprocess.PIPE, "text": True, "cwd": tmp_path, "start_new_session": True}
        with subprocess.Popen([sys.executable, "-u", "program.py"], **options) as process:
            try:
                output = process.communicate(timeout=60)[0]
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                raise
        assert process.returncode == 0
        return output

    return run


@needs_fork
@pytest.mark.parametrize("parent", ["pass", "db.sql('SET threads = 4'); answers(db)"])
@pytest.mark.parametrize("ending", ["pass", "db.close()", "del db; gc.collect()"])
def test_a_child_can_query_and_end_in_any_way(output_of, parent, ending):
    program = f"""
        db = pgnlake.open("db")
        {parent}
        if not (child := os.fork()):
            print(answers(db))
            {ending}
            sys.exit()
        wait(child)
        print(answers(db))
    """
    assert output_of(program) == ANSWERS * 2


@needs_fork
def test_a_child_neither_reads_nor_ends_its_parents_stream(output_of):
    program = """
        db = pgnlake.open("db")
        db.sql("SET threads = 4")
        stream, unread = db.stream(LONG), db.stream(LONG)
        first = len(stream.read_next_batch())
        if not (child := os.fork()):
            try:
                stream.read_all()
            except pgnlake.QueryError as error:
                print("before a fork" in str(error))
            del stream, unread
            gc.collect()
            print(answers(db))
            sys.exit()
        wait(child)
        del unread
        pgnlake.remove("db", where="game_id > 5")
        print(len(list(Path("db/index").iterdir())), first + len(stream.read_all()))
    """
    assert output_of(program) == f"True\n{ANSWERS}2 4000000\n"


@needs_fork
def test_a_child_keeps_no_lock_alive_when_its_parent_dies(output_of):
    program = """
        read_end, write_end = os.pipe()
        ready_end, tell_end = os.pipe()
        if not (parent := os.fork()):
            stream = pgnlake.open("db").stream(LONG)
            with transaction.writing(Path("db")):
                if not os.fork():
                    os.close(write_end)
                    os.write(tell_end, b".")
                    os.read(read_end, 1)
                os._exit(0)
        wait(parent)
        os.read(ready_end, 1)
        pgnlake.remove("db", where="game_id > 5")
        print(pgnlake.open("db").count(), len(list(Path("db/index").iterdir())))
    """
    assert output_of(program) == "5 1\n"


@needs_fork
def test_a_child_that_exits_leaves_its_parents_writing_alone(output_of):
    program = """
        with transaction.writing(Path("db")):
            if not (child := os.fork()):
                sys.exit()
            wait(child)
            try:
                pgnlake.optimize("db")
            except pgnlake.DatabaseError as error:
                print("another process" in str(error), Path("db/.staging").exists())
    """
    assert output_of(program) == "True True\n"


@needs_fork
def test_a_child_does_not_wait_for_a_thread_that_was_in_a_query(output_of):
    program = """
        from pgnlake.queries.players.people import People

        db = pgnlake.open("db")
        entered, forked, real = threading.Event(), threading.Event(), People.__init__

        def stalled(*arguments):
            People.__init__ = real
            entered.set()
            forked.wait()
            return real(*arguments)

        People.__init__ = stalled
        thread = threading.Thread(target=db.sql, args=["FROM players"])
        thread.start()
        entered.wait()
        if not (child := os.fork()):
            print(answers(db))
            sys.exit()
        forked.set()
        wait(child)
    """
    assert output_of(program) == ANSWERS


@pytest.mark.parametrize("method", [pytest.param("fork", marks=needs_fork), "spawn"])
def test_a_database_can_be_sent_to_a_pool(output_of, method):
    program = f"""
        if __name__ == "__main__":
            db = pgnlake.open("db")
            answers(db)
            os.chdir("db")
            with multiprocessing.get_context({method!r}).Pool(1) as pool:
                print(*pool.map(answers, [db, db]), sep="\\n")
    """
    assert output_of(program) == ANSWERS * 2


def test_a_pickled_database_is_a_new_one_and_a_closed_one_is_refused(imported):
    db = imported("1. e4 *")
    copy = pickle.loads(pickle.dumps(db))
    db.close()
    assert copy.count() == 1
    with pytest.raises(pgnlake.DatabaseError, match="has been closed"):
        pickle.dumps(db)
