"""Every route, with a sound request and then with seeded damage to it, and without schemathesis."""

import json
from random import Random
from urllib.parse import quote

import httpx

from fuzz.fixtures import FixtureFactory, field_names
from fuzz.mutation import mutate_json
from tests.support.replicas import API_KEY, Replica

DAMAGED_REQUESTS = 15


def send(client, verb, template, path, fields):
    """Return the status, and the body unless it is a stream."""
    url = template.format_map({name: escaped(value) for name, value in path.items()})
    content = None
    if verb in ("get", "delete"):
        pairs = fields.items() if isinstance(fields, dict) else [(fields, "")]
        url += "?" + "&".join(f"{escaped(name)}={escaped(value)}" for name, value in pairs)
    else:
        content = json.dumps(fields)
    with client.stream(verb, url, content=content) as reply:
        is_stream = reply.headers["content-type"].startswith("text/event-stream")
        return reply.status_code, b"" if is_stream else reply.read()


def escaped(value):
    return quote(str(value), safe="", errors="surrogatepass")


def damaged(path, fields, every_field, random):
    """Spoil a variable of the path, or a field, even one that a sound request leaves out."""
    if path and random.random() < 0.15:
        name = random.choice(list(path))
        return path | {name: mutate_json(path[name], random)}, fields
    if every_field and random.random() < 0.5:
        name = random.choice(every_field)
        return path, fields | {name: mutate_json(fields.get(name, "1"), random)}
    return path, mutate_json(fields, random)


def test_every_route_can_succeed_and_none_fails_on_a_damaged_request(tmp_path):
    headers = {"authorization": f"Bearer {API_KEY}", "content-type": "application/json"}
    faults, random = [], Random(1)
    with (
        Replica(tmp_path, api_keys=API_KEY, bot_workers=1, bot_effort=1) as server,
        httpx.Client(base_url=server.http, headers=headers, timeout=60, trust_env=False) as client,
    ):
        document, factory = client.get("/openapi.json").json(), FixtureFactory(client, random)
        for template, verbs in document["paths"].items():
            for verb, operation in verbs.items():
                method = operation["operationId"]
                sound = factory.valid_fixture(method).values_for(operation, document)
                names = field_names(operation, document)
                status, body = send(client, verb, template, *sound)
                if status != 200:
                    faults.append((method, "refused a sound request", body))
                for _ in range(DAMAGED_REQUESTS):
                    request = damaged(*sound, names, random)
                    status, body = send(client, verb, template, *request)
                    if status >= 500:
                        faults.append((method, request, body))
    assert faults == []
    assert [line for line in server.log if line["level"] in ("error", "critical")] == []
