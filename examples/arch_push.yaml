# An arch of 18 stones, drawn as the objects of one OBJ file, under a sideways load that grows for a
# second and then stays. `scale` is that load over the weight. Limit analysis says that the arch
# falls from 0.290 on. docs/tutorials/arch.md goes through it.
version: 1
duration: 5
time_step: 0.005
record_contacts: true

extra_gravity:
  keyframes:
    - {time: 0, value: [0, 0, 0]}
    - {time: 1, value: [9.81, 0, 0]}
  scale: 0.25

materials:
  stone: {density: 2400, friction: 0.8}

bodies:
  - {name: ground, type: fixed, shape: {plane: {}}, position: [0, 0, -0.1], material: stone}
  - name: arch
    shape: {mesh: {file: meshes/arch.obj}}
    material: stone
    split:
      base_*: {type: fixed}
