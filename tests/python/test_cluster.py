"""Sweeps on a real Dask scheduler and workers, each a process on the loopback address."""

import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import distributed
import pytest
from python_scenes import ENVIRONMENT, skid, write_cube

import stiction

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def cluster(tmp_path):
    """A client, and each worker's process by its name. They all run in an empty folder."""
    folder = tmp_path / "cluster"
    folder.mkdir()
    with ExitStack() as stack:

        def start(*words, **more):
            words = [sys.executable, "-m", "dask", *words, *LOOPBACK]
            process = subprocess.Popen(words, cwd=folder, env=ENVIRONMENT, text=True, **more)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        flags = ["--scheduler-file", "scheduler.json", "--nthreads", "1", "--no-nanny"]
        flags += ["--local-directory", "scratch"]
        workers = {name: start("worker", "--name", name, *flags) for name in ("one", "two")}
        client = distributed.Client(scheduler_file=folder / "scheduler.json", timeout=120)
        stack.enter_context(client).wait_for_workers(2, timeout=120)
        assert scheduler.poll() is None
        yield client, workers


def test_a_worker_is_killed_in_mid_sweep_and_the_table_is_the_serial_one(
    cluster, tmp_path, monkeypatch
):
    client, workers = cluster
    (tmp_path / "own").mkdir()
    monkeypatch.chdir(tmp_path / "own")
    meshes = [write_cube(Path(f"cube{edge}.obj"), edge) for edge in (0.1, 0.09)]
    given = skid(shape={"mesh": {"file": meshes[0]}}) | {"duration": 10}
    grid = {
        "bodies.box.shape.mesh.file": meshes,
        "materials.stuff.friction": [0.1 + 0.05 * step for step in range(12)],
    }
    serial = stiction.sweep(given, grid, workers=1)
    assert serial["bodies.box.center_of_mass[0]"].nunique() >= 12
    assert serial["bodies.box.mass"].round(6).unique().tolist() == [1, 0.729]

    lost = []

    def kill_a_busy_worker(done, _total):
        if done < 2 or lost:
            return
        for mesh in meshes:
            mesh.unlink()
        address, tasks = max(client.processing().items(), key=lambda item: len(item[1]))
        workers[client.scheduler_info()["workers"][address]["name"]].kill()
        lost.extend(tasks)

    address = client.scheduler.address
    table = stiction.sweep(given, grid, scheduler=address, on_progress=kill_a_busy_worker)
    assert lost and len(client.nthreads()) == 1
    assert table.equals(serial)

    # The one worker is free again only if a stopped sweep's endless run has been cancelled.
    def interrupt(_done, _total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        stiction.sweep(skid(), {"duration": [0.1, 1e9]}, scheduler=client, on_progress=interrupt)
    assert client.submit(abs, -1).result(timeout=60) == 1
