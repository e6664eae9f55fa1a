"""Write the cases against which RadLabel's validation statistics are tested.

    python packaging/reference/statistics_cases.py > engine/internal/validate/testdata/statistics.jsonl

Needs scikit-learn and statsmodels. RadLabel itself needs no Python.

Neither library has the intervals of a stratified sample. Here they are built from scikit-learn's weighted
metrics, differentiated numerically, and statsmodels' Jeffreys interval, so they share no algebra with the Go code.
"""

import json
import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import metrics
from sklearn.calibration import calibration_curve
from statsmodels.stats.inter_rater import cohens_kappa
from statsmodels.stats.proportion import proportion_confint

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


@dataclass
class Sample:
    score: Floats
    label: Flags
    truth: Flags
    stratum: NDArray[np.int64]
    population: Floats  # of each stratum
    drawn: Floats

    def weights(self) -> Floats:
        return (self.population / self.drawn)[self.stratum]


Metric = Callable[[Sample, Floats], float]


def rate(score: Callable[..., float], of: bool) -> Metric:
    return lambda s, w: float(score(s.truth, s.label, pos_label=of, sample_weight=w, zero_division=np.nan))


def jaccard(s: Sample, w: Floats) -> float:
    return float(metrics.jaccard_score(s.truth, s.label, sample_weight=w))


def auc(s: Sample, w: Floats) -> float:
    return float(metrics.roc_auc_score(s.truth, s.score, sample_weight=w))


# Each metric, the proportion whose interval it takes, and which cases are in that proportion.
METRICS: dict[str, tuple[Metric, Metric, Callable[[Sample], Flags] | None]] = {
    "Sensitivity": (rate(metrics.recall_score, True), rate(metrics.recall_score, True), lambda s: s.truth),
    "Specificity": (rate(metrics.recall_score, False), rate(metrics.recall_score, False), lambda s: ~s.truth),
    "PPV": (rate(metrics.precision_score, True), rate(metrics.precision_score, True), lambda s: s.label),
    "NPV": (rate(metrics.precision_score, False), rate(metrics.precision_score, False), lambda s: ~s.label),
    "F1": (rate(metrics.f1_score, True), jaccard, lambda s: s.truth | s.label),
    "AUC": (auc, auc, None),
}


def with_prior(s: Sample) -> tuple[Sample, Floats]:
    """Add half a case to each cell of the confusion matrix. Also returns how many cases each row is."""
    rows = list(zip(s.score, s.label, s.truth, s.stratum, np.ones(len(s.score))))
    drawn = s.drawn.copy()
    for label in (False, True):
        weights = s.weights() * (s.label == label) if label in s.label else s.weights()
        shares = np.bincount(s.stratum, weights, len(drawn)) / weights.sum()
        drawn += shares
        for h in np.flatnonzero(shares):
            rows += [(2.0 if label else -1.0, label, truth, h, shares[h] / 2) for truth in (False, True)]
    score, labels, truths, stratum, count = (np.array(column) for column in zip(*rows))
    return Sample(score, labels, truths, stratum, s.population, drawn), count


def jeffreys(sample: Sample, metric: Metric) -> tuple[float, float]:
    s, count = with_prior(sample)
    w = s.weights() * count
    steps = np.diag(w * 1e-3)
    slopes = np.array([(metric(s, w + step) - metric(s, w - step)) / (2 * step.sum()) for step in steps])
    mean_slopes = np.bincount(s.stratum, count * slopes, len(s.drawn)) / s.drawn
    mean_squares = np.bincount(s.stratum, count * slopes**2, len(s.drawn)) / s.drawn
    variance = np.sum(s.population**2 * (mean_squares - mean_slopes**2) / s.drawn + s.population * mean_slopes**2)
    mean = metric(s, w)
    n = mean * (1 - mean) / variance
    low, high = proportion_confint(n * mean - 0.5, n - 1, method="jeffreys")  # which adds the halves again
    return low, high


def estimate(s: Sample, name: str) -> dict[str, float] | None:
    metric, proportion, among = METRICS[name]
    value = metric(s, s.weights())
    if math.isnan(value):
        return None
    share = proportion(s, s.weights())
    if among is None or len(s.drawn) > 1:
        low, high = jeffreys(s, proportion)
    else:
        n = among(s).sum()
        low, high = proportion_confint(round(share * n), n, method="wilson")
    if name == "F1":
        low, high = 2 * low / (1 + low), 2 * high / (1 + high)
    return {"Value": value, "Low": min(low, value), "High": max(high, value)}


def points(xs: Floats, ys: Floats) -> list[dict[str, float]]:
    return [{"X": round(x, 9), "Y": round(y, 9)} for x, y in zip(xs, ys)]


def describe(name: str, s: Sample) -> dict[str, Any]:
    tn, fp, fn, tp = metrics.confusion_matrix(s.truth, s.label, labels=[False, True]).ravel().tolist()
    want: dict[str, Any] = {"TruePositive": tp, "FalsePositive": fp, "TrueNegative": tn, "FalseNegative": fn}
    want |= {metric: estimate(s, metric) for metric in METRICS}
    if want["AUC"]:
        want["ROC"] = points(*metrics.roc_curve(s.truth, s.score, sample_weight=s.weights(), drop_intermediate=False)[:2])
    copies = np.round(s.weights() * 60).astype(int)  # calibration_curve takes no weights; these are all sixtieths
    shares, scores = calibration_curve(np.repeat(s.truth, copies), np.repeat(s.score, copies), n_bins=5, pos_label=True)
    want["Calibration"] = points(scores, shares)

    kappa = cohens_kappa(np.array([[tn, fp], [fn, tp]]))  # with the label and the truth as two readers
    if not math.isnan(kappa.kappa):
        value = metrics.cohen_kappa_score(s.label, s.truth)
        low, high = (kappa.kappa_low, kappa.kappa_upp) if kappa.var_kappa > 1e-12 else (value, value)  # 0 can round below 0
        want["Kappa"] = {"Value": value, "Low": max(low, -1), "High": min(high, 1)}
    return {
        "Name": name,
        "Scores": s.score.tolist(),
        "Labels": "".join(str(int(x)) for x in s.label),
        "Truths": "".join(str(int(x)) for x in s.truth),
        "Of": s.stratum.tolist(),
        "Strata": [{"Population": int(p), "Drawn": int(d)} for p, d in zip(s.population, s.drawn)],
        "Want": want,
    }


def simple(score: Floats, truth: Flags) -> Sample:
    n = np.array([float(len(score))])
    return Sample(score, score >= 0.5, truth, np.zeros(len(score), np.int64), n, n)


def samples() -> dict[str, Sample]:
    rng = np.random.default_rng(1)
    score = rng.beta(0.3, 0.5, 60).round(3)
    truth, label = rng.random(60) < 0.05 + 0.9 * score, score >= 0.5
    none = np.zeros(60, np.bool_)

    def stratified(truth: Flags, stratum: NDArray[np.int64], drawn: list[int], label: Flags = label) -> Sample:
        return Sample(score, label, truth, stratum, np.array([9000.0, 300, 90, 1200]), np.array(drawn, np.float64))

    order = np.argsort(np.argsort(score))
    by_score, by_another = np.digitize(order, [20, 35, 45]), rng.permutation(60) // 15
    return {
        "plain": simple(score, truth),
        "ties": simple((score * 4).round() / 4, truth),
        "one score": simple(np.full(60, 0.3), truth),
        "perfect": simple(score, label),
        "always wrong": simple(score, ~label),
        "no yeses": simple(score, none),
        "no noes": simple(score, ~none),
        "no yeses, and none found": simple(score / 4, none),
        "one yes": simple(score, order == 50),
        "stratified": stratified(truth, by_score, [20, 15, 10, 15]),
        "stratified and perfect": stratified(label, by_score, [20, 15, 10, 15]),
        "stratified, with no yeses": stratified(none, by_score, [20, 15, 10, 15]),
        "stratified, with none found": stratified(truth, by_score, [20, 15, 10, 15], none),
        "stratified, with exclusions and an empty stratum": stratified(truth, np.where(by_score == 2, 3, by_score), [24, 15, 3, 30]),
        "stratified by another category": stratified(truth, by_another, [15, 15, 15, 15]),
    }


def main() -> None:
    warnings.simplefilter("ignore")  # about the metrics that some cases leave undefined
    for name, sample in samples().items():
        print(json.dumps(describe(name, sample), separators=(",", ":"), allow_nan=False))


if __name__ == "__main__":
    main()
