"""Errors, signals, threads, progress and types."""

import signal
import subprocess
import sys
import threading

import numpy as np
import pytest
from conftest import ROOT, command
from drawn import specimen

import aog

IMAGE, MASK, _ = specimen(0)


@pytest.mark.parametrize(
    ("image", "options", "error", "words"),
    [
        ("absent.png", {}, FileNotFoundError, "absent.png: no such file"),
        (__file__, {}, aog.Error, "test_manners.py: not a PNG"),
        (None, {}, TypeError, "NoneType"),
        (IMAGE.astype(complex), {}, TypeError, "complex"),
        (np.zeros((9, 50, 50)), {}, aog.Error, "not one image"),
        (np.zeros((0, 50)), {}, aog.Error, "no pixels"),
        (IMAGE, {"max_pixels": 100}, aog.Error, "100"),
        (IMAGE, {"classes": "horse"}, aog.Error, "only wing"),
        (IMAGE, {"rotate": 400}, aog.Error, "180"),
        (IMAGE, {"size": 80}, aog.Error, "two lengths"),
        (IMAGE, {"threshold": np.nan}, aog.Error, "threshold"),
        (IMAGE, {"threads": -1}, aog.Error, "`threads`"),
        (IMAGE, {"treshold": 1}, TypeError, "treshold"),
    ],
)
def test_what_cannot_be_parsed_raises_our_message(wings, image, options, error, words):
    with pytest.raises(error, match=words):
        wings.parse(image, **options)


@pytest.mark.parametrize("image", [np.zeros((1, 1)), np.full((20, 30), np.nan), np.full((20, 30, 2), np.inf), MASK[:1]])
def test_odd_arrays_hold_nothing(wings, image):
    assert len(wings.parse(image)) == 0


def test_saving_never_replaces_labels(wings, data):
    labels = data / "wings/train/points.csv"
    before = labels.read_bytes()
    with pytest.raises(aog.Error, match="labels"):
        wings.save(labels)
    assert labels.read_bytes() == before


def test_the_command_keeps_its_exit_statuses():
    assert "no such file" in command("show", "absent.aog", status=1)["error"]
    assert subprocess.run([sys.executable, "-m", "aog", "nonsense"], capture_output=True).returncode == 2


def test_progress_is_shown_where_someone_watches(wings, data, capsys, monkeypatch):
    aog.parse(wings, data / "wings/new")
    assert capsys.readouterr().err == ""
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    monkeypatch.setattr(aog._run, "BAR_DELAY", 0)
    aog.parse(wings, data / "wings/new")
    assert "parsing" in capsys.readouterr().err


def test_another_thread_runs_during_a_parse(wings):
    # No thread is then made to yield, so the other runs only if the GIL is released.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    started, order = threading.Event(), []
    other = threading.Thread(target=lambda: started.wait() and order.append("other"))
    pixels, (search, run) = aog._images.photo(IMAGE, aog._run.Run()), aog._search.split({})
    try:
        other.start()
        started.set()
        wings._native.parse(pixels, ("", 1), search, run)
        order.append("parse")
    finally:
        sys.setswitchinterval(interval)
    other.join()
    assert order == ["other", "parse"]


@pytest.mark.skipif(sys.platform != "linux", reason="it counts threads in /proc")
def test_ctrl_c_ends_a_training_and_its_threads():
    script = f"""
import os, signal, sys, time
sys.path.insert(0, {str(ROOT / "python/tests")!r})
import aog, drawn
def interrupt(self, task, done, total):
    if task != "reading":
        signal.raise_signal(signal.SIGINT)
aog._run.Run.progress = interrupt
# A shell makes its background jobs ignore the signal.
signal.signal(signal.SIGINT, signal.default_int_handler)
threads = len(os.listdir("/proc/self/task"))
# Hours of work, so the test would hang if it went on.
try:
    aog.train_object([aog.Example(*drawn.specimen(0)[:2], labels=f"c{{it}}") for it in range(1000)])
except KeyboardInterrupt:
    while len(os.listdir("/proc/self/task")) > threads:
        time.sleep(0.01)
    sys.exit({int(signal.SIGINT)})
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (signal.SIGINT, b"")


def test_the_stubs_match_the_native_module():
    words = [sys.executable, "-m", "mypy.stubtest", "--mypy-config-file", "pyproject.toml", "aog._native"]
    done = subprocess.run(words, capture_output=True, text=True, cwd=ROOT)
    assert done.returncode == 0, done.stdout
