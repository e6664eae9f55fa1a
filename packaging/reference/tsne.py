"""Compare RadLabel's t-SNE with scikit-learn's, on the same vectors.

    GOEXPERIMENT=simd go build -o /tmp/measure ./engine/internal/atlas/measure
    /tmp/measure vectors REPORTS.csv [CATEGORY] > /tmp/vectors
    python packaging/reference/tsne.py /tmp/measure /tmp/vectors...

Needs scikit-learn. RadLabel itself needs no Python.
"""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.manifold import TSNE, trustworthiness

WIDTH = 128  # atlas.Width
RUNS = 3

Matrix = NDArray[np.float32]


def radlabel(program: str, vectors: Matrix) -> Matrix:
    done = subprocess.run([program, "layout"], input=vectors.tobytes(), stdout=subprocess.PIPE, check=True)
    return np.frombuffer(done.stdout, "<f4").reshape(-1, 2)


def scikit_learn(vectors: Matrix) -> Matrix:
    points: Matrix = TSNE(random_state=1, n_jobs=-1).fit_transform(vectors)
    return points


def processor_seconds() -> float:
    times = os.times()
    return times.user + times.system + times.children_user + times.children_system


def measure(layout: Callable[[Matrix], Matrix], vectors: Matrix) -> tuple[float, float, float]:
    """Return the trustworthiness, and the seconds by the clock and on the processor."""
    clock, processor = time.perf_counter(), processor_seconds()
    points = layout(vectors)
    clock, processor = time.perf_counter() - clock, processor_seconds() - processor
    return trustworthiness(vectors, points, n_neighbors=10), clock, processor


def main(program: str, files: list[Path]) -> None:
    layouts: dict[str, Callable[[Matrix], Matrix]] = {"RadLabel": partial(radlabel, program), "scikit-learn": scikit_learn}
    print("| vectors | t-SNE | trustworthiness | seconds | processor seconds |\n|---|---|---|---|---|")
    for file in files:
        vectors = np.fromfile(file, "<f4").reshape(-1, WIDTH)
        # They take turns, so that a busy computer slows both alike.
        runs = [{name: measure(layout, vectors) for name, layout in layouts.items()} for _ in range(RUNS)]
        for name in layouts:
            trust, clock, processor = map(statistics.median, zip(*(run[name] for run in runs)))
            print(f"| {file.name} | {name} | {trust:.3f} | {clock:.1f} | {processor:.1f} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(sys.argv[1], [Path(name) for name in sys.argv[2:]])
