# A ball bearing, after Verschoor and Jalba. Nine rubber balls lie between a fixed ring and a rigid
# sphere that a motor turns. They roll round the ring at a little over a third of the sphere's rate.
version: 1
duration: 2
time_step: 0.005
solver: {method: conjugate_residual}

materials:
  rubber: {density: 1000, young: 2e5, poisson: 0.3, friction: 0.5}
  steel: {density: 7800, friction: 0.5}

bodies:
  - name: race
    type: fixed
    shape: {mesh: {file: meshes/race.obj}}
    material: steel
    position: [0, 0, -0.035]
  - {name: hub, shape: {sphere: {radius: 0.125}}, material: steel, position: [0, 0, -0.07]}
  - &ball
    name: ball0
    type: soft
    shape: {sphere: {radius: 0.04}}
    resolution: 5
    material: rubber
    position: [0.15, 0, 0.002]
  - {<<: *ball, name: ball1, position: [0.1149, 0.0964, 0.002]}
  - {<<: *ball, name: ball2, position: [0.0260, 0.1477, 0.002]}
  - {<<: *ball, name: ball3, position: [-0.0750, 0.1299, 0.002]}
  - {<<: *ball, name: ball4, position: [-0.1410, 0.0513, 0.002]}
  - {<<: *ball, name: ball5, position: [-0.1410, -0.0513, 0.002]}
  - {<<: *ball, name: ball6, position: [-0.0750, -0.1299, 0.002]}
  - {<<: *ball, name: ball7, position: [0.0260, -0.1477, 0.002]}
  - {<<: *ball, name: ball8, position: [0.1149, -0.0964, 0.002]}

joints:
  - name: drive
    type: hinge
    bodies: [hub, world]
    anchor: [0, 0, -0.07]
    axis: [0, 0, 1]
    motor: {velocity: 4, max_force: 20}
