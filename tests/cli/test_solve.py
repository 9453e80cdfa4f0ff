"""`stiction solve` and `extract`, on problems that the tests write with h5py."""

import csv
import json
import os
import random
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
from scipy import sparse

from bench import local_form

PROGRAM = Path(os.environ.get("STICTION", "build/release/stiction")).resolve()
METHODS = ["auto", "cone", "prox"]


def stiction(*arguments):
    command = [PROGRAM, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, timeout=60)


pytestmark = pytest.mark.skipif(
    "cannot handle FCLIB" in stiction("solve", __file__).stderr, reason="built without libfclib"
)


def solve(file, *flags):
    done = stiction("solve", file, "--summary", "-", *flags)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def refusal(*arguments):
    done = stiction(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
    return done.stderr


def write(file, matrices, vectors, storage="triplets", dimension=3):
    with h5py.File(file, "w") as groups:
        root = groups.create_group("fclib_local" if "W" in matrices else "fclib_global")
        root["spacedim"] = np.int32([dimension])
        for name, values in vectors.items():
            root[f"vectors/{name}"] = np.asarray(values, float)
        for name, values in matrices.items():
            if storage == "triplets":
                matrix = sparse.coo_matrix(values)
                form, starts, indices = matrix.nnz, matrix.col, matrix.row
            else:
                matrix = (sparse.csr_matrix if storage == "rows" else sparse.csc_matrix)(values)
                form, starts, indices = (
                    -2 if storage == "rows" else -1,
                    matrix.indptr,
                    matrix.indices,
                )
            sizes = {"m": matrix.shape[0], "n": matrix.shape[1], "nz": form, "nzmax": matrix.nnz}
            for key, value in {**sizes, "p": starts, "i": indices}.items():
                root[f"{name}/{key}"] = np.int32(np.atleast_1d(value))
            root[f"{name}/x"] = matrix.data.astype(float)
    return file


def random_bodies(seed, bodies=30, contacts=25):
    """M, H and the vectors of rigid bodies that touch in pairs."""
    rng = np.random.default_rng(seed)
    roots = rng.normal(size=(bodies, 6, 6))
    mass = sparse.block_diag([root @ root.T + 3 * np.eye(6) for root in roots]).toarray()
    forces = np.zeros((bodies, 6, contacts, 3))
    for contact in range(contacts):
        forces[rng.choice(bodies, 2, replace=False), :, contact] = rng.normal(size=(2, 6, 3))
    vectors = {
        "f": rng.normal(size=6 * bodies),
        "w": np.zeros(3 * contacts),
        "mu": rng.uniform(0, 0.5, contacts),
    }
    return mass, forces.reshape(6 * bodies, -1), vectors


@pytest.fixture
def sliding(tmp_path):
    """A point of 2 kg that lands at 1 m/s while it slides at 5 m/s."""
    return write(tmp_path / "point.hdf5", {"W": np.eye(3) / 2}, {"q": [-1, 3, 4], "mu": [0.5]})


@pytest.mark.parametrize("method", METHODS)
def test_a_sliding_point_obeys_coulombs_law(sliding, method):
    summary = solve(sliding, "--method", method)
    assert summary["reactions"] == pytest.approx([2, -0.6, -0.8], abs=1e-7)
    assert (summary["method"], summary["form"], summary["converged"]) == (method, "local", True)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("storage", ["triplets", "rows", "columns"])
def test_every_form_of_one_problem_has_the_same_answer(tmp_path, method, storage):
    mass, forces, vectors = random_bodies(1)
    whole = write(tmp_path / "global.hdf5", {"M": mass, "H": forces}, vectors, storage)
    problem = local_form.read(whole)
    order = np.random.default_rng(2).permutation(len(mass))
    scattered = {"M": mass[order][:, order], "H": forces[order]}
    others = [
        ({"W": problem.delassus}, {"q": problem.free, "mu": problem.friction}),
        ({"M": np.triu(mass), "H": forces}, vectors),
        (scattered, {**vectors, "f": vectors["f"][order]}),
    ]
    expected = solve(whole, "--method", method)
    residual = problem.residual(np.array(expected["reactions"]))
    assert residual == pytest.approx(expected["residual"], abs=1e-13)
    assert residual < 1e-8
    for matrices, values in others:
        file = write(tmp_path / "other.hdf5", matrices, values, storage)
        found = solve(file, "--method", method)["reactions"]
        assert found == pytest.approx(expected["reactions"], abs=1e-5)


@pytest.mark.parametrize("storage", ["triplets", "rows", "columns"])
def test_an_unsymmetric_stiff_matrix_is_solved_as_stored(tmp_path, storage):
    rng = np.random.default_rng(3)
    basis, _ = np.linalg.qr(rng.normal(size=(60, 60)))
    skew = rng.normal(size=(60, 60)) * 1e-4
    delassus = basis * np.logspace(-5, 0, 60) @ basis.T + skew - skew.T
    values = {"q": -delassus @ np.tile([1, 0.6, 0], 20), "mu": np.full(20, 0.5)}
    file = write(tmp_path / "stiff.hdf5", {"W": delassus}, values, storage)
    summary = solve(file)
    assert summary["factorisations"] > 0
    assert local_form.read(file).residual(np.array(summary["reactions"])) < 1e-8


@pytest.mark.parametrize("method", METHODS)
def test_equalities_and_planar_contacts(tmp_path, method):
    # Two points of 1 kg are tied along x. One lands while both slide.
    forces, tie = np.eye(4)[:, :2], np.array([[0, 1, 0, -1.0]]).T
    force = np.array([-1, 3, 0, 5])
    forms = [
        ({"M": np.eye(4), "H": forces, "G": tie}, {"f": force, "w": [0, 0], "b": [0]}),
        ({"W": np.eye(2), "V": forces.T @ tie, "R": tie.T @ tie}, {"q": [-1, 3], "s": [-2]}),
    ]
    for matrices, vectors in forms:
        file = write(tmp_path / "tied.hdf5", matrices, {**vectors, "mu": [0.5]}, dimension=2)
        summary = solve(file, "--method", method)
        assert summary["reactions"] == pytest.approx([1, -0.5], abs=1e-6)
        assert summary["multipliers"] == pytest.approx([1.25], abs=1e-6)


def test_nothing_to_resist_takes_no_iteration(tmp_path):
    summary = solve(write(tmp_path / "apart.hdf5", {"W": np.eye(3)}, {"q": [1, 2, 3], "mu": [1]}))
    assert (summary["residual"], summary["iterations"], summary["reactions"]) == (0, 0, [0, 0, 0])


@pytest.mark.parametrize("method", METHODS)
def test_a_problem_with_no_solution_is_reported(tmp_path, method):
    wedged = np.kron([[1, -1], [-1, 1]], np.eye(3))
    file = write(tmp_path / "wedged.hdf5", {"W": wedged}, {"q": [-1, 0, 0] * 2, "mu": [0.5] * 2})
    summary = solve(file, "--method", method)
    assert not summary["converged"]
    assert 0.5 < summary["residual"] <= 1
    strict = stiction("solve", file, "--method", method, "--strict", "--max-iterations", 50)
    assert strict.returncode == 1
    assert "not solved" in strict.stderr


COLUMN = {
    "duration": 0.05,
    "bodies": [
        {"name": "ground", "type": "fixed", "shape": {"plane": {"normal": [0, 0, 1]}}},
        *(
            {
                "name": f"cube{i}",
                "shape": {"box": {"size": [0.2] * 3}},
                "position": [0, 0, 0.1 + 0.2 * i],
                "mass": mass,
            }
            for i, mass in enumerate([1, 1, 1000])
        ),
    ],
}


def extract(tmp_path, scene, *flags):
    (tmp_path / "scene.json").write_text(json.dumps(scene))
    return ["extract", tmp_path / "scene.json", tmp_path / "step.hdf5", *flags]


def test_an_extracted_column_carries_its_weight_and_has_a_history(tmp_path):
    for _ in range(2):  # The second time replaces the file.
        assert stiction(*extract(tmp_path, COLUMN, "--step", 3)).returncode == 0
    file, history = tmp_path / "step.hdf5", tmp_path / "history.csv"
    summary = solve(file, "--history", history)
    reactions = np.array(summary["reactions"])
    assert local_form.read(file).residual(reactions) < 1e-8
    assert reactions[::3].sum() == pytest.approx((1002 + 1001 + 1000) * 9.81 * 0.01, rel=1e-6)

    rows = list(csv.DictReader(history.read_text().splitlines()))
    assert [int(row["iteration"]) for row in rows] == list(range(1, summary["iterations"] + 1))
    assert sum(row["kind"] == "factorisation" for row in rows) == summary["factorisations"] > 0
    assert min(float(row["residual"]) for row in rows) < 1e-8
    assert solve(file)["reactions"] == summary["reactions"]
    assert solve(file, "--max-iterations", 7)["iterations"] == 7


def test_an_extracted_hinge_shares_the_load_with_its_limit(tmp_path):
    rod = {"name": "rod", "shape": {"box": {"size": [1, 0.1, 0.1]}}, "mass": 2}
    hinge = {"name": "hinge", "type": "hinge", "bodies": ["rod", "world"], "axis": [0, 1, 0]}
    for side in (-0.5, 0.5):
        joint = {**hinge, "anchor": [side, 0, 0], "limits": [-1e-9, 1e-9]}
        scene = {"duration": 0.05, "bodies": [rod], "joints": [joint]}
        assert stiction(*extract(tmp_path, scene)).returncode == 0
        summary = solve(tmp_path / "step.hdf5")
        assert summary["converged"]
        assert max(summary["reactions"]) > 0
        assert np.linalg.norm(summary["multipliers"]) == pytest.approx(2 * 9.81 * 0.01, rel=1e-5)


@pytest.mark.parametrize(
    ("change", "flags", "message"),
    [
        ({}, ["--step", 6], "from 1 to 5"),
        ({}, ["--step", 0], "from 1 to 5"),
        ({"bodies": COLUMN["bodies"][-1:]}, [], "no contacts"),
        (
            {
                "materials": {"felt": {"rolling_friction": 0.01}},
                "bodies": [{**body, "material": "felt"} for body in COLUMN["bodies"]],
            },
            [],
            "rolling",
        ),
    ],
)
def test_a_step_that_cannot_be_written_leaves_the_old_file(tmp_path, change, flags, message):
    (tmp_path / "step.hdf5").write_text("earlier")
    assert message in refusal(*extract(tmp_path, {**COLUMN, **change}, *flags))
    assert (tmp_path / "step.hdf5").read_text() == "earlier"
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("vectors/q", None, "vectors/q is missing"),
        ("vectors/q", [1.0] * 4000, "has 4000 entries, not 3"),
        ("vectors/q", [0, np.nan, 0], "q[1] is nan"),
        ("vectors/q", [-1e300, 0, 0], "Rescale"),
        ("vectors/q", "text", "does not hold numbers"),
        ("vectors/mu", [-0.1], "mu[0] is -0.1"),
        ("spacedim", [4], "at most 3"),
        ("spacedim", [2], "whole contacts"),
        ("W/n", [6], "not square"),
        ("W/m", [-3], "at least 1"),
        ("W/nz", [2**31 - 1], "at most 3"),
        ("W/nz", [-2], "W/p has 3 entries, not 4"),
        ("W/i", [0, 1, 3], "entry at (3, 2)"),
        ("W/x", [1, np.inf, 1], "W(1, 1) is inf"),
        ("W/x", [-1, 1, 1], "not positive at contact 0"),
        ("W/conditioning", [1.0], "damaged"),
    ],
)
def test_a_wrong_array_is_named(sliding, name, value, message):
    with h5py.File(sliding, "r+") as groups:
        groups["fclib_local"].pop(name, None)
        if value is not None:
            groups["fclib_local"][name] = value
    text = refusal("solve", sliding)
    assert message in text
    assert str(sliding) in text


def test_what_is_not_a_problem_is_refused(tmp_path, sliding):
    other = tmp_path / "other.hdf5"
    assert "No such file" in refusal("solve", other)
    assert "not a plain file" in refusal("solve", tmp_path)
    other.write_text("duration: 1")
    assert "not an HDF5 file" in refusal("solve", other)
    other.write_bytes(sliding.read_bytes()[:3000])
    assert "cut short" in refusal("solve", other)
    for group, message in [("data", "no FCLIB problem"), ("fclib_global_rolling", "rolling")]:
        with h5py.File(other, "w") as groups:
            groups.create_group(group)
        assert message in refusal("solve", other)
    indefinite = {"M": [[1, 2, 0], [2, 1, 0], [0, 0, 1]], "H": np.eye(3)}
    write(other, indefinite, {"f": [-1, 0, 0], "w": [0, 0, 0], "mu": [1]})
    assert "not positive definite" in refusal("solve", other)


def test_wrong_options_are_refused_and_the_problem_is_kept(sliding):
    before = sliding.read_bytes()
    assert "between 0 and 1" in refusal("solve", sliding, "--tolerance", 0)
    assert "at least 1" in refusal("solve", sliding, "--max-iterations", 0)
    assert "this is the problem" in refusal("solve", sliding, "--summary", sliding)
    assert "cannot write" in refusal("solve", sliding, "--history", sliding / "history.csv")
    assert sliding.read_bytes() == before


def test_damaged_bytes_are_solved_or_refused(sliding):
    sound, rng = sliding.read_bytes(), random.Random(4)
    used = [index for index, byte in enumerate(sound) if byte]
    refused = 0
    for _ in range(40):
        damaged = bytearray(sound)
        for index in rng.sample(used, 3):
            damaged[index] = rng.randrange(256)
        sliding.write_bytes(damaged)
        done = stiction("solve", sliding, "--max-iterations", 100)
        assert done.returncode in (0, 2), done.stderr
        assert done.stderr.count("\n") == 1, done.stderr
        refused += done.returncode == 2
    assert refused > 10
