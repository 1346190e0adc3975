"""An OpenAPI 3.1 document, made from the same descriptors that the routes come from."""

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
    Field.CPPTYPE_INT64: {
        "type": ["string", "integer"],
        "format": "int64",
        "pattern": "^-?[0-9]+$",
    },
    Field.CPPTYPE_UINT64: {
        "type": ["string", "integer"],
        "format": "uint64",
        "pattern": "^[0-9]+$",
        "minimum": 0,
    },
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
    "google.protobuf.Any": {
        "type": "object",
        "description": "A message's fields. `@type` ends with the name of its schema.",
        "properties": {"@type": {"type": "string"}},
        "additionalProperties": True,
    },
}
_ERROR: Json = {
    "type": "object",
    "description": "A refusal or a failure. A refused call has changed nothing.",
    "required": ["error"],
    "properties": {
        "error": {
            "type": "object",
            "required": ["code", "status", "message", "details"],
            "properties": {
                "code": {"type": "integer", "description": "The HTTP status."},
                "status": {"type": "string", "description": "The gRPC code's name."},
                "message": {"type": "string", "description": "The explanation in English."},
                "details": {
                    "type": "array",
                    "description": "A google.rpc.ErrorInfo and a google.rpc.LocalizedMessage.",
                    "items": _WELL_KNOWN["google.protobuf.Any"],
                },
            },
        }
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
    paths: Json = {}
    for route in routes:
        paths.setdefault(route.template, {})[route.verb.lower()] = _operation(route, schemas)
    for file in payload_files:
        for message in file.message_types_by_name.values():
            schemas.reference(message)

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
            "schemas": {"Error": _ERROR, **dict(sorted(schemas.by_name.items()))},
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
    media_type = "text/event-stream" if streams else "application/json"
    operation: Json = {
        "operationId": method.name,
        "tags": [service.name],
        "description": _comment(method, service.file),
        "parameters": [*parameters, _LANGUAGE_HEADER, *([_RESUME_HEADER] if streams else [])],
        "responses": {
            "200": {
                "description": _comment(method.output_type, service.file),
                "content": {media_type: {"schema": schemas.reference(method.output_type)}},
            },
            "default": {
                "description": "An error.",
                "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}},
            },
        },
    }
    if route.method.is_conditional:
        operation["parameters"].append(_HELD_HEADER)
        operation["responses"]["304"] = {"description": "The caller's copy is still right."}
    if route.has_body:
        content = {"application/json": {"schema": schemas.reference(method.input_type)}}
        operation["requestBody"] = {"content": content, "required": route.verb == "PUT"}
    return operation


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

    def reference(self, kind: Any) -> Json:
        if kind.full_name not in self.by_name:
            self.by_name[kind.full_name] = {}  # a message may contain itself
            self.by_name[kind.full_name] = _WELL_KNOWN.get(kind.full_name) or self._define(kind)
        return {"$ref": f"#/components/schemas/{kind.full_name}"}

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
            return {
                "type": "object",
                "description": description,
                "properties": properties,
                "additionalProperties": False,
            }
        comments = comments_in(kind.file)
        names = [value.name for value in kind.values]
        meanings = [f"- {name}: {comments.get(f'{kind.full_name}.{name}', '')}" for name in names]
        return {
            "type": "string",
            "description": "\n".join([description, "", *meanings]),
            "enum": names,
        }


def _comment(element: Any, file: FileDescriptor) -> str:
    return comments_in(file).get(element.full_name, "")
