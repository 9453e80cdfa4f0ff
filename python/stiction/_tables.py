"""What a recording's documented tables hold beyond the calls of `Recording`."""

import re
import sqlite3
import zlib
from typing import Any

import numpy as np

from stiction.errors import SceneError
from stiction.recording import Recording
from stiction.results import Floats


class Tables:
    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._database = sqlite3.connect(f"{recording.file.as_uri()}?mode=ro", uri=True)

    def close(self) -> None:
        self._database.close()

    def rows(self, query: str, *values: object) -> list[Any]:
        return self._database.execute(query, values).fetchall()

    def array(self, name: str, key: int) -> Floats:
        """Flat, and empty if there is none."""
        query = "SELECT type, crc, data FROM arrays WHERE name = ? AND key = ?"
        kind, crc, data = (self.rows(query, name, key) or [("f8", 0, b"")])[0]
        if zlib.crc32(data) != crc:
            file = self._recording.file
            raise SceneError(f"{file}: its {name} are damaged. Run the scene again.")
        return np.frombuffer(data, kind)

    def period(self) -> Floats:
        """m: between the periodic sides along each axis, or zero. The program wrote the text."""
        text = self.rows("SELECT CAST(value AS TEXT) FROM run WHERE key = 'scene_text'")[0][0]
        period = np.zeros(3)
        for line in re.findall(r"^periodic: .*", text, re.MULTILINE):
            for axis, low, high in re.findall(r"([xyz]): \[(.+?),(.+?)\]", line):
                period["xyz".index(axis)] = float(high) - float(low)
        return period

    def scales(self, frame: int) -> Floats:
        """For each body, the factor on its shape's size."""
        recording, query = self._recording, "SELECT roster, bodies FROM frames WHERE "
        if recording._salvage:  # It numbers the whole frames afresh.
            roster, count = self.rows(query + "time = ?", float(recording.times[frame]))[0]
        else:
            roster, count = self.rows(query + "frame = ?", frame % len(recording))[0]
        scales = self.array("scales", roster)
        return scales if len(scales) else np.ones(count)
