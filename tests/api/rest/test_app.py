import json

import pytest
from openapi_schema_validator import OAS31Validator
from openapi_spec_validator import validate

from rulekeeper.server.settings import Settings
from tests.support.client import METHODS
from tests.support.replicas import API_KEY
from tests.support.site import open_site
from tests.support.tables import LITS, MOVES, seated

NEW_GAME = "/v1/rules:newGame"


def error_of(response):
    error = response.json()["error"]
    assert error["code"] == response.status_code
    return error["code"], error["status"], error["details"][0]["reason"]


async def test_json_is_lower_camel_case_and_prints_zero_values(http):
    status = (await http.post(NEW_GAME, json={"game": "lits", "seed": "7"})).json()["status"]
    assert (status["toMove"], status["over"], status["winners"]) == ([1], False, [])


async def test_a_refusal_has_the_shape_of_aip_193(http):
    state = (await http.post(NEW_GAME, json=LITS)).json()["state"]
    response = await http.post(
        "/v1/rules:applyMoves",
        json={"state": state, "moves": [{"notation": "swap"}]},
        headers={"accept-language": "fr;q=0.9, ja"},
    )
    japanese = "シンボルを交換できるのは、最初のピースが置かれた直後の席2だけです。"
    assert response.json() == {
        "error": {
            "code": 400,
            "status": "FAILED_PRECONDITION",
            "message": "Only seat 2 may swap, and only straight after the first piece.",
            "details": [
                {
                    "@type": "type.googleapis.com/google.rpc.ErrorInfo",
                    "reason": "SWAP_NOT_ALLOWED",
                    "domain": "lits.rulekeeper",
                    "metadata": {"move_index": "0"},
                },
                {
                    "@type": "type.googleapis.com/google.rpc.LocalizedMessage",
                    "locale": "ja",
                    "message": japanese,
                },
            ],
        }
    }


async def test_bodies_that_cannot_be_read_are_invalid_arguments(http):
    bodies = {
        b'{"game": "lits"': "MALFORMED_JSON",
        b"[]": "MALFORMED_JSON",
        b'{"game": "\xff\xfe"}': "MALFORMED_JSON",
        b'{"game": "a", "game": "lits"}': "MALFORMED_JSON",
        b"[" * 500_000: "MALFORMED_JSON",
        b'{"seed": ' + b"9" * 500_000 + b"}": "MALFORMED_JSON",
        b'{"game": "lits", "player": 2}': "UNKNOWN_FIELD",
        b'{"\\ud800": 2}': "MALFORMED_REQUEST",
        b'{"game": "\\ud800"}': "MALFORMED_REQUEST",
        b'{"game": 5}': "MALFORMED_REQUEST",
        b'{"players": 1e999}': "MALFORMED_REQUEST",
        b'{"seed": -1}': "MALFORMED_REQUEST",
        b'{"options": [1]}': "MALFORMED_REQUEST",
        b"": "MISSING_FIELD",
    }
    for body, reason in bodies.items():
        response = await http.post(NEW_GAME, content=body)
        assert error_of(response) == (400, "INVALID_ARGUMENT", reason), body[:40]


async def test_an_unknown_field_is_named_even_inside_a_games_message(http):
    state = (await http.post(NEW_GAME, json=LITS)).json()["state"]
    state["data"]["colour"] = "red"
    error = (await http.post("/v1/rules:getScore", json={"state": state})).json()["error"]
    assert error["message"] == "There is no field “colour” in rulekeeper.games.lits.v1.State."


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
async def test_json_as_windows_tools_save_it(http, encoding):
    response = await http.post(NEW_GAME, content='{"game": "lits"}\r\n'.encode(encoding))
    assert response.json()["state"]["game"] == "lits"


async def test_a_body_is_refused_just_past_one_mebibyte_however_it_is_sent(http):
    body = b'{"game": "lits"}'.ljust(2**20)

    async def in_chunks():
        yield body
        yield b" "

    assert (await http.post(NEW_GAME, content=body)).status_code == 200
    for content in (body + b" ", in_chunks()):
        response = await http.post(NEW_GAME, content=content)
        assert error_of(response) == (429, "RESOURCE_EXHAUSTED", "REQUEST_TOO_LARGE")


async def test_a_wrong_path_or_method_says_what_is_right(http):
    assert error_of(await http.get("/v1/chess")) == (404, "NOT_FOUND", "UNKNOWN_ROUTE")
    response = await http.get(NEW_GAME)
    assert (error_of(response)[0], response.headers["allow"]) == (405, "POST")


async def test_head_gives_the_headers_of_get_and_no_body(http):
    for path, status in ("/v1/games/lits", 200), ("/v1/games/chess", 404):
        got, head = await http.get(path), await http.head(path)
        assert (head.status_code, head.content) == (status, b"")
        assert head.headers["content-length"] == str(len(got.content))
    assert (await http.head("/v1/games", headers={"authorization": ""})).status_code == 401
    assert (await http.head(NEW_GAME)).headers["allow"] == "POST"
    assert (await http.delete("/v1/tables")).headers["allow"] == "GET, HEAD, POST"


async def test_a_put_with_no_body_erases_nothing(http):
    path, catalogue = "/v1/frontends/shop/strings", "/v1/languages/en/catalogue"
    await http.put(path, json={"strings": [{"name": "buy", "source": "Buy"}]})
    for body in b"", b"\r\n":
        response = await http.put(path, content=body)
        assert error_of(response) == (400, "INVALID_ARGUMENT", "EMPTY_BODY")
    assert (await http.get(catalogue)).json()["texts"]["frontend.shop.buy"] == "Buy"
    await http.put(path, json={})
    assert "frontend.shop.buy" not in (await http.get(catalogue)).json()["texts"]


async def test_query_parameters_take_either_spelling_and_unknown_ones_are_refused(http):
    table = (await http.post("/v1/tables", json=LITS | {"labels": {"a.b": "c d"}})).json()["table"]
    path = f"/v1/tables/{table['id']}/legalMoves"
    for query in ("pageSize=2&includeTyped=true", "page_size=2&include_typed=True&prefix="):
        moves = (await http.get(f"{path}?{query}")).json()["moves"]
        assert ["typed" in move for move in moves] == [True, True]
    for query in ("labels[a.b]=c+d", "labels.a.b=c%20d&phase=PHASE_PLAYING"):
        assert len((await http.get(f"/v1/tables?{query}")).json()["tables"]) == 1
    assert error_of(await http.get(f"{path}?size=2"))[2] == "UNKNOWN_FIELD"
    assert error_of(await http.get(f"{path}?pageSize=two"))[2] == "MALFORMED_REQUEST"
    assert error_of(await http.get(f"{path}?prefix=%ff"))[2] == "MALFORMED_REQUEST"


async def test_an_id_in_a_path_may_hold_any_character(http):
    token = (await http.post("/v1/players/chat:7%2F%E8%AA%9E:issueToken")).json()["token"]
    created = await http.post(
        "/v1/tables",
        json=LITS | {"seats": seated("chat:7/語")},
        headers={"authorization": f"Bearer {token}"},
    )
    assert created.json()["table"]["hostId"] == "chat:7/語"


async def test_a_request_id_is_echoed_if_it_is_plain_and_replaced_if_not(http):
    for given, kept in (("trace-1", True), ('a"b c', False)):
        response = await http.get("/v1/games", headers={"x-request-id": given})
        assert (response.headers["x-request-id"] == given) is kept


async def test_only_listed_origins_may_call_from_a_browser(tmp_path):
    async with open_site(
        data_dir=tmp_path, api_keys="", cors_origins="https://Games.example:443/"
    ) as site:
        del site.http.headers["authorization"]
        listed, foreign = {"origin": "https://games.example"}, {"origin": "https://other.example"}

        preflight = await site.http.options("/v1/tables/x:watch", headers=listed)
        assert preflight.headers["access-control-allow-origin"] == listed["origin"]
        assert "authorization" in preflight.headers["access-control-allow-headers"]
        refusal = await site.http.get("/v1/games/chess", headers=listed)
        assert refusal.headers["access-control-allow-origin"] == listed["origin"]

        forged = await site.http.post("/v1/tables", json=LITS, headers=foreign)
        assert error_of(forged) == (403, "PERMISSION_DENIED", "FOREIGN_ORIGIN")
        assert "access-control-allow-origin" not in forged.headers
        own_page = {"origin": str(site.http.base_url).rstrip("/")}
        assert (await site.http.post("/v1/tables", json=LITS, headers=own_page)).is_success


@pytest.mark.parametrize(
    ("written", "sent"),
    [
        ("*", "*"),
        ("HTTPS://B.Example:443/", "https://b.example"),
        ("http://b.example:80", "http://b.example"),
        ("http://b.example:443", "http://b.example:443"),
        ("http://b.example:", "http://b.example"),
        ("http://localhost:03000", "http://localhost:3000"),
        ("https://Bücher.example", "https://xn--bcher-kva.example"),
        ("https://bu\u0308cher.example", "https://xn--bcher-kva.example"),
        ("https://xn--fa-hia.example", "https://xn--fa-hia.example"),
        ("http://127.0.0.1:80", "http://127.0.0.1"),
        ("http://[0:0:0:0:0:0:0:1]:8080", "http://[::1]:8080"),
        ("http://[::ffff:127.0.0.1]", "http://[::ffff:7f00:1]"),
        ("capacitor://localhost", "capacitor://localhost"),
    ],
)
def test_an_origin_is_spelled_as_a_browser_sends_it(written, sent):
    assert Settings(cors_origins=written).cors_origins == [sent]


@pytest.mark.parametrize(
    ("written", "complaint"),
    [
        ("b.example", "scheme and host"),
        ("https://b.example/play", "scheme and host"),
        ("https://b.example?x", "scheme and host"),
        ("https://b.example#x", "scheme and host"),
        ("https://ann@b.example", "scheme and host"),
        ("http://localhost:*", "scheme and host"),
        ("wss://b.example", "scheme and host"),
        ("file://b.example", "scheme and host"),
        ("https://*.b.example", "wildcard"),
        ("https://b.example:65536", "a port is from 1 to 65535"),
        ("https://b%2eexample", "not a host name"),
        ("https://faß.example", "xn--"),
        ("http://127.1", "Expected 4 octets"),
    ],
)
def test_an_origin_that_no_browser_sends_is_refused(written, complaint):
    with pytest.raises(ValueError, match=complaint):
        Settings(cors_origins=written)


@pytest.mark.parametrize("settings", [{}, {"allow_anonymous": True}, {"api_keys": API_KEY}])
async def test_a_server_that_trusts_its_own_machine_answers_to_no_other_name(tmp_path, settings):
    async with open_site(data_dir=tmp_path, **{"api_keys": ""} | settings) as site:
        if "api_keys" not in settings:
            del site.http.headers["authorization"]
        for host in "localhost:8080", "games.LOCALHOST", "127.0.0.1", "[::1]:80":
            assert (await site.http.get("/v1/tables", headers={"host": host})).is_success
        for host in "other.example:8080", "localhost.other.example", "127.0.0.1.other.example":
            rebound = await site.http.get("/v1/tables", headers={"host": host})
            if settings:
                assert rebound.is_success
            else:
                assert error_of(rebound) == (403, "PERMISSION_DENIED", "FOREIGN_HOST")


async def test_the_openapi_document_is_valid_and_covers_every_method(http):
    document = (await http.get("/openapi.json", headers={"authorization": ""})).json()
    validate(document)

    operations = [each for path in document["paths"].values() for each in path.values()]
    expected = {method.name for method in METHODS.values() if not method.client_streaming}
    assert sorted(operation["operationId"] for operation in operations) == sorted(expected)
    assert '"description": ""' not in json.dumps(document["paths"])
    schemas = document["components"]["schemas"]
    assert (
        "100 characters"
        in schemas["rulekeeper.games.lits.v1.State"]["properties"]["layout"]["description"]
    )


async def test_real_replies_fit_their_schemas(http):
    document = (await http.get("/openapi.json")).json()

    def check(reply, name):
        schema = {"$ref": f"#/components/schemas/{name}", "components": document["components"]}
        OAS31Validator(schema).validate(reply)

    created = (await http.post("/v1/tables", json=LITS | {"clock": {"bank": "60.5s"}})).json()
    check(created, "rulekeeper.v1.CreateTableResponse")
    path, move = f"/v1/tables/{created['table']['id']}:playMove", {"move": {"notation": MOVES[0]}}
    check((await http.post(path, json=move)).json(), "rulekeeper.v1.PlayMoveResponse")
    check((await http.post(path, json=move)).json(), "Error")
    check((await http.get("/v1/games/lits")).json(), "rulekeeper.v1.GetGameResponse")
