# A crank and rocker: a closed loop of four hinges, driven at one turn a second. Between their pins
# the crank is 0.1 m long, the coupler 0.39 m, the rocker 0.25 m and the base 0.36 m.
version: 1
duration: 3
time_step: 0.002

materials:
  steel: {density: 7800}

bodies:
  - name: base
    type: fixed
    shape: {box: {size: [0.42, 0.01, 0.05]}}
    material: steel
    position: [0.18, 0.012, 0]
  - name: crank
    shape: {box: {size: [0.02, 0.01, 0.12]}}
    material: steel
    position: [0, 0, 0.05]
  - name: coupler
    shape: {box: {size: [0.41, 0.01, 0.02]}}
    material: steel
    position: [0.18, -0.012, 0.175]
    rotation: {axis: [0, 1, 0], degrees: -22.619865}
  - name: rocker
    shape: {box: {size: [0.02, 0.01, 0.27]}}
    material: steel
    position: [0.36, 0, 0.125]

joints:
  - name: drive
    type: hinge
    bodies: [crank, base]
    anchor: [0, 0, 0]
    axis: &y [0, 1, 0]
    motor: {velocity: 6.283185307179586, max_force: 20}
  - {name: crank_pin, type: hinge, bodies: [coupler, crank], anchor: [0, 0, 0.1], axis: *y}
  - {name: rocker_pin, type: hinge, bodies: [coupler, rocker], anchor: [0.36, 0, 0.25], axis: *y}
  - {name: pivot, type: hinge, bodies: [rocker, base], anchor: [0.36, 0, 0], axis: *y}
