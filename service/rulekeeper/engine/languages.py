"""Language tags, and the `accept-language` header that ranks them."""

import re

SOURCE_LANGUAGE = "en"

MAX_HEADER_LENGTH = 256
_PREFERENCE = re.compile(
    r"\s*(?P<tag>[a-z]{1,8}(?:-[a-z0-9]{1,8})*)\s*(?:;\s*q\s*=\s*(?P<weight>[01](?:\.\d*)?)\s*)?"
)


def preferred_languages(header: str) -> tuple[str, ...]:
    """List lower-case tags to try, best first: "ja-JP" gives ja-jp, then ja, then English.

    Malformed entries are ignored, since text in another language is better than an error.
    """
    weighted = [
        (float(match["weight"] or 1), match["tag"])
        for preference in header[:MAX_HEADER_LENGTH].lower().replace("_", "-").split(",")
        if (match := _PREFERENCE.fullmatch(preference))
    ]
    declined = {tag for weight, tag in weighted if weight == 0}

    tags = []
    for _, tag in sorted(weighted, key=lambda preference: -preference[0]):
        while tag and tag not in declined:
            tags.append(tag)
            tag = tag.rpartition("-")[0]
    return tuple(dict.fromkeys([*tags, SOURCE_LANGUAGE]))


def fallback_chain(tag: str) -> list[str]:
    """A tag and the wider ones that it falls back to: zh-hant-tw, zh-hant, zh."""
    parts = tag.split("-")
    return ["-".join(parts[:length]) for length in range(len(parts), 0, -1)]
