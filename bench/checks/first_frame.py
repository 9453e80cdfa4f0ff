"""The viewer shows the first frame of a large recording after fetching under 2% of the file.

usage: build/venv/bin/python bench/checks/first_frame.py [--grains N] [--frames N]

It needs `scripts/setup test`, and at full size about 2 GB in the temporary folder.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser, Page, sync_playwright

MOST_SHARE = 0.02
FETCHED = """() => ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type))
  .reduce((sum, entry) => sum + entry.transferSize, 0)"""


class Server(NamedTuple):
    address: str
    pid: int


class Sizes(NamedTuple):
    file: int
    fetched: int  # By the browser, the page itself too.
    read: int  # By the server, from any file.


@contextmanager
def chromium() -> Iterator[Browser]:
    """The system's own, drawing in software."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
        )


@contextmanager
def viewing(program: Path, recording: Path) -> Iterator[Server]:
    command = [str(program), "view", str(recording), "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            assert process.stdout is not None
            yield Server(process.stdout.readline().decode().strip(), process.pid)
        finally:
            process.terminate()


def record_falling_grains(program: Path, folder: Path, grains: int, frames: int) -> Path:
    grain = {
        "name": "grain",
        "shape": {"sphere": {"radius": 0.01}},
        "copies": {"lattice": [50, 50, grains // 2500], "pitch": 0.05, "jitter": 0.005},
    }
    step = 0.001
    scene = {"duration": (frames - 1) * step, "time_step": step, "frame_rate": 1 / step}
    file, recording = folder / "grains.json", folder / "grains.stiction"
    file.write_text(json.dumps({**scene, "bodies": [grain]}))
    subprocess.run([program, "run", file, "-o", recording], check=True, capture_output=True)
    return recording


def measure(page: Page, program: Path, recording: Path) -> Sizes:
    """Counts until the first frame and the plots are drawn."""
    with viewing(program, recording) as server:
        page.goto(server.address)
        page.locator('#scene[data-frame="0"]').wait_for(timeout=120_000)
        page.locator("#state", has_text="finished").wait_for(timeout=120_000)
        read = int(Path(f"/proc/{server.pid}/io").read_text().split()[1])
        sizes = Sizes(recording.stat().st_size, page.evaluate(FETCHED), read)
        page.goto("about:blank")
    return sizes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path("build/release/stiction"))
    parser.add_argument("--grains", type=int, default=100_000, help="a multiple of 2,500")
    parser.add_argument("--frames", type=int, default=200)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        file = record_falling_grains(options.program, Path(folder), options.grains, options.frames)
        with chromium() as browser:
            sizes = measure(browser.new_page(), options.program, file)
    print(f"The recording has {sizes.file / 1e6:,.0f} MB.")
    for who, size in (("The browser fetched", sizes.fetched), ("The server read", sizes.read)):
        print(f"{who} {size / 1e6:.1f} MB, or {size / sizes.file:.2%}.")
    return 0 if max(sizes.fetched, sizes.read) < MOST_SHARE * sizes.file else 1


if __name__ == "__main__":
    sys.exit(main())
