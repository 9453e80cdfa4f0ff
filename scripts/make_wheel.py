"""Builds a wheel in dist/ that needs no system package, with the licences of all that it holds."""

import importlib.metadata
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from scripts.includes import ROOT

# Each Debian package that a wheel may hold part of, and its licence. auditwheel copies the shared
# libraries in, and one that is not listed here stops the build until its licence has been checked.
SHARED = {
    "libbrotli1": "MIT",
    "libcpp-httplib0.11": "MIT",
    "libfmt9": "MIT",
    "libgif7": "MIT",
    "libqhull-r8.0": "Qhull",
    "libsqlite3-0": "blessing",
    "libssl3": "Apache-2.0",
    "libstb0": "MIT",
    "libtbb12": "Apache-2.0",
    "libtinygltf2d": "MIT",
    "libtinyxml2-9": "Zlib",
    "libutf8proc2": "MIT AND Unicode",
    "libyaml-0-2": "MIT",
    "zlib1g": "Zlib",
}
COMPILED_IN = {
    "fonts-dejavu-core": "Bitstream-Vera",
    "libcli11-dev": "BSD-3-Clause",
    "libeigen3-dev": "MPL-2.0",
    "nlohmann-json3-dev": "MIT",
}
FULL_TEXTS = [Path("/usr/share/common-licenses", name) for name in ("Apache-2.0", "MPL-2.0")]


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def tool(*words: str | Path) -> None:
    # auditwheel looks for patchelf on the path.
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run([sys.executable, "-m", *words], env=os.environ | {"PATH": path}, check=True)


def package_of(library: Path) -> str:
    """auditwheel has put a hash into the library's name."""
    name = re.sub(r"-[0-9a-f]{8}(?=\.so)", "", library.name)
    return output_of("dpkg-query", "--search", f"*/lib/*/{name}").partition(":")[0]


def add_licences(tree: Path) -> None:
    shared = {package_of(library) for library in (tree / "stiction.libs").iterdir()}
    if unlisted := shared - set(SHARED):
        sys.exit(f"Check the licences of {sorted(unlisted)}, and list them in {__file__}.")
    folder = next(tree.glob("*.dist-info")) / "licenses" / "bundled"
    folder.mkdir(parents=True)
    lines = [
        "This wheel holds code or data of these Debian packages, unchanged. The source of each is",
        "at https://sources.debian.org, and its notices are in the file of its name. Those files",
        "also cover Debian's packaging and upstream's tests, which are not in the wheel. Eigen is",
        "compiled with EIGEN_MPL2_ONLY, which admits none of its code under other licences.",
        "",
    ]
    for package in sorted(shared | set(COMPILED_IN)):
        shutil.copy(f"/usr/share/doc/{package}/copyright", folder / package)
        source = output_of("dpkg-query", "-W", "-f", "${source:Package} ${source:Version}", package)
        lines.append(f"{package} (source: {source}): {(SHARED | COMPILED_IN)[package]}")
    for text in FULL_TEXTS:
        shutil.copy(text, folder)
    for file in importlib.metadata.files("nanobind") or []:
        if file.name == "LICENSE":
            (folder / "nanobind").write_text(file.read_text())
        elif file.name == "robin_map.h":  # Its notice is its first comment.
            (folder / "robin_map").write_text(file.read_text().partition("*/")[0] + "*/\n")
    lines += ["", "It also holds nanobind (BSD-3-Clause) and robin_map (MIT), from PyPI."]
    (folder / "README").write_text("\n".join([*lines, ""]))


def main() -> None:
    dist = ROOT / "dist"
    dist.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        plain, repaired, unpacked = (Path(name, step) for step in ("plain", "repaired", "unpacked"))
        tool("pip", "wheel", "--no-deps", "--wheel-dir", plain, ROOT)
        tool("auditwheel", "repair", "--wheel-dir", repaired, *plain.iterdir())
        tool("wheel", "unpack", "--dest", unpacked, *repaired.iterdir())
        tree = next(unpacked.iterdir())
        # Unpacking need not keep the program's mode.
        (tree / "stiction/bin/stiction").chmod(0o755)
        add_licences(tree)
        for old in dist.glob("stiction-*.whl"):
            old.unlink()
        tool("wheel", "pack", "--dest-dir", dist, tree)


if __name__ == "__main__":
    main()
