# A semicircular arch of nine stones with no mortar. Its thickness is 0.11 of its radius, and limit
# analysis says that it stands down to 0.1015. To see it slide apart, give it too little friction:
#   stiction run examples/arch.yaml --set materials.stone.friction=0.25
version: 1
duration: 3
time_step: 0.005

materials:
  stone: {density: 2400, friction: 0.7}

bodies:
  - {name: ground, type: fixed, shape: {plane: {}}, material: stone}
  - &stone
    name: stone0
    material: stone
    shape:
      hull:
        points:
          - [0.945, -0.2, 0]
          - [0.945, 0.2, 0]
          - [1.055, -0.2, 0]
          - [1.055, 0.2, 0]
          - [0.888009526643, -0.2, 0.323209035443]
          - [0.888009526643, 0.2, 0.323209035443]
          - [0.991375714929, -0.2, 0.360831251209]
          - [0.991375714929, 0.2, 0.360831251209]
  - {<<: *stone, name: stone1, rotation: {axis: [0, -1, 0], degrees: 20}}
  - {<<: *stone, name: stone2, rotation: {axis: [0, -1, 0], degrees: 40}}
  - {<<: *stone, name: stone3, rotation: {axis: [0, -1, 0], degrees: 60}}
  - {<<: *stone, name: stone4, rotation: {axis: [0, -1, 0], degrees: 80}}
  - {<<: *stone, name: stone5, rotation: {axis: [0, -1, 0], degrees: 100}}
  - {<<: *stone, name: stone6, rotation: {axis: [0, -1, 0], degrees: 120}}
  - {<<: *stone, name: stone7, rotation: {axis: [0, -1, 0], degrees: 140}}
  - {<<: *stone, name: stone8, rotation: {axis: [0, -1, 0], degrees: 160}}
