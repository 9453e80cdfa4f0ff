"""What the pads of a gripper feel: their forces, contact area, pressure and slip."""

from stiction.grip.drawing import draw
from stiction.grip.pads import Pad, pad
from stiction.grip.pressure import PressureMap

__all__ = ["Pad", "PressureMap", "draw", "pad"]
