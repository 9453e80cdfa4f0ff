"""Lists all that users may rely on, a line each. Run as a script, it rewrites public_names.txt."""

import dataclasses
import importlib
import inspect
import json
import pkgutil
import re
import subprocess
from pathlib import Path

import stiction
from stiction.cli import own_commands
from stiction.resources import PROGRAM

LIST = Path(__file__).with_suffix(".txt")
HEADERS = Path(__file__).parents[2] / "include" / "stiction"


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def cpp_names():
    options = ["--options=NONE", "--output-format=json", "--kinds-C++=+p", "--fields=+aiKS"]
    for line in output("ctags-universal", *options, "-o-", *HEADERS.glob("*.hpp")).splitlines():
        tag = json.loads(line)
        if tag.get("access", "public") != "public" or tag["kind"] == "namespace":
            continue
        if "= delete" in tag["pattern"] or tag["name"].startswith("~"):
            continue
        name = "::".join(filter(None, [tag.get("scope"), tag["name"]])).removeprefix("stiction::")
        kind = tag.get("typeref", tag.get("inherits", "")).removeprefix("typename:")
        entry = f"c++ {Path(tag['path']).name} {name}{tag.get('signature', '')}"
        yield f"{entry}: {kind}" if kind else entry


def parameters(function):
    """With their defaults, and without their types."""
    signature = inspect.signature(function)
    own = [one for one in signature.parameters.values() if one.name != "self"]
    bare = inspect.Signature([one.replace(annotation=one.empty) for one in own])
    return re.sub(r"<function (\w+) at \w+>", r"\1", str(bare))


def members(name, kind):
    yield f"{name}: {', '.join(base.__name__ for base in kind.__bases__)}"
    yield from (f"{name}.{key}" for key in inspect.get_annotations(kind) if key[0] != "_")
    if not dataclasses.is_dataclass(kind) and inspect.isfunction(vars(kind).get("__init__")):
        signature = parameters(kind.__init__)
        if not signature.startswith("(_"):  # Only the package can call such a constructor.
            yield name + signature
    for key in vars(kind):
        if not key.startswith("_"):
            member = getattr(kind, key)
            yield f"{name}.{key}{parameters(member) if callable(member) else ''}"


def python_names():
    """A module is public if it has an `__all__`."""
    inner = [one.name for one in pkgutil.iter_modules(stiction.__path__) if one.name[0] != "_"]
    for module in [stiction, *(importlib.import_module(f"stiction.{name}") for name in inner)]:
        for key in getattr(module, "__all__", []):
            name, thing = f"python {module.__name__}.{key}", getattr(module, key)
            if inspect.isclass(thing):
                yield from members(name, thing)
            else:
                yield name + (parameters(thing) if callable(thing) else "")


def flags():
    overview = output(PROGRAM, "--help")
    helps = {"stiction": overview}
    in_python = own_commands()
    for name in re.findall(r"^  (\w+)", overview.split("Subcommands:")[1], re.MULTILINE):
        text = in_python[name].format_help() if name in in_python else output(PROGRAM, name, "-h")
        helps[f"stiction {name}"] = text
    for command, text in helps.items():
        yield f"command {command}"
        for line in re.findall(r"^  (-\S+(?: \S+)*)", text, re.MULTILINE):
            names = re.findall(r"(?:^|, ?)(--?[a-z][\w-]*)", line)
            yield from (f"command {command} {name}" for name in names)


def keys(form, path):
    """Of one part of the schema, with the words that they take."""
    yield from (f"scene {path} = {word}" for word in form.get("enum", []) if word is not None)
    if "$ref" in form:
        yield f"scene {path} = <{form['$ref'].rpartition('/')[2]}>"
    for key, inner in form.get("properties", {}).items():
        own = f"{path}.{key}".lstrip(".")
        yield f"scene {own}"
        if "default" in inner:
            yield f"scene {own} by default {json.dumps(inner['default'])}"
        yield from keys(inner, own)
    for inner in form.get("anyOf", []) + form.get("oneOf", []):
        yield from keys(inner, path)
    for key, mark in {"items": "[]", "additionalProperties": ".*"}.items():
        if isinstance(form.get(key), dict):
            yield from keys(form[key], path + mark)


def scene_keys():
    schema = json.loads(output(PROGRAM, "schema"))
    yield from keys(schema, "")
    for name, form in schema["definitions"].items():
        yield from keys(form, f"<{name}>")


def public_names():
    return {*cpp_names(), *python_names(), *flags(), *scene_keys()}


def listed_names():
    return set(LIST.read_text().splitlines()) if LIST.exists() else set()


if __name__ == "__main__":
    now, before = public_names(), listed_names()
    LIST.write_text("".join(f"{name}\n" for name in sorted(now)))
    for name in sorted(before - now):
        print(f"gone or changed: {name}")
    print(f"Wrote {len(now)} names to {LIST}; {len(now - before)} are new.")
