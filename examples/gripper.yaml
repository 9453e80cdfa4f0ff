# A hand from a URDF file closes two rubber pads on a cup, with 130 N on each, and lifts it.
# docs/tutorials/gripper.md reads the pads' pressure and finds the load at which the cup slips.
version: 1
duration: 0.3
time_step: 0.01
record_contacts: true

materials:
  rubber: {density: 1100, young: 3e6, poisson: 0.49, friction: 0.3}
  china: {density: 2400, friction: 0.3}

bodies:
  - {name: table, type: fixed, shape: {plane: {}}}
  - {name: cup, shape: {mesh: {file: meshes/cup.obj}}, material: china}
  - name: hand
    robot:
      file: robots/hand.urdf
      joints:
        grip: {position: 0.004, motor: {velocity: 0.02, max_force: 260}}  # For two fingers.
        lift: {motor: {keyframes: [[0.1, 0], [0.15, 0.02]]}}
  - &pad
    name: left_pad
    type: soft
    shape: {box: {size: [0.02, 0.02, 0.005]}}
    resolution: 11
    material: rubber
    relative_to: hand/left
    position: [0, 0, 0.0025]
    pins: [{body: hand/left, within: 0}]
  - <<: *pad
    name: right_pad
    relative_to: hand/right
    pins: [{body: hand/right, within: 0}]
