"""What code generators need of the document, beyond its being valid."""

from collections import Counter

import pytest
from openapi_schema_validator import OAS31Validator


@pytest.fixture
async def document(http):
    return (await http.get("/openapi.json")).json()


@pytest.fixture
def schemas(document):
    return document["components"]["schemas"]


def test_only_what_is_never_in_a_reply_forbids_unknown_fields(schemas):
    closed = {name for name, each in schemas.items() if each.get("additionalProperties") is False}
    assert {"rulekeeper.v1.CreateTableRequest", "rulekeeper.v1.SeatAssignment"} <= closed
    assert closed.isdisjoint({"rulekeeper.v1.Move", "rulekeeper.v1.Table"})
    assert [name for name in closed if name.endswith("Response") or ".games." in name] == []


def test_every_constant_has_its_own_name_and_the_apis_are_plain(schemas):
    enums = {name: each for name, each in schemas.items() if "enum" in each}
    names = Counter(n for each in enums.values() for n in each.get("x-enum-varnames", each["enum"]))
    assert set(names.values()) == {1}
    assert all(".games." in name for name, each in enums.items() if "x-enum-varnames" in each)


def test_a_field_has_one_type_and_a_payload_is_a_plain_map(schemas):
    fields = [field for each in schemas.values() for field in each.get("properties", {}).values()]
    assert [field for field in fields if isinstance(field.get("type"), list)] == []
    assert "properties" not in schemas["google.protobuf.Any"]


def test_a_games_messages_have_schemas_whichever_file_they_are_in(schemas):
    for name in ("State", "Move", "View"):
        assert f"rulekeeper.games.tenpenny.v1.{name}" in schemas


def test_a_body_is_required_and_a_stream_is_text(document):
    operations = [each for path in document["paths"].values() for each in path.values()]
    assert all(each["requestBody"]["required"] for each in operations if "requestBody" in each)
    stream = document["paths"]["/v1/changes:watch"]["get"]["responses"]["200"]["content"]
    assert stream["text/event-stream"]["schema"]["type"] == "string"


async def test_every_field_of_an_errors_details_is_declared(http, schemas):
    closed = OAS31Validator(schemas["ErrorDetail"] | {"additionalProperties": False})
    for detail in (await http.get("/v1/games/chess")).json()["error"]["details"]:
        closed.validate(detail)
