# A square of cloth falls on a ball, and friction keeps it there while it folds.
version: 1
duration: 1.5
time_step: 0.02

materials:
  cotton: {density: 300, young: 3e5, poisson: 0.3, damping: 0.005, friction: 0.6}

bodies:
  - {name: ground, type: fixed, shape: {plane: {}}}
  - {name: ball, type: fixed, shape: {sphere: {radius: 0.2}}, position: [0, 0, 0.35]}
  - name: cloth
    type: cloth
    shape: {grid: {size: [0.8, 0.8], cells: [40, 40]}}
    thickness: 0.004
    material: cotton
    position: [0, 0, 0.6]
