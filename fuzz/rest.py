"""Sends schemathesis's requests, made from our OpenAPI document, to a server of its own."""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import hypothesis
import requests
import schemathesis
from schemathesis.specs.openapi.checks import response_schema_conformance

from fuzz.fixtures import Fixture, FixtureFactory, Json
from fuzz.mutation import mutate_json
from harness.replicas import API_KEY, Replica

_REPLY_TIMEOUT = 10
_REQUESTS_PER_FIXTURE = 5


class Campaign:
    """One fuzzing run: sends generated requests, and collects the faults that they find."""

    def __init__(self, url: str, client: httpx.Client, seed: int) -> None:
        self.statuses: Counter[int] = Counter()
        self.successes: Counter[str] = Counter()
        self.faults: dict[tuple[str, str], str] = {}
        """The first request that gave each kind of fault in each operation."""
        self.document: Json = client.get("/openapi.json").json()
        self._url = url
        self._seed = seed
        self._random = Random(seed)
        self._factory = FixtureFactory(client, self._random)
        self._session = requests.Session()
        self._session.trust_env = False

    def run(self, operation: Any, mode: Any, examples: int) -> None:
        fixtures = self._fixtures(operation.definition.raw["operationId"])

        def attempt(case: Any) -> None:
            fixture = next(fixtures)
            if self._random.random() < 0.8:
                case = self._with_real_values(case, fixture)
            self._send(case, fixture.token)

        settings = hypothesis.settings(
            max_examples=examples,
            deadline=None,
            database=None,
            phases=[hypothesis.Phase.generate],
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        given: Any = hypothesis.given(operation.as_strategy(generation_mode=mode))
        test = given(attempt)
        try:
            hypothesis.seed(self._seed)(settings(test))()
        except hypothesis.errors.Unsatisfiable:
            # Nothing breaks the schema of an operation that takes only strings.
            if mode is not schemathesis.GenerationMode.NEGATIVE:
                raise

    def _fixtures(self, method: str) -> Iterator[Fixture]:
        while True:
            yield from [self._factory.fixture(method)] * _REQUESTS_PER_FIXTURE

    def _with_real_values(self, case: Any, fixture: Fixture) -> Any:
        """Put real values in most fields, so that the generated rest reaches the domain."""
        random, operation = self._random, case.operation.definition.raw
        real_path, real = fixture.values_for(operation, self.document)
        path = real_path if random.random() < 0.95 else case.path_parameters
        make = partial(case.operation.Case, path_parameters=path, headers=case.headers)
        if "requestBody" not in operation:
            return make(query=real | self._some_of(case.query))
        body = real | self._some_of(case.body)
        if random.random() < 0.3:
            body = mutate_json(body, random)
        return make(body=body, media_type="application/json")

    def _some_of(self, generated: Any) -> Json:
        given = generated.items() if isinstance(generated, dict) else ()
        share = self._random.choice((0, 0.3, 0.3))
        return {name: value for name, value in given if self._random.random() < share}

    def _send(self, case: Any, token: str) -> None:
        label = case.operation.label
        request = case.as_transport_kwargs(self._url, headers={"Authorization": f"Bearer {token}"})
        try:
            with self._session.request(
                **request, stream=True, allow_redirects=False, timeout=_REPLY_TIMEOUT
            ) as reply:
                self.statuses[reply.status_code] += 1
                self.successes[label] += reply.ok
                assert reply.status_code < 500, f"status {reply.status_code}"
                if not reply.headers.get("content-type", "").startswith("text/event-stream"):
                    case.validate_response(reply, checks=[response_schema_conformance])
        except (requests.exceptions.InvalidHeader, UnicodeEncodeError):
            return  # HTTP cannot carry what was generated
        except (AssertionError, BaseExceptionGroup, requests.RequestException) as fault:
            self.faults.setdefault((label, type(fault).__name__), f"{fault}\n{request!a:.3000}")


def main() -> None:
    examples, seed = map(int, sys.argv[1:])
    with (
        TemporaryDirectory() as folder,
        Replica(Path(folder), host="127.0.0.1", api_keys=API_KEY, bot_workers=1) as server,
    ):
        url = server.http
        assert url.startswith("http://127.0.0.1:"), url
        credential = {"authorization": f"Bearer {API_KEY}"}
        with httpx.Client(base_url=url, headers=credential, trust_env=False) as client:
            campaign = Campaign(url, client, seed)
            schema = schemathesis.openapi.from_dict(campaign.document)
            operations = [result.ok() for result in schema.get_all_operations()]
            for operation in operations:
                for mode in schemathesis.GenerationMode:
                    campaign.run(operation, mode, max(1, examples // 2))
        # A failure in a stream or in background work shows only in the log.
        errors = [line for line in server.output.splitlines() if _is_error(line)]

    for (label, _), fault in campaign.faults.items():
        print(f"{label}: {fault}\n")
    print(*errors[:20], sep="\n", end="\n" if errors else "")
    print(
        f"rest: {campaign.statuses.total():,} requests to {len(operations)} operations,"
        f" {len(campaign.faults)} faults, {len(errors)} errors in the log\n"
        f"  by status: {dict(sorted(campaign.statuses.items()))}\n"
        f"  never succeeded: {[label for label, n in campaign.successes.items() if not n]}"
    )
    sys.exit(bool(campaign.faults or errors))


def _is_error(line: str) -> bool:
    return not line.startswith("{") or json.loads(line)["level"] in ("error", "critical")


if __name__ == "__main__":
    main()
