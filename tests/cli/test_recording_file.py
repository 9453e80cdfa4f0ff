import contextlib
import random
import sqlite3
import zlib

import numpy as np
import pytest
from cli_scenes import fountain, resting_cube


def database(stiction):
    file = stiction.folder / "scene.stiction"
    return contextlib.closing(sqlite3.connect(file, isolation_level=None))


def test_the_documented_layout_gives_the_last_positions(stiction):
    summary = stiction.run(fountain())
    with database(stiction) as file:
        kind, crc, data = file.execute(
            "SELECT type, crc, data FROM arrays WHERE name = 'positions' ORDER BY key DESC"
        ).fetchone()
    assert zlib.crc32(data) == crc
    centres = [body["center_of_mass"] for body in summary["bodies"].values()]
    assert np.array_equal(np.frombuffer(data, kind).reshape(-1, 3), centres)


@pytest.mark.parametrize(
    ("change", "word"),
    [
        ("PRAGMA user_version = 2", "newer stiction"),
        ("PRAGMA application_id = 7", "not a recording"),
        ("DROP TABLE kinds", "damaged"),
        ("DELETE FROM kinds WHERE kind = 1", "damaged"),
        ("DELETE FROM frames", "damaged"),
        ("DELETE FROM frames WHERE frame = 2", "damaged"),
        ("DELETE FROM arrays WHERE name = 'velocities' AND key = 3", "damaged"),
        ("DELETE FROM arrays WHERE name = 'vertices'", "damaged"),
        ("UPDATE frames SET bodies = 1e15", "damaged"),
        ("UPDATE frames SET time = 1e999", "damaged"),
        ("UPDATE kinds SET shape = 9", "damaged"),
        ("UPDATE arrays SET data = zeroblob(length(data)) WHERE name = 'positions'", "checksum"),
    ],
)
def test_a_changed_recording_is_refused(stiction, change, word):
    stiction.run(resting_cube())
    with database(stiction) as file:
        file.execute(change)
    message = stiction.refuses("export", "scene.stiction", "out.csv")
    assert "scene.stiction" in message
    assert word in message
    assert "out.csv" not in stiction.files()


def test_other_files_are_refused(stiction):
    stiction.run(resting_cube())
    whole = (stiction.folder / "scene.stiction").read_bytes()
    (stiction.folder / "empty").touch()
    (stiction.folder / "cut").write_bytes(whole[: len(whole) // 2])
    expected = {"scene.json": "not a recording", "empty": "not a recording", "cut": "damaged"}
    for name, word in {**expected, "absent": "no such file"}.items():
        assert word in stiction.refuses("export", name, "out.csv")
    assert stiction.files() == {"scene.json", "scene.stiction", "empty", "cut"}


def test_random_damage_never_crashes_an_export(stiction):
    stiction.run(resting_cube(record_contacts=True))
    file = stiction.folder / "scene.stiction"
    whole = file.read_bytes()
    used = [at for at, byte in enumerate(whole) if byte]
    chance = random.Random(1)
    exports = [["a.csv"], ["a.glb"], ["a.pvd"], ["a.svg"], ["a.gif", "--size", "32x32"]]
    statuses = set()
    for trial in range(100):
        damaged = bytearray(whole)
        for at in chance.sample(used, 3):
            damaged[at] = chance.randrange(256)
        file.write_bytes(damaged)
        statuses.add(stiction("export", file, *exports[trial % 5], status=None).returncode)
    assert statuses == {0, 2}
