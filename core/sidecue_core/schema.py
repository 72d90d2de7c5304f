"""The JSON Schema of a cue's JSON, generated from the types."""

from typing import Any

import msgspec

from sidecue_core.cues import FORMAT_VERSION, KINDS, RESERVED_FIELDS


def cue_schema() -> dict[str, Any]:
    references, definitions = msgspec.json.schema_components(KINDS.values())
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Sidecue cue",
        "description": "The line of JSON in a cue. Unknown kinds and fields are allowed, and clients ignore them.",
        "type": "object",
        "required": ["v", "kind"],
        "properties": {
            "v": {"const": FORMAT_VERSION},
            "kind": {"type": "string", "minLength": 1},
            **dict.fromkeys(RESERVED_FIELDS, False),
        },
        "allOf": [
            {"if": {"properties": {"kind": {"const": kind}}}, "then": reference}
            for kind, reference in zip(KINDS, references, strict=True)
        ],
        "$defs": definitions,
    }
