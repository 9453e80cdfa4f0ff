"""Grains in a recording: their flow, their bed and their count. Heights are along z."""

from stiction.granular.beds import WallLoad, bulk_density, heap_angle, wall_pressure
from stiction.granular.flow import Census, Flow, Jam, census, jam, mass_flow

__all__ = [
    "Census",
    "Flow",
    "Jam",
    "WallLoad",
    "bulk_density",
    "census",
    "heap_angle",
    "jam",
    "mass_flow",
    "wall_pressure",
]
