"""What the peer scripts share: Kiln's inputs, timing, and reporting back to the benchmark.

A script's arguments are the folder of inputs, and "device" or "cpu" for what Kiln ran on.
"""

import contextlib
import importlib
import json
import multiprocessing
import os
import pathlib
import statistics
import sys
import time

import numpy

# These are the rules of Stopwatch.java.
WARM_UP_MS, MEASURE_MS, PATIENCE_MS, LEAST_RUNS, MOST_RUNS = 400, 400, 1500, 5, 2000
# Work that takes longer than this gains nothing from a warm-up, so its first run counts.
SLOW_MS = 10_000
FOLDER = pathlib.Path(sys.argv[1])
HAS_DEVICE = sys.argv[2] == "device"


def optional(name):
    """The module, or None if it is absent. CuPy also needs a GPU, and rows of Kiln's on a device."""
    if name == "cupy" and not HAS_DEVICE:
        return None
    try:
        module = importlib.import_module(name)
        if name == "cupy":
            module.cuda.runtime.getDeviceCount()
        return module
    except Exception as error:
        print(f"{name} is left out: {error}")
        return None


def load(name):
    """An image that the suite shared, slowest axis first, without its axes of size 1."""
    (file,) = FOLDER.glob(name + ".*.raw")
    _, kind, sizes, _ = file.name.split(".")
    shape = [int(size) for size in reversed(sizes.split("x")) if size != "1"]
    return numpy.fromfile(file, numpy.dtype(kind).newbyteorder("<")).astype(kind).reshape(shape)


def measure(row, peer, *ways):
    """Reports the median time of the fastest of some ways to do the work, and returns a result."""
    cupy = sys.modules["cupy"] if peer.startswith("CuPy") else None

    def once(work):
        start = time.perf_counter()
        result = work()
        if cupy:
            cupy.cuda.Device().synchronize()
        return result, 1000 * (time.perf_counter() - start)

    def repeat(work, least, milliseconds):
        times, total = [], 0
        while len(times) < MOST_RUNS and total < (PATIENCE_MS if len(times) < least else milliseconds):
            result, elapsed = once(work)
            times.append(elapsed)
            total += elapsed
        return result, times

    medians = []
    for work in ways:
        if cupy:
            # The first call compiles CuPy's kernels, which may take seconds.
            once(work)
        result, times = repeat(work, 2, WARM_UP_MS)
        if times[0] <= SLOW_MS:
            _, times = repeat(work, LEAST_RUNS, MEASURE_MS)
        medians.append(statistics.median_low(times))
    print(json.dumps({"row": row, "peer": peer, "ms": min(medians), "host": not cupy}))
    return result


def measure_once_each(*jobs):
    """Times slow single-threaded peers by one run each, side by side if each can have two cores.

    A job is a row, a peer, the work, and a function that checks or describes the work's result.
    """

    def run(row, peer, work, judge):
        start = time.perf_counter()
        result = work()
        return {"row": row, "peer": peer, "ms": 1000 * (time.perf_counter() - start), "host": True}, result, judge

    def report(message, result, judge, lock):
        with lock:
            print(json.dumps(message))
            judge(result)

    if not hasattr(os, "sched_getaffinity") or len(os.sched_getaffinity(0)) < 2 * len(jobs):
        for job in jobs:
            report(*run(*job), contextlib.nullcontext())
        return
    forks = multiprocessing.get_context("fork")
    lock = forks.Lock()
    children = [forks.Process(target=lambda job=job: report(*run(*job), lock)) for job in jobs]
    for child in children:
        child.start()
    for child in children:
        child.join()
    if any(child.exitcode for child in children):
        sys.exit("A peer has crashed.")


def note(row, peer, text):
    """Says what a peer's time covers, or what the peer found."""
    print(json.dumps({"row": row, "peer": peer, "text": text}))


def check(row, correct, text):
    """Reports whether Kiln's result agrees with a peer's."""
    print(json.dumps({"row": row, "correct": bool(correct), "text": text}))
