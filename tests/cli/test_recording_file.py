import contextlib
import csv
import random
import sqlite3
import zlib

import numpy as np
import pytest
from cli_scenes import ball, fountain, lattice, resting_cube, scene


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


def changed(stiction, statement):
    """Returns the rows from before the change."""
    stiction.run(resting_cube())
    rows = stiction.rows()
    with database(stiction) as file:
        file.execute(statement)
    return rows


def export(stiction, *flags, status=0):
    """Returns the message and the rows."""
    table = stiction.folder / "out.csv"
    table.unlink(missing_ok=True)
    done = stiction("export", "scene.stiction", table, *flags, status=status)
    assert table.exists() == (done.returncode == 0)
    assert done.returncode in (0, 2), done.stderr
    text = table.read_text(errors="replace") if table.exists() else ""
    return done.stderr, list(csv.DictReader(text.splitlines()))


@pytest.mark.parametrize(
    ("change", "word"),
    [
        ("PRAGMA user_version = 2", "newer stiction"),
        ("PRAGMA application_id = 7", "not a recording"),
        ("DROP TABLE kinds", "damaged"),
        ("DELETE FROM kinds WHERE kind = 1", "damaged"),
        ("DELETE FROM arrays WHERE name = 'vertices'", "damaged"),
        ("UPDATE kinds SET shape = 9", "damaged"),
        ("UPDATE arrays SET data = zeroblob(length(data)) WHERE name = 'positions'", "no frame"),
    ],
)
def test_a_recording_with_nothing_to_give_is_refused(stiction, change, word):
    changed(stiction, change)
    message, _ = export(stiction, status=2)
    assert "scene.stiction" in message
    assert word in message


@pytest.mark.parametrize(
    ("change", "words", "lost"),
    [
        ("DELETE FROM frames", "no frame is lost", []),
        ("DELETE FROM frames WHERE frame = 2", "no frame is lost", []),
        ("DELETE FROM frames WHERE frame = 5", "no frame is lost", []),
        ("UPDATE frames SET bodies = 1e15", "no frame is lost", []),
        ("UPDATE frames SET time = 1e999", "no frame is lost", []),
        ("DELETE FROM arrays WHERE name = 'velocities' AND key = 3", "Lost: frame 3.", [3]),
        (
            "UPDATE arrays SET crc = 0 WHERE name = 'positions' AND key IN (1, 2, 5)",
            "frames 1 to 2, 5",
            [1, 2, 5],
        ),
    ],
)
def test_a_damaged_recording_gives_the_rest_and_names_its_losses(stiction, change, words, lost):
    rows = changed(stiction, change)
    message, left = export(stiction)
    assert words in message
    assert left == [row for at, row in enumerate(rows) if at // 2 not in lost]
    assert export(stiction, "--frame", 4)[1] == rows[8:10]


def test_a_changed_mass_does_not_pass_in_silence(stiction):
    changed(stiction, "UPDATE kinds SET mass = 2 * mass")
    assert "names and masses" in export(stiction)[0]


def test_what_a_later_version_adds_is_skipped(stiction):
    rows = changed(stiction, "INSERT INTO arrays VALUES('temperatures', 3, 'float64', 0, x'00')")
    with database(stiction) as file:
        file.executescript("CREATE TABLE more(a); INSERT INTO run VALUES('colour', 'red')")
    message, left = export(stiction)
    assert (left, "warning" in message) == (rows, False)
    stiction("resume", "scene.stiction", "--duration", 0.2)


def test_other_files_are_refused(stiction):
    stiction.write(resting_cube())
    (stiction.folder / "empty").touch()
    expected = {"scene.json": "not a recording", "empty": "not a recording"}
    for name, word in {**expected, "absent": "no such file"}.items():
        assert word in stiction.refuses("export", name, "out.csv")
    assert stiction.files() == {"scene.json", "empty"}


@pytest.mark.parametrize("balls", [2, 200])
def test_a_copy_that_was_cut_short_gives_the_frames_that_it_holds(stiction, balls):
    crowd = ball("ball", 0.1, [0, 0, 0], copies=lattice([balls, 1, 1], 1))
    stiction.run(scene([crowd], 1 + 40 / balls))
    rows = stiction.rows()
    file = stiction.folder / "scene.stiction"
    whole = file.read_bytes()
    for share in (0.6, 0.9):
        file.write_bytes(whole[: int(share * len(whole))])
        message, left = export(stiction)
        assert "is cut short" in message
        assert f"holds {len(left) // balls:,} frames" in message
        assert {tuple(row.values()) for row in left} <= {tuple(row.values()) for row in rows}
        assert len(left) > (share - 0.3) * len(rows)


def test_random_damage_never_crashes_an_export_or_changes_a_number_in_silence(stiction):
    stiction.run(resting_cube(record_contacts=True))
    rows = stiction.rows()
    file = stiction.folder / "scene.stiction"
    whole = file.read_bytes()
    used = [at for at, byte in enumerate(whole) if byte]
    chance = random.Random(1)
    exports = [["a.glb"], ["a.pvd"], ["a.svg"], ["a.gif", "--size", "32x32"]]
    counts = set()
    for trial in range(40):
        damaged = bytearray(whole)
        for at in chance.sample(used, 3):
            damaged[at] = chance.randrange(256)
        file.write_bytes(damaged)
        assert stiction("export", file, *exports[trial % 4], status=None).returncode in (0, 2)
        message, left = export(stiction, status=None)
        assert left == rows or "damaged" in message or "error" in message or "cut short" in message
        assert all(row in rows for row in left) or "names and masses" in message
        counts.add(len(left))
    assert counts > {0, len(rows)}
