# A SCARA arm, read from an MJCF file, picks up a block and stacks it on another, a quarter turn on.
version: 1
duration: 4
time_step: 0.002

materials:
  wood: {density: 700, friction: 0.6}

bodies:
  - {name: table, type: fixed, shape: {plane: {}}, material: wood}
  - name: block
    shape: &block {box: {size: [0.04, 0.04, 0.04]}}
    material: wood
    position: [0.353553, 0, 0.02]
    rotation: &turned {axis: [0, 0, 1], degrees: 45}
  - {name: plinth, shape: *block, material: wood, position: [0, 0.353553, 0.02], rotation: *turned}
  - name: scara
    robot:
      file: robots/scara.xml
      keyframe: ready
      joints:
        shoulder: {motor: {keyframes: [[1.5, -0.785398], [2.5, 0.785398]]}}
        lift:
          motor:
            keyframes:
              [[0, 0], [0.5, -0.125], [1, -0.125], [1.5, 0], [2.6, 0], [3.1, -0.085], [3.5, -0.085], [3.9, 0]]
        grip: {motor: {keyframes: [[0.6, 0], [0.9, 0.05], [3.2, 0.05], [3.4, 0]]}}
