# 20,000 spheres drain from a square hopper 1.64 m wide, through an outlet of ten diameters.
version: 1
time_step: 0.01
duration: 3
materials:
  glass: {density: 2500, friction: 0.5}
bodies:
  - {name: funnel, type: fixed, shape: {mesh: {file: funnel.obj}}, material: glass}
  - {name: west, type: fixed, shape: {plane: {normal: [1, 0, 0]}}, material: glass, position: [-0.82, 0, 0]}
  - {name: east, type: fixed, shape: {plane: {normal: [-1, 0, 0]}}, material: glass, position: [0.82, 0, 0]}
  - {name: south, type: fixed, shape: {plane: {normal: [0, 1, 0]}}, material: glass, position: [0, -0.82, 0]}
  - {name: north, type: fixed, shape: {plane: {normal: [0, -1, 0]}}, material: glass, position: [0, 0.82, 0]}
  - &grains
    name: tier1
    shape: {sphere: {radius: 0.03}}
    material: glass
    position: [-0.256, -0.256, 0.04]
    copies: {lattice: [9, 9, 4], pitch: 0.064, jitter: 0.0019, seed: 1}
  - <<: *grains
    name: tier2
    position: [-0.352, -0.352, 0.296]
    copies: {lattice: [12, 12, 4], pitch: 0.064, jitter: 0.0019, seed: 2}
  - <<: *grains
    name: tier3
    position: [-0.608, -0.608, 0.552]
    copies: {lattice: [20, 20, 4], pitch: 0.064, jitter: 0.0019, seed: 3}
  - <<: *grains
    name: tier4
    position: [-0.768, -0.768, 0.808]
    copies: {lattice: [25, 25, 28], pitch: 0.064, jitter: 0.0019, seed: 4}
sinks:
  - {name: below, min: [-9, -9, -9], max: [9, 9, -0.3]}
