"""The `stiction` command. It hands all but its own subcommands to the compiled program."""

import argparse
import os
import shutil
import signal
import sys
import warnings
from pathlib import Path

from stiction.errors import SceneError, SimulationError
from stiction.masonry import command as thrust_command
from stiction.meshes import read_mesh, tetrahedralize
from stiction.resources import EXAMPLES, PROGRAM, example_files
from stiction.sweeps import command as sweep_command


def convert_mesh(options: argparse.Namespace) -> int:
    if not options.fill and (options.edge_length, options.tolerance) != (None, None):
        raise SceneError("--edge-length and --tolerance need --fill.")
    if Path(options.output).exists() and Path(options.output).samefile(options.input):
        raise SceneError(f"{options.output}: this is the input. Choose another name.")
    mesh = read_mesh(options.input)
    if options.fill:
        mesh = tetrahedralize(mesh, edge_length=options.edge_length, tolerance=options.tolerance)
    mesh.save(options.output)
    print(f"Wrote {options.output}: {mesh!r}", file=sys.stderr)
    return 0


def give_examples(options: argparse.Namespace) -> int:
    if options.folder is None:
        print(*example_files().values(), sep="\n")
        return 0
    folder = Path(options.folder)
    if folder.exists() and any(folder.iterdir()):
        raise SceneError(f"{folder}: this folder is not empty. Name a new one.")
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(EXAMPLES, folder, ignore=ignore, dirs_exist_ok=True)
    print(f"Copied the examples. Try: stiction run {folder / 'slope.yaml'}", file=sys.stderr)
    return 0


def own_commands() -> dict[str, argparse.ArgumentParser]:
    descriptions = {
        "sweep": "Runs variants of a scene and writes one table. Exits with 1 if a run failed.",
        "thrust": "Says whether blocks stand, and lists the forces in their joints as CSV.",
        "mesh": "Converts any mesh that meshio reads to one that scenes read.",
        "examples": "Lists the example scenes, or copies them.",
    }
    parsers = {
        name: argparse.ArgumentParser(
            f"stiction {name}", description=description, allow_abbrev=False
        )
        for name, description in descriptions.items()
    }
    sweep_command.add_arguments(parsers["sweep"])
    thrust_command.add_arguments(parsers["thrust"])
    add = parsers["mesh"].add_argument
    add("input", metavar="IN")
    add("output", metavar="OUT.mesh")
    add("--fill", action="store_true", help="fill the surface with tetrahedra, by fTetWild")
    add("--edge-length", metavar="L", type=float, help="by default 1/20 of the mesh's diagonal")
    add("--tolerance", metavar="L", type=float, help="of the boundary; by default 1/1000 of it")
    parsers["mesh"].set_defaults(action=convert_mesh)
    parsers["examples"].add_argument("folder", metavar="FOLDER", nargs="?", help="to copy them to")
    parsers["examples"].set_defaults(action=give_examples)
    return parsers


def main(arguments: list[str] | None = None) -> int:
    """Returns the exit status: 0 done, 1 failed, 2 bad input."""
    words = sys.argv[1:] if arguments is None else arguments
    parser = own_commands().get(words[0]) if words else None
    if parser is None:
        # Python ignores this signal, and the program would inherit that.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.execv(PROGRAM, ["stiction", *words])
    options = parser.parse_args(words[1:])
    warnings.formatwarning = lambda message, *_, **__: f"warning: {message}\n"
    try:
        return int(options.action(options))
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except (SceneError, SimulationError, OSError, ModuleNotFoundError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1 if isinstance(error, SimulationError) else 2
