# 362 concave, six-armed meshes fall into a bowl.
version: 1
time_step: 0.01
duration: 3
materials:
  plastic: {density: 1000, friction: 0.5}
bodies:
  - {name: bowl, type: fixed, shape: {mesh: {file: bowl.obj}}, material: plastic}
  - name: jack
    shape: {mesh: {file: jack.obj}}
    material: plastic
    position: [-0.265, -0.265, 0.29]
    copies: {lattice: [6, 6, 10], pitch: [0.106, 0.106, 0.106], random_rotation: true, seed: 1}
  - name: top
    shape: {mesh: {file: jack.obj}}
    material: plastic
    position: [-0.053, 0, 1.35]
    copies: {lattice: [2, 1, 1], pitch: [0.106, 0.106, 0.106], random_rotation: true, seed: 2}
