# A triangular wall of 210 cubes, 20 at the base.
version: 1
time_step: 0.01
duration: 5
materials:
  stone: {density: 1000, friction: 0.5}
bodies:
  - {name: floor, type: fixed, shape: {plane: {normal: [0, 0, 1]}}, material: stone}
  - {name: row0, shape: {box: {size: [0.2, 0.2, 0.2]}}, material: stone, position: [-1.995, 0, 0.1], copies: {lattice: [20, 1, 1], pitch: [0.21, 0.21, 0.21]}}
  - {name: row1, shape: {box: {size: [0.2, 0.2, 0.2]}}, material: stone, position: [-1.89, 0, 0.3], copies: {lattice: [19, 1, 1], pitch: [0.21, 0.21, 0.21]}}
  - {name: row2, shape: {box: {size: [0.2, 0.2, 0.2]}}, material: stone, position: [-1.785, 0, 0.5], copies: {lattice: [18, 1, 1], pitch: [0.21, 0.21, 0.21]}}
  - {name: row3, shape: {box: {size: [0.2, 0.2, 0.2]}}, material: stone, position: [-1.68, 0, 0.7], copies: {lattice: [17, 1, 1], pitch: [0.21, 0.21, 0.21]}}
  - {name: row4, shape: {box: {size: [0.2, 0.2, 0.2]}}, material: stone, position: [-1.575, 0, 0.9], copies: {lattice: [16, 1, 1], pitch: [0.21, 0.21, 0.21]}}
  - {name: row5, shape: {box: {size: [0.2, 0.2, 0.2]}}, material: stone, position: [-1.47, 0, 1.1], copies: {lattice: [15, 1, 1], pitch: [0.21, 0.21, 0.21]}}
  - {name: row6, shape: {box: {size: [0.2, 0.2, 0.2]}}, material: stone, position: [-1.365, 0, 1.3], copies: {lattice: [14, 1, 1], pitch: [0.21, 0.21, 0.21]}}
  - {name: row7, shape: {box: {size: [0.2, 0.2, 0.2]}}, material: stone, position: [-1.26, 0, 1.5], copies: {lattice: [13, 1, 1], pitch: [0.21, 0.21, 0.21]}}
  - {name: row8, shape: {box: {size: [0.2, 0.2, 0.2]}}, material: stone, position: [-1.155, 0, 1.7], copies: {lattice: [12, 1, 1], pitch: [0.21, 0.21, 0.21]}}
  - {name: row9, shape: {box: {size: [0.2, 0.2, 0.2]}}, material: stone, position: [-1.05, 0, 1.9], copies: {lattice: [11, 1, 1], pitch: [0.21, 0.21, 0.21]}}
  - {name: row10, shape: {box: {size: [0.2, 0.2, 0.2]}}, material: stone, position: [-0.945, 0, 2.1], copies: {lattice: [10, 1, 1], pitch: [0.21, 0.21, 0.21]}}
  - {name: row11, shape: {box: {size: [0.2, 0.2, 0.2]}}, material: stone, position: [-0.84, 0, 2.3], copies: {lattice: [9, 1, 1], pitch: [0.21, 0.21, 0.21]}}
  - {name: row12, shape: {box: {size: [0.2, 0.2, 0.2]}}, material: stone, position: [-0.735, 0, 2.5], copies: {lattice: [8, 1, 1], pitch: [0.21, 0.21, 0.21]}}
  - {name: row13, shape: {box: {size: [0.2, 0.2, 0.2]}}, material: stone, position: [-0.63, 0, 2.7], copies: {lattice: [7, 1, 1], pitch: [0.21, 0.21, 0.21]}}
  - {name: row14, shape: {box: {size: [0.2, 0.2, 0.2]}}, material: stone, position: [-0.525, 0, 2.9], copies: {lattice: [6, 1, 1], pitch: [0.21, 0.21, 0.21]}}
  - {name: row15, shape: {box: {size: [0.2, 0.2, 0.2]}}, material: stone, position: [-0.42, 0, 3.1], copies: {lattice: [5, 1, 1], pitch: [0.21, 0.21, 0.21]}}
  - {name: row16, shape: {box: {size: [0.2, 0.2, 0.2]}}, material: stone, position: [-0.315, 0, 3.3], copies: {lattice: [4, 1, 1], pitch: [0.21, 0.21, 0.21]}}
  - {name: row17, shape: {box: {size: [0.2, 0.2, 0.2]}}, material: stone, position: [-0.21, 0, 3.5], copies: {lattice: [3, 1, 1], pitch: [0.21, 0.21, 0.21]}}
  - {name: row18, shape: {box: {size: [0.2, 0.2, 0.2]}}, material: stone, position: [-0.105, 0, 3.7], copies: {lattice: [2, 1, 1], pitch: [0.21, 0.21, 0.21]}}
  - {name: row19, shape: {box: {size: [0.2, 0.2, 0.2]}}, material: stone, position: [0.0, 0, 3.9], copies: {lattice: [1, 1, 1], pitch: [0.21, 0.21, 0.21]}}
