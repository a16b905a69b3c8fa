#!/usr/bin/env python3
"""Packs OpenClaw's JSON Schema so that the studio parses only the parts that a config uses.

usage: openclaw config schema | pack-openclaw-shape.py > openclaw-shape.jsonl

Each distinct schema takes one line and names its subschemas by line, counted from 0. The root is last.
"""
import json
import sys
from typing import Any

PLAIN = {"type", "enum", "required", "pattern", "minimum", "maximum", "exclusiveMinimum", "minLength", "maxLength",
         "minItems", "maxItems"}
# The runtime matches agent ids without regard to case, which JSON Schema cannot say.
PATTERNS = {"^[a-z0-9_][a-z0-9_-]{0,63}$": "^[A-Za-z0-9_][A-Za-z0-9_-]{0,63}$"}
lines: dict[str, int] = {}


def pack(schema: bool | dict[str, Any], defs: dict[str, Any]) -> int:
    if isinstance(schema, bool):
        schema = {} if schema else {"type": []}
    defs = schema.get("$defs", defs)
    if "$ref" in schema:
        return pack(defs[schema["$ref"].rsplit("/", 1)[1]], defs)
    packed = {key: value for key, value in schema.items() if key in PLAIN}
    if isinstance(packed.get("type"), str):
        packed["type"] = [packed["type"]]
    if "const" in schema:
        packed["enum"] = [schema["const"]]
    if packed.get("pattern") in PATTERNS:
        packed["pattern"] = PATTERNS[packed["pattern"]]
    for key, value in schema.items():
        if key == "properties":
            packed[key] = {name: pack(inner, defs) for name, inner in value.items()}
        elif key in ("anyOf", "oneOf", "allOf"):
            packed[key.replace("oneOf", "anyOf")] = [pack(inner, defs) for inner in value]
        elif key in ("items", "additionalProperties", "propertyNames") and not isinstance(value, list):
            packed[key] = pack(value, defs)
    return lines.setdefault(json.dumps(packed, separators=(",", ":")), len(lines))


pack(json.load(sys.stdin), {})
print("\n".join(lines))
