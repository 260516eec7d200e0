"""Do the JSON Schema and docs/scenarios.md say what the reader does?

The test finds a place where each part of the schema applies, spoils the value there, and compares the reader's
complaint with the schema: its keys, its words and its limits.
"""

import copy
import importlib.util
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

# Debian's jsonschema belongs to the system's Python, which need not be the first on PATH.
if importlib.util.find_spec("jsonschema") is None and sys.executable != "/usr/bin/python3":
    os.execv("/usr/bin/python3", ["/usr/bin/python3", "-B", *sys.argv])

import jsonschema

ROOT = Path(__file__).resolve().parent.parent
NONSENSE = "~" * 30


def jvmsim(*words):
    return subprocess.run([os.environ["JVMSIM"], *words], capture_output=True, text=True)


def complaint(scenario):
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(scenario, file)
        file.flush()
        # Only `check` reads a lesson.
        command = "run" if scenario.get("lesson") == EVERY_KEY["lesson"] else "check"
        done = jvmsim(command, file.name, "--duration", "1ms")
    return done.stderr if done.returncode == 2 else ""


def choices_in(message):
    return set(message.strip().partition("choose from ")[2].split(", "))


def load(path):
    return json.loads(re.sub(r'("(?:\\.|[^"\\])*")|//.*', lambda found: found[1] or "", path.read_text()))


SCHEMA = json.loads(jvmsim("schema").stdout)
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)
EVERY_KEY = load(ROOT / "tests/every_key.json")


def resolved(schema):
    while "$ref" in schema:
        schema = SCHEMA["definitions"][schema["$ref"].rpartition("/")[2]]
    return schema


def parts(schema):
    """Every dictionary inside the schema."""
    for inner in schema.values() if isinstance(schema, dict) else schema:
        if isinstance(inner, dict | list):
            yield from parts(inner)
    if isinstance(schema, dict):
        yield schema


def places(schema, value, path=(), rivals=()):
    """Each (schema, path, alternatives to that schema) that applies inside the value."""
    schema = resolved(schema)
    yield schema, path, rivals
    for choice in schema.get("anyOf", []):
        if VALIDATOR.evolve(schema=choice).is_valid(value):
            yield from places(choice, value, path, [resolved(other) for other in schema["anyOf"]])
    if isinstance(value, list) and "items" in schema:
        for index, item in enumerate(value):
            yield from places(schema["items"], item, (*path, index))
    for key, member in value.items() if isinstance(value, dict) else ():
        if inner := schema.get("properties", {}).get(key, schema.get("additionalProperties")):
            yield from places(inner, member, (*path, key))


def changed(path, value):
    scenario = parent = copy.deepcopy(EVERY_KEY)
    for step in path[:-1]:
        parent = parent[step]
    parent[path[-1]] = value
    if value is None:
        del parent[path[-1]]
    return scenario


PLACES = {id(schema): (schema, path, rivals) for schema, path, rivals in places(SCHEMA, EVERY_KEY)}
COSTS = SCHEMA["definitions"]["costs"]
OBJECTS = [part for part in parts(SCHEMA) if part.get("additionalProperties") is False and part is not COSTS]


class Schema(unittest.TestCase):
    def test_it_accepts_what_the_reader_does(self):
        jsonschema.Draft7Validator.check_schema(SCHEMA)
        self.assertEqual(complaint(EVERY_KEY), "")
        bare = jsonschema.Draft7Validator(load(ROOT / "scenarios/scenario.schema.json"))
        for path in [
            *ROOT.glob("scenarios/*/*.json"),
            *ROOT.glob("bench/scenarios/*.json"),
            ROOT / "tests/every_key.json",
        ]:
            with self.subTest(path.name):
                VALIDATOR.validate(load(path))
                bare.validate(load(path))

    def test_every_key_is_described_and_tried(self):
        page = (ROOT / "docs/scenarios.md").read_text()
        own_pages = page + "".join(path.read_text() for path in ROOT.glob("docs/*.md"))
        for schema in OBJECTS:
            for key, inner in schema["properties"].items():
                with self.subTest(key):
                    self.assertTrue(inner.get("description") or resolved(inner).get("description"))
                    self.assertTrue(id(resolved(inner)) in PLACES, "tests/every_key.json lacks it")
                    elsewhere = PLACES[id(schema)][1][:1] in [("advice",), ("expect",), ("lesson",)]
                    self.assertTrue(
                        re.search(rf'[`"]{re.escape(key)}[`"]', own_pages if elsewhere else page), "not in the docs"
                    )
        for metric in json.loads(jvmsim("run", "service", "--duration", "1s", "--json").stdout)["metrics"]:
            self.assertTrue(f"`{metric}`" in page, metric)

    def test_the_keys_are_the_readers(self):
        for schema, path, rivals in (PLACES[id(part)] for part in OBJECTS):
            with self.subTest(path):
                # Among its keys, the reader names those that would make this another kind of object.
                kinds = {key for other in rivals if other is not schema for key in other.get("required", [])}
                scenario = changed((*path, NONSENSE), 1)
                self.assertEqual(choices_in(complaint(scenario)) - kinds, set(schema["properties"]) - kinds)
                self.assertFalse(VALIDATOR.is_valid(scenario))
                for key in schema.get("required", []):
                    self.assertTrue(complaint(changed((*path, key), None)), key)
        self.assertEqual(complaint(changed(("costs",), dict.fromkeys(COSTS["properties"], 1))), "")

    def test_the_words_and_limits_are_the_readers(self):
        for schema, path, _ in PLACES.values():
            with self.subTest(path):
                if "enum" in schema:
                    self.assertEqual(choices_in(complaint(changed(path, NONSENSE))), set(schema["enum"]))
                if "minimum" in schema:
                    self.assertTrue(complaint(changed(path, schema["minimum"] - 1)))
                if "maximum" in schema:
                    self.assertTrue(complaint(changed(path, schema["maximum"] + 1)))
                for limit in (schema["minimum"], schema["maximum"]) if "maximum" in schema else ():
                    self.assertNotRegex(complaint(changed(path, limit)), "too few|too many|not between")

    def test_both_read_quantities_alike(self):
        for path, values in {
            ("baseline", "heap_live"): ["512M", "512 MB", "1.5g", "512Mi", 4096, "5 megs", "5s", -1, "g"],
            ("activities", "web", "start"): ["30 sec", "1h30min", "200 µs", 0, "0", "5m", "5", 5, "soon"],
            ("activities", "web", "rate"): ["2,000/s", "5 per minute", "300 req/s", "300 rps", 0, "5/m", 5, "fast"],
        }.items():
            for value in values:
                with self.subTest(value):
                    scenario = changed(path, value)
                    self.assertEqual(VALIDATOR.is_valid(scenario), not complaint(scenario))


if __name__ == "__main__":
    unittest.main()
