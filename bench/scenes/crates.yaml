# 2,000 randomly turned boxes fall into a pen 1.36 m wide.
version: 1
time_step: 0.01
duration: 2
materials:
  wood: {density: 1000, friction: 0.5}
bodies:
  - {name: floor, type: fixed, shape: {plane: {normal: [0, 0, 1]}}, material: wood}
  - {name: west, type: fixed, shape: {plane: {normal: [1, 0, 0]}}, material: wood, position: [-0.68, 0, 0]}
  - {name: east, type: fixed, shape: {plane: {normal: [-1, 0, 0]}}, material: wood, position: [0.68, 0, 0]}
  - {name: south, type: fixed, shape: {plane: {normal: [0, 1, 0]}}, material: wood, position: [0, -0.68, 0]}
  - {name: north, type: fixed, shape: {plane: {normal: [0, -1, 0]}}, material: wood, position: [0, 0.68, 0]}
  - name: crate
    shape: {box: {size: [0.1, 0.08, 0.06]}}
    material: wood
    position: [-0.58, -0.58, 0.075]
    copies: {lattice: [9, 9, 24], pitch: [0.145, 0.145, 0.145], random_rotation: true, seed: 1}
  - name: top
    shape: {box: {size: [0.1, 0.08, 0.06]}}
    material: wood
    position: [-0.435, -0.5075, 3.555]
    copies: {lattice: [7, 8, 1], pitch: [0.145, 0.145, 0.145], random_rotation: true, seed: 2}
