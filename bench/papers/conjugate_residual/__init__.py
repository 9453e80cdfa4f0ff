"""Verschoor and Jalba, "Efficient and accurate collision response for elastically deformable
models" (2019)."""

from bench.papers.conjugate_residual.convergence import histories, stiffness, time_step
from bench.papers.conjugate_residual.examples import bearing, bunnies, rollers, stacking, wedge
from bench.papers.conjugate_residual.table import (
    pyramid,
    rings,
    safety_distance,
    stiff_pyramid,
    stiff_rings,
)

EXPERIMENTS = [
    rings,
    stiff_rings,
    pyramid,
    stiff_pyramid,
    safety_distance,
    histories,
    time_step,
    stiffness,
    wedge,
    bearing,
    rollers,
    bunnies,
    stacking,
]
