"""The stress scenes of Zheng, Luo and Li, against their Table 2."""

from bench.papers.augmented_lagrangian.stress.cloth import stacked_cloth, twisted_cloth
from bench.papers.augmented_lagrangian.stress.passages import funnel, hole, rollers
from bench.papers.augmented_lagrangian.stress.presses import chains, squishy_balls, trapped_balls
from bench.papers.augmented_lagrangian.stress.strands import noodles, rods
from bench.papers.augmented_lagrangian.stress.well import animal_well

EXPERIMENTS = [
    chains,
    rods,
    noodles,
    rollers,
    hole,
    funnel,
    twisted_cloth,
    stacked_cloth,
    squishy_balls,
    trapped_balls,
    animal_well,
]
