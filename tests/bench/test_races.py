import json
import os
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from bench import ours, peers, races, report
from bench.ours import Outcome
from bench.races import RACES, Trial
from bench.session import NotRunError, Process, Session, alternate

PROGRAM = Path(os.environ.get("STICTION", "build/release/stiction"))


@pytest.fixture
def session(tmp_path):
    return Session(PROGRAM, tmp_path, rounds=1)


@pytest.fixture
def race_against(monkeypatch):
    """Runs `heavy_top` against stand-ins, each given as (seconds, how far its cubes move)."""

    def run(session, race=RACES["heavy_top"], **stand_ins):
        def prepare(_session, peer):
            if peer not in stand_ins:
                raise NotRunError(f"no {peer}")
            seconds, move = stand_ins[peer]
            return lambda world, *_: Outcome(seconds, world.poses + move, Process("", 0, 0))

        trials = {"MuJoCo": Trial({}, 1, 0), "Jolt": Trial({}, 1.2, 0), "Chrono": Trial({}, 9, 0)}
        monkeypatch.setattr(races, "recorded_trials", lambda: {"heavy_top": trials})
        monkeypatch.setattr(peers, "prepare", prepare)
        monkeypatch.setattr(peers, "title", lambda peer: peer)
        return races.measure(race, session)

    return run


def test_contenders_alternate_and_the_median_counts(session):
    times = iter([3, 10, 1, 30, 2, 20])

    def contender():
        return SimpleNamespace(seconds=next(times))

    runs = alternate(replace(session, rounds=3), {"a": contender, "b": contender})
    assert (runs["a"].seconds, runs["b"].seconds) == (2, 20)


def test_the_baseline_is_the_fastest_peer_that_meets_the_condition(session, race_against):
    stand_ins = {"MuJoCo": (1, 0.01), "Jolt": (5, 0), "Chrono": (4, 0)}
    assert race_against(session, **stand_ins).baseline == "Jolt"
    row = race_against(replace(session, all_peers=True), **stand_ins)
    report.write([row], session.folder)
    (stored,) = json.loads((session.folder / "results.json").read_text())
    assert (stored["baseline"], stored["theirs"], stored["target"]) == ("Chrono", 4, 10)
    assert stored["ratio"] == pytest.approx(4 / stored["ours"])


def test_the_closest_peer_stands_in_when_none_meets_the_condition(session, race_against):
    row = race_against(session, MuJoCo=(1, 0.02), Jolt=(5, 0.01))
    assert row.baseline == "Jolt"
    assert "closest" in row.note


@pytest.mark.parametrize(("rates", "counts"), [((95, 100), True), ((89, 100), False)])
def test_the_discharge_rates_must_agree(session, race_against, monkeypatch, rates, counts):
    def rate(world, poses):
        return rates[bool((poses == world.poses + 1e-5).all())]

    monkeypatch.setattr(races, "discharge_rate", rate)
    race = replace(RACES["heavy_top"], rates_within=0.1)
    assert (race_against(session, race, MuJoCo=(1, 1e-5)).ratio is not None) == counts


def test_a_missing_peer_is_reported_and_never_replaced_by_its_record(session, race_against):
    assert race_against(session, Chrono=(4, 0)).baseline == "Chrono"
    row = race_against(session)
    assert (row.theirs, row.ratio) == (None, None)
    assert "missing: no MuJoCo" in report.markdown([row])


def test_no_ratio_when_we_miss_the_condition(session, race_against):
    race = RACES["heavy_top"]
    impossible = replace(race, condition=replace(race.condition, limit=-1))
    assert race_against(session, impossible, MuJoCo=(1, 0)).ratio is None


@pytest.mark.parametrize(
    ("name", "count"),
    [("pile", 8000), ("crates", 2000), ("wall", 210), ("heavy_top", 10), ("jacks", 362)],
)
def test_scenes_start_apart_and_have_settings_for_every_peer(session, name, count):
    world = ours.starting_world(session, RACES[name].scene)
    assert len(world.poses) == count
    assert races.deepest_overlap(world, world.poses) < 1e-12
    assert races.recorded_trials()[name].keys() == set(RACES[name].peers)
