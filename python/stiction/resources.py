"""The files that are installed beside the code."""

from pathlib import Path

from stiction.errors import unknown

PROGRAM = Path(__file__).parent / "bin" / "stiction"
EXAMPLES = Path(__file__).parent / "examples"


def example_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted(EXAMPLES.glob("*.yaml"))}


def example(name: str) -> Path:
    """The file of a scene that comes with the package, such as "slope"."""
    files = example_files()
    if (stem := name.removesuffix(".yaml")) not in files:
        raise unknown("example", name, files)
    return files[stem]
