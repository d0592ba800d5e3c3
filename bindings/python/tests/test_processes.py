"""Threads, signals, pickles, forks and the command."""

import json
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import rolecall


def test_threads_share_a_labeler(labeler, texts):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(labeler, texts * 3)) == [labeler(text) for text in texts] * 3


def test_other_threads_run_during_a_call(labeler):
    text = " ".join(f"Bob bought {number} hats." for number in range(100))
    go, ran = threading.Event(), []
    thread = threading.Thread(target=lambda: ran.append(go.wait()))
    interval = sys.getswitchinterval()
    # Now the other thread gets the GIL only if this one gives it up.
    sys.setswitchinterval(1000)
    try:
        thread.start()
        go.set()
        labeler(text)
        assert ran
    finally:
        sys.setswitchinterval(interval)
        thread.join()


@pytest.mark.parametrize("call", ["labeler(text)", "next(labeler.pipe([text]))"])
def test_ctrl_c_ends_a_call_that_would_take_many_minutes(script, call):
    done = script(f"""
        import os, signal, threading, rolecall
        signal.signal(signal.SIGINT, signal.default_int_handler)
        labeler = rolecall.load(threads=1, cache=False)
        text = ("Zq " + "xq " * 200 + "left. ") * 7_000
        threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            {call}
        except KeyboardInterrupt:
            # The one thread can take this only if it has dropped the other text.
            print(labeler("Ada left.").text)
        """)
    assert done.stdout == "Ada left.\n"


def test_pickles_are_small_and_give_the_same_results(labeler, texts):
    pickled = pickle.dumps(labeler)
    copy = pickle.loads(pickled)
    records = list(labeler.pipe([*texts, None]))
    assert len(pickled) < 1000 and copy.threads == 2
    assert list(copy.pipe([*texts, None])) == records == pickle.loads(pickle.dumps(records))


def test_a_pickle_finds_its_file_and_notices_another(model_file, monkeypatch, root):
    monkeypatch.chdir(model_file.parent)
    labeler = rolecall.load(model_file.name)
    pickled = pickle.dumps(labeler)
    monkeypatch.chdir(root)
    assert pickle.loads(pickled).checksum == labeler.checksum
    with pytest.raises(rolecall.ModelError, match="has changed"):
        pickle.loads(pickled.replace(labeler.checksum.encode(), b"0" * len(labeler.checksum)))


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_pool_of_processes_takes_a_labeler(script, method):
    script(f"""
        import multiprocessing, rolecall
        labeler = rolecall.load(threads=2)
        texts = ["Ada left.", "Bob stayed."]
        expected = [labeler(text) for text in texts]
        with multiprocessing.get_context("{method}").Pool(2) as pool:
            assert pool.map(labeler, texts) == expected
        """)


def test_the_child_of_a_fork_uses_its_parents_labeler(script):
    done = script("""
        import itertools, os, rolecall
        labeler = rolecall.load(threads=2)
        expected = labeler("Ada left.")
        records = labeler.pipe(itertools.repeat("Ada left."))
        next(records)
        if os.fork() == 0:
            assert labeler("Ada left.") == next(labeler.pipe(["Ada left."])) == expected
            try:
                list(records)
            except rolecall.Error as error:
                print(error)
        else:
            assert os.wait()[1] == 0
        """)
    assert "before a fork" in done.stdout


def test_importing_needs_no_other_package(script):
    script("""
        import sys, rolecall
        rolecall.load()("Ada left."), rolecall.spark.label, rolecall.allennlp.Predictor
        assert not {"numpy", "pandas", "pyspark", "spacy"} & set(sys.modules)
        """)


def test_the_package_has_the_command(labeler):
    def run(*arguments):
        command = [sys.executable, "-m", "rolecall", *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    assert json.loads(run("label", "--text", "Ada left.").stdout) == labeler("Ada left.").to_dict()
    assert run("--version").stdout == f"rolecall {rolecall.__version__}\n"
    assert run("label", "--to", "nothing").returncode == 2
    assert run("label", os.fsdecode(b"missing-\xff")).returncode == 1


def test_ctrl_c_ends_the_command():
    command = [sys.executable, "-m", "rolecall", "label", "--from", "lines"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, bufsize=0, **pipes) as process:
        process.stdin.write(b"Ada left.\n" * 3000)
        assert process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        assert b"Traceback" not in process.stderr.read()
