# A dry wall of 114 bricks stands still until a wrecking ball swings into it.
version: 1
duration: 4
time_step: 0.005

materials:
  clay: {density: 1900, friction: 0.6}
  iron: {density: 7200, friction: 0.4}

bodies:
  - {name: ground, type: fixed, shape: {plane: {}}, material: clay}
  - name: odd_course
    shape: &brick {box: {size: [0.24, 0.12, 0.08]}}
    material: clay
    position: [-1.125, 0, 0.04]
    copies: {lattice: [10, 1, 6], pitch: [0.25, 0, 0.16]}
  - name: even_course
    shape: *brick
    material: clay
    position: [-1, 0, 0.12]
    copies: {lattice: [9, 1, 6], pitch: [0.25, 0, 0.16]}
  - {name: ball, shape: {sphere: {radius: 0.2}}, material: iron, position: [0, 1.8, 1.2]}

joints:
  - {name: cable, type: distance, bodies: [ball, world], anchor: [0, 0, 3.6]}
