# A column of ten cubes. The top one is 1,000 times heavier than the others.
version: 1
time_step: 0.01
duration: 5
materials:
  stone: {density: 1000, friction: 0.5}
bodies:
  - {name: floor, type: fixed, shape: {plane: {normal: [0, 0, 1]}}, material: stone}
  - name: cube
    shape: {box: {size: [0.2, 0.2, 0.2]}}
    material: stone
    position: [0, 0, 0.1]
    copies: {lattice: [1, 1, 9], pitch: [0.2, 0.2, 0.2]}
  - {name: top, shape: {box: {size: [0.2, 0.2, 0.2]}}, material: stone, position: [0, 0, 1.9], mass: 8000}
