# Twenty steps of 1,000,000 spheres that touch their neighbours and the pen.
version: 1
time_step: 0.01
duration: 0.2
materials:
  glass: {density: 2500, friction: 0.5}
bodies:
  - {name: floor, type: fixed, shape: {plane: {normal: [0, 0, 1]}}, material: glass}
  - {name: west, type: fixed, shape: {plane: {normal: [1, 0, 0]}}, material: glass, position: [-3, 0, 0]}
  - {name: east, type: fixed, shape: {plane: {normal: [-1, 0, 0]}}, material: glass, position: [3, 0, 0]}
  - {name: south, type: fixed, shape: {plane: {normal: [0, 1, 0]}}, material: glass, position: [0, -3, 0]}
  - {name: north, type: fixed, shape: {plane: {normal: [0, -1, 0]}}, material: glass, position: [0, 3, 0]}
  - name: grain
    shape: {sphere: {radius: 0.03}}
    material: glass
    position: [-2.97, -2.97, 0.03]
    copies: {lattice: [100, 100, 100], pitch: [0.06, 0.06, 0.06]}
