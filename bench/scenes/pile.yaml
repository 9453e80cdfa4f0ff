# 8,000 spheres fall into a pen 1.36 m wide.
version: 1
time_step: 0.01
duration: 2
materials:
  glass: {density: 2500, friction: 0.5}
bodies:
  - {name: floor, type: fixed, shape: {plane: {normal: [0, 0, 1]}}, material: glass}
  - {name: west, type: fixed, shape: {plane: {normal: [1, 0, 0]}}, material: glass, position: [-0.68, 0, 0]}
  - {name: east, type: fixed, shape: {plane: {normal: [-1, 0, 0]}}, material: glass, position: [0.68, 0, 0]}
  - {name: south, type: fixed, shape: {plane: {normal: [0, 1, 0]}}, material: glass, position: [0, -0.68, 0]}
  - {name: north, type: fixed, shape: {plane: {normal: [0, -1, 0]}}, material: glass, position: [0, 0.68, 0]}
  - name: grain
    shape: {sphere: {radius: 0.03}}
    material: glass
    position: [-0.627, -0.627, 0.04]
    copies: {lattice: [20, 20, 20], pitch: [0.066, 0.066, 0.066], jitter: 0.002, seed: 1}
