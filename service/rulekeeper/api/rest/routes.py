"""REST routes, read from the methods' `google.api.http` annotations."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import unquote

from google.api import annotations_pb2

from rulekeeper.api import reasons
from rulekeeper.api.methods import Method

_VARIABLE = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True, slots=True)
class Route:
    method: Method
    verb: str
    template: str
    has_body: bool

    @property
    def variables(self) -> list[str]:
        return _VARIABLE.findall(self.template)


def routes_of(methods: Iterable[Method]) -> list[Route]:
    routes = []
    for method in methods:
        rule = method.descriptor.GetOptions().Extensions[annotations_pb2.http]
        if verb := rule.WhichOneof("pattern"):
            routes.append(Route(method, verb.upper(), getattr(rule, verb), rule.body == "*"))
    return routes


class Router:
    def __init__(self, routes: Iterable[Route]) -> None:
        by_template: dict[str, dict[str, Route]] = {}
        for route in routes:
            by_template.setdefault(route.template, {})[route.verb] = route
            if route.verb == "GET":
                by_template[route.template]["HEAD"] = route
        self._fixed = {path: verbs for path, verbs in by_template.items() if "{" not in path}
        self._patterns: dict[str, list[tuple[re.Pattern[str], dict[str, Route]]]] = {}
        """By the custom method that ends their template, as in ":playMove", if one does."""
        for template in [each for each in by_template if each not in self._fixed]:
            pattern = re.compile(_VARIABLE.sub(r"(?P<\1>[^/]+)", template))
            custom_method = template.partition(":")[2]
            self._patterns.setdefault(custom_method, []).append((pattern, by_template[template]))

    def find(self, verb: str, raw_path: str) -> tuple[Route, dict[str, str]]:
        """Match a path that is still percent-encoded, so that an id may hold a slash too."""
        verbs, variables = self._match(raw_path)
        if verb not in verbs:
            raise reasons.WRONG_HTTP_METHOD(method=verb, allowed=", ".join(sorted(verbs)))
        try:
            return verbs[verb], {k: unquote(v, errors="strict") for k, v in variables.items()}
        except UnicodeDecodeError:
            raise reasons.MALFORMED_REQUEST(detail="the path is not UTF-8") from None

    def _match(self, raw_path: str) -> tuple[dict[str, Route], dict[str, str]]:
        if raw_path in self._fixed:
            return self._fixed[raw_path], {}
        # An id may hold a colon, so what follows one need not be a custom method.
        for custom_method in (raw_path.rpartition(":")[2], ""):
            for pattern, verbs in self._patterns.get(custom_method, ()):
                if found := pattern.fullmatch(raw_path):
                    return verbs, found.groupdict()
        raise reasons.UNKNOWN_ROUTE(path=raw_path)
