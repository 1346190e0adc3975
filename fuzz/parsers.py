"""Runs the targets under atheris. Importing this instruments the service, which takes a while."""

import multiprocessing
import os
import re
import sys
from contextlib import redirect_stderr
from hashlib import sha256
from io import StringIO
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import atheris

with redirect_stderr(StringIO()), atheris.instrument_imports(include=["rulekeeper"]):
    from fuzz.targets import TARGETS, Target

NAMES = list(TARGETS)

_FINDINGS = Path(".tools/findings")
_LIMITS = ("-timeout=10", "-rss_limit_mb=1024", "-max_len=131072", "-print_final_stats=1")


def fuzz_parser(name: str, seconds: int, seed: int) -> bool:
    """Return whether it found no fault. Inputs that failed in earlier runs are tried again."""
    _FINDINGS.mkdir(parents=True, exist_ok=True)
    target = TARGETS[name]()
    findings = [file.read_bytes() for file in _FINDINGS.glob(f"{name}-*")]
    flags = [f"-max_total_time={seconds}", f"-seed={seed}", f"-artifact_prefix={_FINDINGS}/{name}-"]
    with TemporaryDirectory() as folder:
        corpus, log = Path(folder, "corpus"), Path(folder, "log")
        corpus.mkdir()
        for number, data in enumerate([*target.seeds, *findings]):
            (corpus / str(number)).write_bytes(data)
        # libFuzzer ends its process, and a fork need not be instrumented again.
        process = multiprocessing.get_context("fork").Process(
            target=_fuzz, args=(name, target, [*_LIMITS, *flags, str(corpus)], log)
        )
        process.start()
        process.join()
        output = log.read_text(errors="replace")
    runs = re.search(r"number_of_executed_units: (\d+)", output)
    if process.exitcode or not runs:
        print(f"{name}: FAILED\n{output[-4000:]}", flush=True)
        return False
    print(f"{name}: {int(runs[1]):,} inputs, no fault", flush=True)
    return True


def _fuzz(name: str, target: Target, arguments: list[str], log: Path) -> None:
    def mutate(data: bytes, max_size: int, seed: int) -> bytes:
        random = Random(seed)
        if random.random() < 0.25:
            # The corpus fills with inputs that are refused early, so go back to a valid seed.
            data = random.choice(target.seeds)
        if random.random() < 0.25:
            return bytes(atheris.Mutate(data, max_size))
        return target.mutate(data, random)[:max_size]

    def attempt(data: bytes) -> None:
        try:
            target.accepts(data)
        except Exception:
            # libFuzzer would save it in an exit handler, which a forked process skips.
            finding = _FINDINGS / f"{name}-crash-{sha256(data).hexdigest()[:16]}"
            finding.write_bytes(data)
            print(f"The input is in {finding}")
            raise

    with log.open("w", buffering=1) as output:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(output.fileno(), stream.fileno())
        sys.stdout = output
        atheris.Setup([name, *arguments], attempt, custom_mutator=mutate)
        atheris.Fuzz()
