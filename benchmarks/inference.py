"""Bayesian logistic regression beside cross-validation, and our sampler beside PyMC's.

Run as ``python -m benchmarks.inference [evidence|sampler]``. The sampler's rows need PyMC.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

import bayeslib as bl
from bayeslib import datasets, sampling
from benchmarks.harness import cpu_seconds

LESSON = Path(__file__).parents[1] / "chapters/09-beyond-conjugacy/03-hamiltonian.ipynb"
SPLITS = 5


def tables() -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Real tables with two classes: seven cut here, and those of the accuracy benchmark."""
    from sklearn.datasets import load_breast_cancer, load_digits, load_wine

    from benchmarks import tables as real_tables

    nuclei, diagnosis = load_breast_cancer(return_X_y=True)
    yield "Breast cancer", nuclei, diagnosis
    birds = datasets.penguins().complete()
    sizes = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
    yield "Penguins' sex", birds[sizes], birds["sex"]
    readings = ["temperature_c", "humidity_pct", "wind_km_h", "pressure_hpa", "visibility_km"]
    hours = datasets.weather().complete(*readings)
    yield "Rain", hours[readings], hours["rain"]
    patches = datasets.landsat_patches()
    bands = [name for name in patches.columns if name[-1].isdigit()]
    yield "Damp grey soil", patches[bands], patches["land_cover"] == "damp grey soil"
    pixels, digit = load_digits(return_X_y=True)
    yield "Digits, odd or even", pixels, digit % 2
    yield "Digits, 3 or 8", pixels[np.isin(digit, [3, 8])], digit[np.isin(digit, [3, 8])]
    wines, cultivar = load_wine(return_X_y=True)
    yield "Wine, second cultivar", wines, cultivar == 1
    for entry in real_tables.DEVELOPMENT + real_tables.FRESH:
        X, y = real_tables.load(entry)
        if y.max() == 1 and not entry.startswith("sklearn"):
            yield entry.split()[1], X, y


def digit_pairs() -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Tables whose two classes are separable, or nearly."""
    from sklearn.datasets import load_digits

    pixels, digit = load_digits(return_X_y=True)
    for pair in combinations(range(10), 2):
        yield pixels[np.isin(digit, pair)], digit[np.isin(digit, pair)]


def contest(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return both sides' seconds, and three log losses: means over splits, with 70% to train."""
    from sklearn.linear_model import LogisticRegressionCV
    from sklearn.metrics import log_loss
    from sklearn.model_selection import StratifiedShuffleSplit
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    search = LogisticRegressionCV(
        scoring="neg_log_loss", l1_ratios=[0], max_iter=1000, use_legacy_attributes=False
    )
    ours, theirs = bl.BayesianLogisticRegression(), make_pipeline(StandardScaler(), search)
    runs = []
    for train, test in StratifiedShuffleSplit(SPLITS, test_size=0.3, random_state=0).split(X, y):
        times = [cpu_seconds(partial(m.fit, X[train], y[train])) for m in (ours, theirs)]
        peak = bl.LogisticRegression(ours.prior_sd_).fit(X[train], y[train])
        losses = [log_loss(y[test], m.predict_proba(X[test])) for m in (ours, peak, theirs)]
        runs.append(times + losses)
    return np.mean(runs, axis=0)


def evidence_row(name: str, size: str, runs: list[np.ndarray]) -> str:
    """Give the means over these tables, and count those on which the loss is within 5%."""
    mine, peer, *losses = np.mean(runs, axis=0)
    cells = [name, size, f"{1e3 * mine:.0f} ms", f"{1e3 * peer:.0f} ms", f"{peer / mine:.1f}×"]
    within = sum(ours < 1.05 * theirs for *_, ours, _, theirs in runs)
    cells += [*(f"{loss:.3f}" for loss in losses), f"{within} of {len(runs)}"]
    return f"| {' | '.join(cells)} |"


def evidence_rows() -> Iterator[str]:
    yield "| Table | Size | Ours | Theirs | Ratio | Loss, ours | Its peak | Theirs | Within 5% |"
    yield "|---|---|--:|--:|--:|--:|--:|--:|--:|"
    runs = []
    for name, X, y in tables():
        runs.append(contest(X, y))
        yield evidence_row(name, "{:,}×{}".format(*X.shape), runs[-1:])
    yield evidence_row("**Mean of the tables**", "", runs)
    yield evidence_row("**Mean of the pairs of digits**", "", [contest(*t) for t in digit_pairs()])


def film_draws(sampler: str) -> np.ndarray:
    """Run the lesson's own code. Return (chains, draws, parameters), ordered as in the lesson."""
    from scipy.special import expit

    notebook = json.loads(LESSON.read_text(encoding="utf-8"))
    cells = {cell["metadata"].get("label"): "".join(cell["source"]) for cell in notebook["cells"]}
    names: dict[str, Any] = {"np": np, "expit": expit, "datasets": datasets, "sampling": sampling}
    exec(cells["films-data"], names)
    if sampler == "ours":
        for label in ("films-density", "films-gradient", "films-sampling"):
            exec(cells[label], names)
        return names["chains"].draws
    (model,) = re.findall(r"```python\n(.*?)```", cells["films-pymc"], re.DOTALL)
    exec(model, names)
    found = names["result"].posterior
    shared = [found["w0"], np.log(found["sigma_a"]), np.log(found["sigma_b"])]
    return np.dstack([*shared, found["a"], found["b"]])


def total_cpu() -> float:
    """CPU seconds since this process began, with its children: compilers and PyMC's chains."""
    return time.process_time() + sum(os.times()[2:4])


def time_twice(sampler: str, file: str) -> None:
    """Save the seconds and the least effective size of a first run, and then of a second."""
    runs, start = [], 0.0
    for _ in range(2):
        draws = film_draws(sampler)
        runs.append([total_cpu() - start, sampling.effective_size(draws).min()])
        start = total_cpu()
    np.save(file, runs)


def sampler_rows() -> Iterator[str]:
    """A cold start is a new process with an empty compiler cache; warm is its second run."""
    yield "| Sampler | Start | CPU time | Least effective size | Effective draws a second |"
    yield "|---|---|--:|--:|--:|"
    for sampler, flags in [("ours", ""), ("PyMC", ""), ("PyMC with Numba", ",mode=NUMBA")]:
        with tempfile.TemporaryDirectory() as folder:
            file = str(Path(folder, "runs.npy"))
            code = f"from benchmarks.inference import *; time_twice({sampler!r}, {file!r})"
            env = os.environ | {"PYTENSOR_FLAGS": f"base_compiledir={folder}{flags}"}
            subprocess.run([sys.executable, "-c", code], env=env, check=True, stdout=sys.stderr)
            for start, (seconds, size) in zip(["cold", "warm"], np.load(file), strict=True):
                figures = f"{seconds:.1f} s | {size:,.0f} | {size / seconds:.0f}"
                yield f"| {sampler} | {start} | {figures} |"


def main() -> None:
    parts = {"evidence": evidence_rows, "sampler": sampler_rows}
    parser = argparse.ArgumentParser("python -m benchmarks.inference", description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts, help="run only this table")
    chosen = parser.parse_args().part
    os.environ |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}  # for the new processes
    with threadpool_limits(1):
        for part in [chosen] if chosen else parts:
            print(*parts[part](), sep="\n", end="\n\n")


if __name__ == "__main__":
    main()
