"""Our counters and histograms export what prometheus_client's own would."""

import random

import pytest
from prometheus_client import REGISTRY, Counter, Histogram

from rulekeeper.api.tallies import SECONDS, Tally, Timings


def exported(collector):
    (family,) = collector.collect()
    samples = [sample for sample in family.samples if not sample.name.endswith("_created")]
    return family.name, family.type, family.documentation, samples


def unregistered(collector):
    REGISTRY.unregister(collector)
    return collector


def test_a_tally_is_a_counter():
    ours = unregistered(Tally("moves", "Moves.", ["game"]))
    theirs = Counter("moves", "Moves.", ["game"], registry=None)
    for game, moves in ("lits", 2), ("tenpenny", 0), ("lits", 3):
        ours.counts[(game,)] += moves
        theirs.labels(game).inc(moves)
    assert exported(ours) == exported(theirs)


def test_timings_are_a_histogram_even_on_a_buckets_edge():
    ours = unregistered(Timings("waits", "Waits.", ["method"]))
    theirs = Histogram("waits", "Waits.", ["method"], buckets=SECONDS, registry=None)
    chance = random.Random(1)
    for seconds in 0, *SECONDS, *(10 ** chance.uniform(-4, 2) for _ in range(100)):
        method = chance.choice(["get", "put"])
        ours.series[(method,)].observe(seconds)
        theirs.labels(method).observe(seconds)
    assert exported(ours) == exported(theirs)


@pytest.mark.parametrize("labels", [[], ["method"]])
def test_only_timings_without_labels_show_before_their_first_sample(labels):
    ours = unregistered(Timings("waits", "Waits.", labels))
    theirs = Histogram("waits", "Waits.", labels, buckets=SECONDS, registry=None)
    assert exported(ours) == exported(theirs)
