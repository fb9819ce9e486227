"""Times parsing from Python against the command, and on two cores against one; and measures a mixture's memory.

On Linux: python python/benchmarks/scaling.py horse.aog horses/dev/images
"""

import argparse
import logging
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import dask.array as da
import numpy as np
from distributed import Client

import aog

ROWS = 1_000_000
COLUMNS = 1024
CHUNK_ROWS = 20_000
# A cluster changes it, in ways that slow the command.
ENVIRONMENT = dict(os.environ)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def cluster(workers: int) -> Client:
    return Client(n_workers=workers, threads_per_worker=1, dashboard_address=None, silence_logs=logging.ERROR)


def of_command(program: str, file: Path, folder: Path) -> float:
    with tempfile.TemporaryDirectory() as output:
        words: list[str | Path] = [program, "parse", file, folder, "-o", output, "--threads=1", "--quiet"]
        return seconds(lambda: subprocess.run(words, check=True, env=ENVIRONMENT))


def of_threads(model: aog.Model, images: list[Path], threads: int) -> float:
    with ThreadPoolExecutor(threads) as pool:
        return seconds(lambda: list(pool.map(lambda image: model.parse(image, threads=1).masks, images)))


def of_workers(model: aog.Model, images: list[Path], workers: int) -> float:
    with cluster(workers):
        # The workers' imports are not timed.
        aog.dask.parse(model, images[:8]).compute()
        return seconds(aog.dask.parse(model, images).compute)


def planted(_: object, block_id: tuple[int, int]) -> object:
    templates = np.random.default_rng(0).random((10, COLUMNS)) < 0.5
    rng = np.random.default_rng(1 + block_id[0])
    return templates[rng.integers(10, size=CHUNK_ROWS)] ^ (
        rng.integers(256, size=(CHUNK_ROWS, COLUMNS), dtype="u1") < 26
    )


def peak_megabytes() -> float:
    """Not by `getrusage`, which starts from the parent's peak."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1e3


def of_mixture(rows: int) -> str:
    bits = da.empty((rows, COLUMNS), chunks=(CHUNK_ROWS, -1), dtype=bool).map_blocks(
        planted, meta=np.empty((0, 0), bool)
    )
    with cluster(2) as client:
        taken = seconds(lambda: aog.BernoulliMixture(10, random_state=0).fit(bits))
        return f"{bits.nbytes / 1e9:.0f} GB: {taken:.0f} s, {max(client.run(peak_megabytes).values()):.0f} MB a worker"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("images", type=Path, help="a folder of images alone")
    parser.add_argument("--command", default="aog", help="the program to compare with")
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    model, images = aog.load(given.model), sorted(given.images.iterdir())
    for _ in range(given.rounds):
        command = of_command(given.command, given.model, given.images)
        threads = [of_threads(model, images, count) for count in (1, 2)]
        workers = [of_workers(model, images, count) for count in (1, 2)]
        print(
            f"Python takes {threads[0] / command:.2f} of the command's {command:.1f} s; "
            f"two threads are {threads[0] / threads[1]:.2f} times as fast as one, "
            f"and two workers {workers[0] / workers[1]:.2f}, "
            f"of which one takes {workers[0] / command:.2f}"
        )
    for rows in (ROWS, 10 * ROWS):
        print(f"A mixture of {rows:,} rows, {of_mixture(rows)}")


if __name__ == "__main__":
    main()
