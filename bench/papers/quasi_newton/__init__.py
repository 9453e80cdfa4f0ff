"""Liu, Bouaziz and Kavan, Towards Real-time Simulation of Hyperelastic Materials."""

from bench.papers.quasi_newton.convergence import (
    convergence,
    history,
    initial_hessians,
    iterative_solvers,
    stiffness_fit,
)
from bench.papers.quasi_newton.materials import anisotropy, jiggle, splines, wrinkles
from bench.papers.quasi_newton.robustness import line_search, recovery, torus
from bench.papers.quasi_newton.table import difficulty, table

EXPERIMENTS = [
    table,
    difficulty,
    convergence,
    history,
    initial_hessians,
    stiffness_fit,
    iterative_solvers,
    anisotropy,
    splines,
    jiggle,
    wrinkles,
    torus,
    recovery,
    line_search,
]
