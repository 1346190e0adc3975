"""An OpenAPI 3.1 document, made from the same descriptors that the routes come from.

Its readers are mostly code generators, so where the server accepts several forms, it gives one.
"""

from collections.abc import Iterable, Sequence
from importlib.metadata import version
from typing import Any

from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.descriptor import FileDescriptor

from rulekeeper.api.descriptors import comments_in
from rulekeeper.api.rest.routes import Route
from rulekeeper.engine.payloads import is_map

Json = dict[str, Any]

_INT32: Json = {"type": "integer", "format": "int32", "minimum": -(2**31), "maximum": 2**31 - 1}
_SCALARS: dict[int, Json] = {
    Field.CPPTYPE_BOOL: {"type": "boolean"},
    Field.CPPTYPE_STRING: {"type": "string"},
    Field.CPPTYPE_INT32: _INT32,
    Field.CPPTYPE_UINT32: {"type": "integer", "minimum": 0, "maximum": 2**32 - 1},
    Field.CPPTYPE_INT64: {"type": "string", "format": "int64", "pattern": "^-?[0-9]+$"},
    Field.CPPTYPE_UINT64: {"type": "string", "format": "uint64", "pattern": "^[0-9]+$"},
    Field.CPPTYPE_FLOAT: {"type": "number"},
    Field.CPPTYPE_DOUBLE: {"type": "number"},
}
_WELL_KNOWN: dict[str, Json] = {
    "google.protobuf.Timestamp": {"type": "string", "format": "date-time"},
    "google.protobuf.Duration": {
        "type": "string",
        "pattern": r"^-?[0-9]+(\.[0-9]{1,9})?s$",
        "description": 'Seconds, such as "90s" or "1.5s".',
    },
    # Given a property `@type`, generators rename it, and some then send both names.
    "google.protobuf.Any": {
        "type": "object",
        "description": "A message's fields, and `@type`, which ends with the name of its schema.",
        "additionalProperties": True,
    },
}


def _reference(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


def _text(description: str) -> Json:
    return {"type": "string", "description": description}


_ERRORS: Json = {
    "Error": {
        "type": "object",
        "description": "A refusal or a failure. A refused call has changed nothing.",
        "required": ["error"],
        "properties": {"error": _reference("ErrorStatus")},
    },
    "ErrorStatus": {
        "type": "object",
        "description": "A google.rpc.Status, in the form that AIP-193 gives it.",
        "required": ["code", "status", "message", "details"],
        "properties": {
            "code": {"type": "integer", "description": "The HTTP status."},
            "status": _text("The gRPC code's name."),
            "message": _text("The explanation in English."),
            "details": {
                "type": "array",
                "description": "An ErrorInfo, a LocalizedMessage, and sometimes a RetryInfo.",
                "items": _reference("ErrorDetail"),
            },
        },
    },
    "ErrorDetail": {
        "type": "object",
        "description": "A message of the package google.rpc. `@type` says which fields it has.",
        "required": ["@type"],
        "properties": {
            "@type": _text("Ends with the message's name."),
            "reason": _text("ErrorInfo: a stable name for what is wrong."),
            "domain": _text("ErrorInfo: the game or the part of the service that defines it."),
            "metadata": {
                "type": "object",
                "description": "ErrorInfo: the particulars, such as the offending cells.",
                "additionalProperties": {"type": "string"},
            },
            "locale": _text("LocalizedMessage: the language of the message."),
            "message": _text("LocalizedMessage: the explanation in the caller's language."),
            "retryDelay": _text('RetryInfo: how long to wait before another try, such as "1.5s".'),
        },
    },
}
_LANGUAGE_HEADER: Json = {
    "name": "Accept-Language",
    "in": "header",
    "description": "The languages for the reply's text, best first.",
    "schema": {"type": "string"},
}
_HELD_HEADER: Json = {
    "name": "If-None-Match",
    "in": "header",
    "description": "The ETag header of a copy that the caller has.",
    "schema": {"type": "string"},
}
_RESUME_HEADER: Json = {
    "name": "Last-Event-ID",
    "in": "header",
    "description": "The id of the last event received. It overrides the query.",
    "schema": {"type": "string"},
}


def openapi_document(routes: Sequence[Route], payload_files: Iterable[FileDescriptor]) -> Json:
    """`payload_files` hold the messages that travel inside an Any, to which no field refers."""
    schemas = _Schemas()
    for route in routes:
        schemas.reference(route.method.descriptor.output_type)
    for file in payload_files:
        for message in file.message_types_by_name.values():
            schemas.reference(message)
    in_replies = set(schemas.by_name)

    paths: Json = {}
    for route in routes:
        paths.setdefault(route.template, {})[route.verb.lower()] = _operation(route, schemas)
    # The server refuses an unknown field, but a client must accept one from a later release.
    for name, schema in schemas.by_name.items():
        if name not in in_replies and "properties" in schema:
            schema["additionalProperties"] = False

    services = dict.fromkeys(route.method.descriptor.containing_service for route in routes)
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Rulekeeper",
            "summary": "A referee for board games",
            "version": version("rulekeeper"),
        },
        "tags": [{"name": s.name, "description": _comment(s, s.file)} for s in services],
        "security": [{"bearer": []}, {}],
        "paths": paths,
        "components": {
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
            "schemas": {**_ERRORS, **dict(sorted(schemas.by_name.items()))},
        },
    }


def _operation(route: Route, schemas: "_Schemas") -> Json:
    method = route.method.descriptor
    service = method.containing_service
    parameters = [
        _parameter(field, route, schemas)
        for field in method.input_type.fields
        if field.name in route.variables or not route.has_body
    ]
    streams = method.server_streaming
    operation: Json = {
        "operationId": method.name,
        "tags": [service.name],
        "description": _comment(method, service.file),
        "parameters": [*parameters, _LANGUAGE_HEADER, *([_RESUME_HEADER] if streams else [])],
        "responses": {
            "200": {
                "description": _comment(method.output_type, service.file),
                "content": _reply_content(method, schemas),
            },
            "default": {
                "description": "An error.",
                "content": {"application/json": {"schema": _reference("Error")}},
            },
        },
    }
    if route.method.is_conditional:
        operation["parameters"].append(_HELD_HEADER)
        operation["responses"]["304"] = {"description": "The caller's copy is still right."}
    if route.has_body:
        content = {"application/json": {"schema": schemas.reference(method.input_type)}}
        # A POST needs no body, but some generated clients send `null` for one that is left out.
        operation["requestBody"] = {"content": content, "required": True}
    return operation


def _reply_content(method: Any, schemas: "_Schemas") -> Json:
    """A schema describes the whole body, so a stream's is text."""
    if not method.server_streaming:
        return {"application/json": {"schema": schemas.reference(method.output_type)}}
    events = (
        f"Server-sent events. The data of each is a {method.output_type.full_name}, "
        "or an Error if the event is named `error`."
    )
    return {"text/event-stream": {"schema": _text(events)}}


def _parameter(field: Any, route: Route, schemas: "_Schemas") -> Json:
    schema = schemas.of_field(field)
    parameter = {"description": schema.pop("description"), "schema": schema}
    if field.name in route.variables:
        return {"name": field.name, "in": "path", "required": True, **parameter}
    style = {"style": "deepObject", "explode": True} if schema.get("type") == "object" else {}
    return {"name": field.json_name, "in": "query", **parameter, **style}


class _Schemas:
    """Collects the schema of each message and enum as it is first referred to."""

    def __init__(self) -> None:
        self.by_name: Json = {}
        self._constants: set[str] = set()

    def reference(self, kind: Any) -> Json:
        if kind.full_name not in self.by_name:
            self.by_name[kind.full_name] = {}  # a message may contain itself
            self.by_name[kind.full_name] = _WELL_KNOWN.get(kind.full_name) or self._define(kind)
        return _reference(kind.full_name)

    def of_field(self, field: Any) -> Json:
        if is_map(field):
            values = self._of_one(field.message_type.fields_by_name["value"])
            schema = {"type": "object", "additionalProperties": values}
        elif field.is_repeated:
            schema = {"type": "array", "items": self._of_one(field)}
        else:
            schema = self._of_one(field)
        return {"description": _comment(field, field.file), **schema}

    def _of_one(self, field: Any) -> Json:
        kind = field.message_type or field.enum_type
        return self.reference(kind) if kind else _SCALARS[field.cpp_type]

    def _define(self, kind: Any) -> Json:
        description = _comment(kind, kind.file)
        if hasattr(kind, "fields"):
            properties = {field.json_name: self.of_field(field) for field in kind.fields}
            return {"type": "object", "description": description, "properties": properties}
        comments = comments_in(kind.file)
        names = [value.name for value in kind.values]
        meanings = [f"- {name}: {comments.get(f'{kind.full_name}.{name}', '')}" for name in names]
        schema = {**_text("\n".join([description, "", *meanings])), "enum": names}
        if not self._constants.isdisjoint(names):
            # A generated Go client has every enum's constants in one package.
            scope = kind.full_name.rpartition(".")[0].replace(".", "_").upper()
            schema["x-enum-varnames"] = [f"{scope}_{name}" for name in names]
        self._constants.update(names)
        return schema


def _comment(element: Any, file: FileDescriptor) -> str:
    return comments_in(file).get(element.full_name, "")
