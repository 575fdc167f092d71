"""Hooks that put real ids and versions into most requests, which would otherwise all end at 404 or 409."""

import json
import os
import random
import re
from functools import cache

import requests
import schemathesis

STEERED = 0.85
IDS = json.loads(os.environ["KNOWN_IDS"])
WORDS = {"letter": "AB", "into": "AB", "people": ["owner", "owner-colleague"], "username": ["owner-colleague"]}
SYNONYMS = {"left": "language", "right": "language", "id": "judgment", "edit": "number", "concepts": "concept"}

chance = random.Random(0)


@schemathesis.hook
def before_call(context, case, **options):
    for name, value in case.path_parameters.items():
        if re.fullmatch(r"-?[0-9]+", str(value)):
            case.path_parameters[name] = real(name.removesuffix("_id"), int(value), {}, always=name == "dataset_id")
    if case.meta.generation.mode.is_negative:
        return
    subject = re.match(r".*/\d+/|", case.formatted_path)[0]
    state = read(case.operation.base_url.rstrip("/") + subject) if subject else {}
    if case.query:
        case.query = real("", {name: value for name, value in case.query.items() if is_kept(name)}, state)
    if isinstance(case.body, dict) and "file" not in case.body:
        case.body = real("", case.body, state)


def is_kept(name):
    """Most requests are for the team's layer and the first page."""
    return name not in ("layer", "cursor") or chance.random() > STEERED


def real(name, value, state, always=False):
    if isinstance(value, dict):
        return {key: real(key, part, state) for key, part in value.items()}
    if isinstance(value, list):
        return [real(name, part, state) for part in value]
    choices = [one for one in choices_for(name, state) if type(one) is type(value)]
    return chance.choice(choices) if choices and (always or chance.random() < STEERED) else value


def choices_for(name, state):
    if name in ("version", "revision", "proposal") and name in state:
        return [state[name]]
    if name in ("row", "rows", "other") and "sets" in state:
        return [row["key"] for group in state["sets"] for row in group["rows"]]
    if name in ("column", "index"):
        return range(4)
    if name == "version":
        return IDS["number"]
    return WORDS.get(name) or IDS.get(SYNONYMS.get(name, name), [])


@cache
def read(url):
    response = requests.get(url, headers={"Authorization": f"Token {os.environ['TOKEN']}"})
    return response.json() if response.ok else {}
