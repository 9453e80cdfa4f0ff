"""Anitescu and Tasora, "An iterative approach for cone complementarity problems for nonsmooth
dynamics". See docs/papers/cone.md."""

from bench.papers.cone import lift, precision, scaling, segregation, silo, sweeps

EXPERIMENTS = [
    segregation.segregation,
    sweeps.relaxation,
    sweeps.orders,
    precision.penetration,
    precision.shaking,
    precision.effort,
    scaling.scaling,
    silo.silo,
    lift.lift,
]
