"""Zheng, Luo and Li: Robust and Efficient Penetration-Free Elastodynamics without Barriers."""

from bench.papers.augmented_lagrangian import stress
from bench.papers.augmented_lagrangian.ablations import decay, filtering, multipliers, termination
from bench.papers.augmented_lagrangian.condition_numbers import conditioning
from bench.papers.augmented_lagrangian.elastic_bar import bar
from bench.papers.augmented_lagrangian.extremes import contact_radius, impact, near_rigid
from bench.papers.augmented_lagrangian.friction import arch, momentum, slope

EXPERIMENTS = [
    *(bar, momentum, slope, arch, contact_radius, near_rigid, impact),
    *stress.EXPERIMENTS,
    *(multipliers, filtering, decay, termination, conditioning),
]
