# A robot drags a rag and pushes a soft block, which a shelf lets fall, while balls roll by.
version: 1
duration: 0.4
time_step: 0.01
frame_rate: 40
record_contacts: true
materials:
  rubber: {young: 1e5, poisson: 0.45}
  cotton: {density: 300, young: 1e5}
  wood: {density: 600, rolling_friction: 0.001}
bodies:
  - {name: floor, type: fixed, shape: {plane: {}}, material: wood}
  - {name: shelf, type: fixed, shape: {box: {size: [0.07, 0.07, 0.01]}}, position: [0.15, 0.09, 0.01], until: 0.08}
  - name: arm
    robot:
      file: arm.urdf
      joints:
        turn: {motor: {position: 0, stiffness: 40, damping: 1, keyframes: [[0, 0], [0.4, 0.8]]}}
        reach: {motor: {velocity: 0.1, max_force: 10}}
  - {name: block, type: soft, shape: {mesh: {file: block.mesh}}, material: rubber, position: [0.15, 0.09, 0.042]}
  - name: rag
    type: cloth
    shape: {grid: {size: [0.08, 0.09], cells: [3, 3]}}
    thickness: 0.001
    material: cotton
    position: [0.15, -0.06, 0.06]
    pins: [{min: [0, -0.016, 0], max: [1, 0, 1], body: arm/paddle}]
  - name: ball
    shape: {sphere: {radius: 0.015}}
    material: wood
    position: [0, -0.3, 0.02]
    velocity: [1, 0, 0]
    copies: {emitter: {size: [0, 0.05, 0], rate: 15, seed: 2}}
sinks:
  - {name: bin, min: [0.12, -1, -1], max: [1, -0.2, 1]}
