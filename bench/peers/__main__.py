"""Configures the driver of each peer that is installed, so that clang-tidy can read it."""

from pathlib import Path

from bench.peers import PACKAGES, configure_driver
from bench.session import ROOT, note

for peer, package in PACKAGES.items():
    if not Path(__file__).with_name(f"{peer.lower()}.cpp").exists():
        continue
    if package.installed_version():
        configure_driver(ROOT / "build/bench", peer)
    else:
        note(f"{peer} is not installed, so clang-tidy leaves out its driver.")
