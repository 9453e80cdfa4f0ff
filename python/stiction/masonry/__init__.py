"""Structures of rigid blocks with dry joints: their forces, their thrust line and their fall."""

from stiction.masonry.drawing import draw
from stiction.masonry.dry_joints import DryJoint, joints
from stiction.masonry.stability import Verdict, collapse, verdict

__all__ = ["DryJoint", "Verdict", "collapse", "draw", "joints", "verdict"]
