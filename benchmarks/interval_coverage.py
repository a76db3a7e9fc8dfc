"""How often the intervals hold the true kappa: python benchmarks/interval_coverage.py [SAMPLES]

Every interval comes from Ledger.interval. Samples in which kappa is undefined are left out.
"""

import json
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.special import ndtri

import xlkappa

CASES = Path(__file__).parent.parent / "tests" / "cases" / "populations.json"
METHODS = ("asymptotic", "adjusted")


def reference_populations():
    return [np.array(case["table"]) for case in json.loads(CASES.read_text())["cases"]]


def latent_pairs(random, shape, correlation):
    first = random.standard_normal(shape)
    return first, correlation * first + np.sqrt(1 - correlation**2) * random.standard_normal(shape)


def fresh_populations(count=40):
    """Banded normal pairs with random settings. The method's constants were not chosen on these."""
    random = np.random.default_rng(2027)
    for _ in range(count):
        size = random.choice([2, 2, 3, 4, 5, 6, 7, 9, 11])
        cuts = ndtri(np.linspace(0, 1, size + 1)[1:-1] ** random.uniform(0.2, 1.2))
        first, second = latent_pairs(random, 100_000, 1 - random.uniform(0.15, 1.05) ** 2)
        second += random.choice([0, 0, 0.3, 0.6])
        careless = random.random(len(first)) < random.choice([0, 0, 0, 0.05])
        second[careless] = random.standard_normal(careless.sum())
        cells = np.searchsorted(cuts, first) * size + np.searchsorted(cuts, second)
        yield np.bincount(cells, minlength=size**2).reshape(size, size)


def measure(ledgers, truth, methods=METHODS):
    """Coverage and mean width of each method."""
    ends = [
        [(i.low, i.high) for i in map(each.interval, [0.95] * len(methods), methods)]
        for each in ledgers
        if each.de
    ]
    low, high = np.array(ends).T
    return ((low <= truth) & (truth <= high)).mean(axis=1), (high - low).mean(axis=1)


def independent(populations, n, samples):
    """By method: mean and worst coverage, and width over the asymptotic one's where kappa is up to .9."""
    random, coverage, widths = np.random.default_rng(n), [], []
    for table in populations:
        for weights in ("linear", "quadratic"):
            population = xlkappa.from_counts(table, weights=weights)
            drawn = random.multinomial(n, population.shares.ravel(), samples).reshape(-1, *table.shape)
            covered, width = measure(
                (replace(population, counts=counts) for counts in drawn), population.kappa
            )
            coverage.append(covered)
            widths.append(width * (population.kappa <= 0.9))
    width = np.sum(widths, axis=0)
    return dict(zip(METHODS, zip(np.mean(coverage, axis=0), np.min(coverage, axis=0), width / width[0])))


def clustered(clusters, samples):
    """Cases and the raters' errors are alike within a cluster, and clusters differ in size."""
    random, coverage = np.random.default_rng(clusters), []
    for size, correlation, alike, mean_size in [
        *(
            (size, correlation, alike, 6)
            for size, correlation in ((2, 0.8), (3, 0.6), (5, 0.9))
            for alike in (0.2, 0.6)
        ),
        (5, 0.7, 0.4, 20),
        (7, 0.85, 0.5, 3),
    ]:
        cuts = ndtri(np.linspace(0, 1, size + 1)[1:-1] ** 0.7)

        def ledger(groups, cuts=cuts, size=size, correlation=correlation, alike=alike, mean_size=mean_size):
            members = np.repeat(np.arange(groups), 1 + random.poisson(mean_size - 1, groups))
            shared, own = (
                latent_pairs(random, groups, correlation),
                latent_pairs(random, len(members), correlation),
            )
            a, b = (
                np.searchsorted(cuts, alike**0.5 * s[members] + (1 - alike) ** 0.5 * o)
                for s, o in zip(shared, own)
            )
            return xlkappa.weighted_kappa(a, b, categories=range(size), clusters=members)

        coverage.append(measure((ledger(clusters) for _ in range(samples)), ledger(100_000).kappa)[0])
    return dict(zip(("asymptotic", "cluster"), zip(np.mean(coverage, axis=0), np.min(coverage, axis=0))))


def main(samples=6000):
    print(
        "| Populations | n | Interval | Mean coverage | Worst | Width |\n| --- | --- | --- | --- | --- | --- |"
    )
    for name, populations in (
        ("16 reference", reference_populations()),
        ("40 fresh", list(fresh_populations())),
    ):
        for n in (20, 50, 200):
            for method, (mean, worst, width) in independent(populations, n, samples).items():
                print(f"| {name} | {n} | {method} | {mean:.1%} | {worst:.1%} | {width:.2f} |", flush=True)
    print("\n| Clusters | Interval | Mean coverage | Worst |\n| --- | --- | --- | --- |")
    for clusters in (5, 10, 20, 50):
        for method, (mean, worst) in clustered(clusters, samples // 3).items():
            print(f"| {clusters} | {method} | {mean:.1%} | {worst:.1%} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
