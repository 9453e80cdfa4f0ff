"""`stiction view` from outside, and the size of a page in one file."""

import http.client
import json
import os
import re
import signal
import sqlite3
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

BALL = {"name": "ball", "shape": {"sphere": {"radius": 0.1}}}
FALL = {"duration": 0.2, "bodies": [BALL]}


@contextmanager
def viewing(stiction, *flags, **environment):
    plain = {"PATH": os.environ["PATH"], **environment}
    with stiction.start("view", "scene.stiction", "--port", 0, *flags, env=plain) as process:
        try:
            address = process.stdout.readline()
            process.port = int(re.fullmatch(r"http://127\.0\.0\.1:(\d+)/\n", address)[1])
            yield process
        finally:
            process.terminate()


def ask(server, path, method="GET", **headers):
    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)) as connection:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read()


@pytest.fixture
def server(stiction):
    stiction.run(FALL)
    with viewing(stiction) as process:
        yield process


def test_with_no_browser_it_says_where_to_look_and_stops_on_ctrl_c(server):
    status, page = ask(server, "/")
    assert status == 200
    assert b"<canvas" in page
    server.send_signal(signal.SIGINT)
    assert server.wait(30) == 0
    assert f"ssh -L {server.port}:127.0.0.1:{server.port}" in server.stderr.read()


def test_it_listens_on_the_loopback_address_alone(server):
    rows = [
        line.split()
        for table in Path(f"/proc/{server.pid}/net").glob("tcp*")
        for line in table.read_text().splitlines()[1:]
    ]
    ours = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{server.port:04X}")]
    assert ours == [f"0100007F:{server.port:04X}"]


def test_it_answers_to_its_own_names_on_any_forwarded_port(server):
    for host in ("localhost", "localhost:9000", "127.0.0.1:1", "[::1]:9000"):
        assert ask(server, "/run", Host=host)[0] == 200, host
    for host in ("other.test", f"other.test:{server.port}", "localhost.other.test", ""):
        status, body = ask(server, "/run", Host=host)
        assert (status, b"ball" in body) == (403, False), host


def test_it_gives_out_the_recording_and_nothing_else(server):
    assert ask(server, "/frame/10")[0] == 200
    files = ("/scene.json", "/scene.stiction", "/../scene.json", "/frame/../scene.json")
    frames = ("/frame", "/frame/", "/frame/11", "/frame/-1", "/frame/1/1", "/frame/" + "9" * 30)
    for path in files + frames:
        assert ask(server, path)[0] == 404, path
    assert ask(server, "/run", "DELETE")[0] == 405
    assert ask(server, "/run", Range="bytes=0-999999")[0] == 416
    for path in ("/steps/4000000000", "/track/7/4000000000"):
        assert ask(server, path) == (200, b""), path


def test_a_damaged_frame_is_named_and_the_others_still_show(stiction, server):
    with closing(sqlite3.connect(stiction.folder / "scene.stiction")) as database, database:
        database.execute("UPDATE arrays SET crc = crc + 1 WHERE name = 'positions' AND key = 3")
    status, body = ask(server, "/frame/3")
    assert (status, b"damaged" in body) == (500, True)
    assert ask(server, "/frame/4")[0] == 200


def test_a_new_run_of_the_scene_is_a_new_edition(stiction, server):
    before = json.loads(ask(server, "/status/0")[1])
    stiction.run(FALL | {"duration": 0.4})
    after = json.loads(ask(server, "/status/0")[1])
    assert (len(before["times"]), len(after["times"])) == (11, 21)
    assert after["edition"] != before["edition"]


def test_the_browser_is_given_the_address(stiction):
    stiction.run(FALL)
    browser, opened = stiction.folder / "browser", stiction.folder / "opened"
    browser.write_text('#!/bin/sh\necho "$1" > draft && mv draft opened\n')
    browser.chmod(0o755)
    with viewing(stiction, BROWSER=str(browser)) as server:
        for _ in range(600):
            if opened.exists():
                break
            time.sleep(0.05)
    assert opened.read_text() == f"http://127.0.0.1:{server.port}/\n"


def test_bad_arguments_are_refused(stiction, server):
    assert "no such file" in stiction.refuses("view", "missing.stiction")
    assert "not a recording" in stiction.refuses("view", "scene.json")
    assert "--port" in stiction.refuses("view", "scene.stiction", "--port", 70000)
    assert "taken" in stiction("view", "scene.stiction", "--port", server.port, status=1).stderr


def test_a_page_is_thinned_to_its_size_and_says_so(stiction):
    copies = {"lattice": [8, 8, 8], "pitch": 0.5, "jitter": 0.1}
    stiction.run({"duration": 2, "bodies": [BALL | {"copies": copies}]})
    whole = stiction("export", "scene.stiction", "whole.html").stderr
    assert "101 frames" in whole
    assert "Thinned" not in whole
    least = stiction.export("one.html", "--frame", 0).stat().st_size
    limit = least + ((stiction.folder / "whole.html").stat().st_size - least) // 3
    said = stiction("export", "scene.stiction", "thin.html", "--max-megabytes", limit / 1e6).stderr
    assert (stiction.folder / "thin.html").stat().st_size <= limit
    assert 10 < int(re.search(r"Thinned from 101 frames to (\d+)", said)[1]) < 60

    refusal = stiction.refuses("export", "scene.stiction", "none.html", "--max-megabytes", 0.01)
    assert "none.html" not in stiction.files()
    stiction.export(
        "least.html", "--max-megabytes", re.search(r"--max-megabytes ([\d.]+)", refusal)[1]
    )
    assert "above 0" in stiction.refuses("export", "scene.stiction", "a.html", "--max-megabytes", 0)
    assert "no use" in stiction.refuses("export", "scene.stiction", "a.csv", "--max-megabytes", 5)
