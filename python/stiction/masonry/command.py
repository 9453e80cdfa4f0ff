"""`stiction thrust`."""

import argparse
import csv
import sys

import numpy as np

from stiction.masonry.drawing import draw
from stiction.masonry.dry_joints import joints
from stiction.masonry.stability import verdict
from stiction.recording import Recording

COLUMNS = ["body_a", "body_b", "normal_force", "shear", "x", "y", "z", "margin", "hinge"]


def report(options: argparse.Namespace) -> int:
    recording = Recording(options.recording)
    judged = verdict(recording, blocks=options.blocks)
    frame = judged.frame if options.frame is None else options.frame
    found = joints(recording, frame)
    if options.picture is not None:
        draw(recording, options.picture, frame)
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(COLUMNS)
    for joint in found:
        # As in every export, a spreadsheet must not run a name as a formula.
        names = ["'" + name if name[0] in "=+-@" else name for name in joint.bodies]
        forces = [f"{force:.6g}" for force in (joint.normal_force, np.linalg.norm(joint.shear))]
        lengths = [round(float(x), 6) + 0.0 for x in (*joint.center_of_pressure, joint.margin)]
        table.writerow([*names, *forces, *lengths, int(joint.hinge)])
    time = recording.times[frame]
    print(f"The structure {judged}. The joints are those at {time:.4g} s.", file=sys.stderr)
    return 0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("recording", metavar="RECORDING")
    add("picture", metavar="OUT.svg", nargs="?", help="also draw the thrust line")
    add("--frame", metavar="N", type=int, help="by default the last, or where the fall begins")
    add("--blocks", metavar="PATTERN", default="*", help="the bodies that the verdict is about")
    parser.set_defaults(action=report)
