"""The manual has the schema's keys, words and defaults, each in its place, and no others.

tests/cli/test_schema.py holds the schema's copy to what `stiction schema` prints.
"""

import re
from collections import defaultdict

import pytest
from manual_pages import PAGES, SCHEMA, spans
from manual_scenes import load

# The sections that document each map of the schema. A map that is not here is with its parent.
PLACES = {
    "scene": ["scenes.md#top-level", "scenes.md#editors"],
    "scene.periodic": ["scenes.md#periodic-sides"],
    "scene.solver": ["scenes.md#solver"],
    "scene.materials": ["scenes.md#materials-and-pairs", "scenes.md#soft-bodies-and-cloth"],
    "scene.materials.fabric": ["cloth.md#fabrics"],
    "scene.pairs": ["scenes.md#materials-and-pairs"],
    "scene.joints": ["scenes.md#joints"],
    "scene.exclusions": ["scenes.md#exclusions"],
    "scene.sinks": ["scenes.md#sinks"],
    "body": ["scenes.md#bodies"],
    "body.regions": ["scenes.md#regions"],
    "body.sizes": ["scenes.md#sizes"],
    "body.split.regions": ["scenes.md#regions"],
    "body.split.sizes": ["scenes.md#sizes"],
    "copies": ["scenes.md#copies"],
    "motion": ["scenes.md#motion"],
    "motor": ["scenes.md#motors"],
    "pin": ["scenes.md#pins"],
    "robot": ["robots.md#keys"],
    "robot.type": ["scenes.md#bodies"],
    "rotation": ["scenes.md#bodies"],
    "series": ["scenes.md#series"],
    "shape": ["scenes.md#shapes"],
    "shape.mesh": ["meshes.md#meshes"],
    "shape.mesh.animation": ["cloth.md#animated-bodies"],
}


def entries(form, path):
    """Yields the path of a map or a choice, one of its keys or words, and the form of that."""
    for word in filter(None, form.get("enum", [])):
        yield path, word, {}
    for key, inner in form.get("properties", {}).items():
        yield path, key, inner
        yield from entries(inner, f"{path}.{key}")
    for inner in [*form.get("anyOf", []), form.get("items"), form.get("additionalProperties")]:
        if inner:
            yield from entries(inner, path)


def places_of(path):
    while path not in PLACES:
        assert "." in path, f"say in PLACES which section documents {path}"
        path = path.rpartition(".")[0]
    return PLACES[path]


def text_of(place):
    page, anchor = place.split("#")
    return PAGES[f"docs/{page}"].sections()[anchor]


def rows_of_keys(text):
    """The rows of the tables whose first column is headed as keys, each as a dict by heading."""
    for table in re.findall(r"(?:^\|.*\n)+", text, re.MULTILINE):
        lines = [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()]
        if re.search(r"\bkey\b", lines[0][0]):
            yield from (dict(zip(["key", *lines[0][1:]], cells)) for cells in lines[2:])


FORMS = {"scene": SCHEMA, **SCHEMA["definitions"]}
ENTRIES = [entry for name, form in FORMS.items() for entry in entries(form, name)]


def test_every_key_and_word_is_in_its_section():
    def documented(path):
        code = " ".join(span for place in places_of(path) for span in spans(text_of(place)))
        return re.findall(r"[\w$]+", code)

    assert len(ENTRIES) > 250
    assert [f"{path}: {key}" for path, key, _ in ENTRIES if key not in documented(path)] == []


@pytest.mark.parametrize("place", sorted({place for some in PLACES.values() for place in some}))
def test_tables_have_only_the_schemas_keys_and_its_defaults(place):
    forms = defaultdict(list)
    for path, key, form in ENTRIES:
        if place in places_of(path):
            forms[key].append(form)
    forms["robot"].append({})  # In place of a body's shape.

    for row in rows_of_keys(text_of(place)):
        keys = spans(row["key"])
        assert [key for key in keys if key not in forms] == []
        values = r"`[^`]+`|-?[\d.]+|true|false"
        if re.fullmatch(rf"({values})(, ({values}))*", row.get("default", "")):
            for key, stated in zip(keys, re.findall(values, row["default"])):
                defaults = [form["default"] for form in forms[key] if "default" in form]
                value = load(stated.strip("`"))
                assert not defaults or value in defaults or [value] * 3 in defaults, key
