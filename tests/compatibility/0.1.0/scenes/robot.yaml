# A robot sweeps crates along the floor. A shelf is taken from under a wedge, and balls bounce by.
version: 1
duration: 0.6
time_step: 0.005
frame_rate: 60
record_contacts: true
solver: {max_iterations: 200}  # Steps that do not converge must repeat too.
materials:
  wood: {density: 600, friction: 0.5, restitution: 0.3}
bodies:
  - {name: floor, type: fixed, shape: {plane: {}}, material: wood}
  - {name: shelf, type: fixed, shape: {box: {size: [0.2, 0.2, 0.02]}}, position: [-0.3, 0, 0.1], until: 0.15}
  - {name: wedge, shape: {mesh: {file: wedge.obj}}, position: [-0.33, -0.03, 0.112], material: wood}
  - name: arm
    robot:
      file: arm.urdf
      joints:
        turn: {motor: {position: 0, stiffness: 40, damping: 1, keyframes: [[0, 0], [0.6, 1.2]]}}
        reach: {motor: {velocity: 0.1, max_force: 10}}
  - name: crate
    shape: {box: {size: [0.05, 0.05, 0.04]}}
    material: wood
    position: [0.12, 0.05, 0.022]
    copies: {lattice: [2, 1, 3], pitch: [0.06, 0.06, 0.043], jitter: 0.001, seed: 1}
  - name: ball
    shape: {sphere: {radius: 0.015}}
    material: wood
    position: [0, -0.3, 0.05]
    velocity: [1, 0, 0]
    copies: {emitter: {size: [0, 0.05, 0], rate: 20, seed: 2}}
sinks:
  - {name: bin, min: [0.2, -1, -1], max: [1, -0.2, 1]}
