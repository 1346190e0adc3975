"""Loads the wording of the refusals that any call can meet."""

from rulekeeper.engine.catalogue import Catalogue


def add_api_texts(catalogue: Catalogue) -> None:
    catalogue.add_package("rulekeeper.api", "api")
    catalogue.add_package("rulekeeper.auth", "table")
    catalogue.add_package("rulekeeper.validation", "table")
