"""Scenes from files and dicts."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from stiction import _core
from stiction.errors import SceneError
from stiction.meshes import Mesh

Overrides: TypeAlias = Mapping[str, Any]
SceneLike: TypeAlias = "Scene | str | os.PathLike[str] | Mapping[str, Any]"


class Yaml(str):
    """An override's value as it was typed, to be read as YAML and not as a string."""


@dataclass
class Source:
    """A scene's text and the files that it has named so far, as in stiction/scene_source.hpp."""

    text: bytes
    name: bytes
    cite_lines: bool
    folder: bytes | None
    files: dict[bytes, bytes] = field(default_factory=dict)
    paths: dict[bytes, bytes] = field(default_factory=dict)

    def copy(self) -> "Source":
        return replace(self, files=dict(self.files), paths=dict(self.paths))

    def encode(self, value: object) -> str:
        """As JSON. A `Mesh` joins the files, and its name takes its place."""

        def plain(item: object) -> object:
            if isinstance(item, np.ndarray | np.generic):
                return item.tolist()
            if isinstance(item, os.PathLike):
                return os.fspath(item)
            if isinstance(item, Mapping):
                return dict(item)
            if isinstance(item, Mesh):
                data = item.to_bytes()
                name = f"mesh-{hashlib.sha256(data).hexdigest()[:16]}.mesh"
                self.files[name.encode()] = data
                return name
            raise TypeError(f"it holds {item!r:.60}")

        try:
            return json.dumps(value, default=plain, ensure_ascii=False)
        except (TypeError, ValueError, RecursionError) as error:
            raise SceneError(
                f"a scene is made of dicts, lists, numbers, strings, paths and meshes: {error}."
            ) from None

    def assignments(self, overrides: Overrides | None) -> list[str]:
        if not isinstance(overrides, Mapping | None):
            raise SceneError('overrides are a dict, such as {"solver.tolerance": 1e-6}.')
        return [
            f"{key}={value if isinstance(value, Yaml) else self.encode(value)}"
            for key, value in (overrides or {}).items()
        ]


def open_scene(scene: SceneLike) -> tuple[Source, list[str]]:
    """A source of the caller's own, which has not been checked, and its overrides so far."""
    if isinstance(scene, Scene):
        return scene._source.copy(), list(scene._assignments)
    if isinstance(scene, Mapping):
        source = Source(b"", b"scene", cite_lines=False, folder=b"")
        source.text = source.encode(scene).encode()
        return source, []
    if not isinstance(scene, str | os.PathLike):
        raise SceneError(f"a scene is a path, a dict or a Scene, not {scene!r:.60}.")
    name = os.fsencode(scene)
    return Source(_core.read_text(name), name, True, os.fsencode(Path(scene).parent)), []


class Scene:
    """A scene that has been read, with every file that it names. It can be pickled.

    Whatever takes a scene also takes a path or a dict. Make a `Scene` to read the files once for
    many simulations.

    Args:
        scene: A YAML or JSON file, a dict with the same keys, or another `Scene`. Paths in a dict
            are relative to the working directory.
        overrides: Values by key path, such as `{"bodies.brick.mass": 2}`.
    """

    def __init__(self, scene: SceneLike, overrides: Overrides | None = None) -> None:
        source, assignments = open_scene(scene)
        self._read(source, assignments + source.assignments(overrides))

    def _read(self, source: Source, assignments: Iterable[str]) -> None:
        self._source, self._assignments = source, list(assignments)
        self._parsed = _core.parse(source, self._assignments)

    def __getstate__(self) -> dict[str, Any]:
        return {"version": 1, "source": vars(self._source), "assignments": self._assignments}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] != 1:
            raise SceneError("this scene was pickled by a later version of stiction.")
        self._read(Source(**state["source"]).copy(), state["assignments"])

    def __repr__(self) -> str:
        return f"<Scene {' '.join([os.fsdecode(self._source.name), *self._assignments]):.200}>"

    @property
    def duration(self) -> float:
        return self._parsed.duration

    @property
    def time_step(self) -> float:
        return self._parsed.time_step

    def describe(self) -> str:
        """Validates the scene, and lists its bodies, joints and warnings like `stiction check`."""
        return self._parsed.describe()


def as_scene(scene: SceneLike, overrides: Overrides | None) -> Scene:
    return scene if isinstance(scene, Scene) and not overrides else Scene(scene, overrides)
