"""scikit-learn's and pandas's side of the benchmark. `peer.rs` describes the exchange."""

import json
import os
import subprocess
import sys
import time
import warnings
from functools import partial
from typing import Any

import numpy as np
import threadpoolctl
from solvers import Array, Problem, Solver, solvers

# An iterative solver gets the loosest of these that reaches the crate's answer.
TOLERANCES = [1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-10, 1e-12]
SHOWN = 50
PROBE = (
    "import timeit, numpy as np; x = np.ones((4000, 400));"
    "print(min(timeit.repeat(lambda: x.T @ x, number=1, repeat=9)))"
)


def best_kernel() -> str:
    """OpenBLAS can mistake a virtual machine's processor for an older one."""
    found = [pool.get("architecture", "") for pool in threadpoolctl.threadpool_info()]
    seconds = {}
    for kernel in dict.fromkeys([*filter(None, found), "Haswell", "SkylakeX"]):
        environment = {**os.environ, "OPENBLAS_CORETYPE": kernel}
        probe = subprocess.run([sys.executable, "-c", PROBE], env=environment, capture_output=True)
        if probe.returncode == 0:
            seconds[kernel] = float(probe.stdout)
    return str(min(seconds, key=lambda kernel: seconds[kernel]))


def timed(run: "partial[Any]") -> tuple[float, Any]:
    start = time.perf_counter()
    result = run()
    return time.perf_counter() - start, result


def least_time(runs: "list[partial[Any]]", first: float) -> float:
    """As in `timing.rs`, for rows stored together and for columns stored together."""
    least = first
    for run, times in zip(runs, ([first], []), strict=True):
        while sum(times) <= 2 and (sum(times) <= 0.25 or len(times) < 3):
            times.append(timed(run)[0])
            if min(times) > 2 * least:
                break
        least = min(least, *times)
    return least


def attempt(solver: Solver, ours: Array, tolerance: float, best: float) -> float:
    """Reports on one solver, and returns the best time so far."""
    layouts = [np.ascontiguousarray(solver.x), np.asfortranarray(solver.x)]
    for tol in TOLERANCES if solver.is_iterative else TOLERANCES[:1]:
        runs = [partial(solver.run, x, tol) for x in layouts]
        seconds, result = timed(runs[0])
        answer = np.asarray(solver.answer(result))[:SHOWN].ravel(order="F")
        agrees = np.abs(answer - ours).max() <= tolerance * np.abs(ours).max()
        is_beaten = seconds > 3 * best + 0.01
        if agrees and not is_beaten:
            seconds = least_time(runs, seconds)
        reply = {
            "solver": solver.name,
            "seconds": seconds,
            "answer": np.nan_to_num(answer).tolist(),
        }
        print(json.dumps(reply), flush=True)
        if agrees:
            return min(best, seconds)
        if is_beaten:
            break
    return best


def serve() -> None:
    warnings.simplefilter("ignore")
    for line in sys.stdin:
        request = json.loads(line)
        problem = Problem(request["folder"], request["rows"], request["largest_lambda"])
        best = float("inf")
        for solver in solvers(request["task"], problem):
            try:
                best = attempt(solver, np.array(request["answer"]), request["tolerance"], best)
            except np.linalg.LinAlgError as error:
                print(f"{solver.name}: {error}", file=sys.stderr)
        print("null", flush=True)


if __name__ == "__main__":
    if "--best-kernel" in sys.argv:
        print(best_kernel())
    else:
        serve()
