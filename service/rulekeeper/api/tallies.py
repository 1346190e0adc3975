"""Counters and histograms for what every call counts.

prometheus_client's own lock each value and look each series up, at ten times the cost. These
are changed only from the event loop, and are read through its interface for collectors.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate

from prometheus_client import REGISTRY
from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)


class Tally(Collector):
    def __init__(self, name: str, meaning: str, labels: Sequence[str]) -> None:
        self.counts: defaultdict[tuple[str, ...], int] = defaultdict(int)
        """By the values of the labels."""
        self._name, self._meaning, self._labels = name, meaning, labels
        REGISTRY.register(self)

    def collect(self) -> Iterator[Metric]:
        family = CounterMetricFamily(self._name, self._meaning, labels=self._labels)
        for values, count in self.counts.items():
            family.add_metric(values, count)
        yield family


class Timing:
    def __init__(self) -> None:
        self.counts = [0] * (len(SECONDS) + 1)
        self.total = 0.0

    def observe(self, seconds: float) -> None:
        self.counts[bisect_left(SECONDS, seconds)] += 1
        self.total += seconds


class Timings(Collector):
    def __init__(self, name: str, meaning: str, labels: Sequence[str] = ()) -> None:
        self.series: defaultdict[tuple[str, ...], Timing] = defaultdict(Timing)
        """By the values of the labels."""
        if not labels:
            self.series[()] = Timing()
        self._name, self._meaning, self._labels = name, meaning, labels
        REGISTRY.register(self)

    def collect(self) -> Iterator[Metric]:
        bounds = [*map(floatToGoString, SECONDS), "+Inf"]
        family = HistogramMetricFamily(self._name, self._meaning, labels=self._labels)
        for values, timing in self.series.items():
            buckets = list(zip(bounds, accumulate(timing.counts), strict=True))
            family.add_metric(values, buckets, timing.total)
        yield family
