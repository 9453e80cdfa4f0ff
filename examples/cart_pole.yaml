# A pole on a cart that a motor pushes along a rail. Left alone, the pole falls. docs/python.md
# balances it, from a loop and as a Gymnasium environment.
version: 1
duration: 5
time_step: 0.005

bodies:
  - {name: rail, type: fixed, shape: {box: {size: [4, 0.02, 0.02]}}, position: [0, 0.08, 0]}
  - {name: cart, shape: {box: {size: [0.3, 0.12, 0.1]}}, mass: 1}
  # It leans by 3 degrees: its centre is at 0.5 (sin 3, 0, cos 3) from the pivot.
  - name: pole
    shape: {capsule: {radius: 0.015, length: 1}}
    mass: 0.1
    position: [0.026167978, -0.08, 0.499314767]
    rotation: {axis: [0, 1, 0], degrees: 3}

joints:
  - name: slide
    type: slider
    bodies: [cart, rail]
    axis: [1, 0, 0]
    limits: [-1.85, 1.85]
    motor: {force: 0, max_force: 10}
  - name: pivot
    type: hinge
    bodies: [pole, cart]
    anchor: [0, -0.08, 0]
    axis: [0, 1, 0]
    position: 0.052359878
