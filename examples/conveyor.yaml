# Parcels drop onto a belt, reach its speed of 0.8 m/s, and fall off its end into a sink that counts
# them.
version: 1
duration: 8
time_step: 0.005

materials:
  rubber: {friction: 0.8}
  cardboard: {density: 200, friction: 0.4}

bodies:
  - name: belt
    type: fixed
    shape: {box: {size: [3, 0.7, 0.06]}}
    material: rubber
    position: [0, 0, 0.77]
    surface_velocity: [0.8, 0, 0]
  - name: leg
    type: fixed
    shape: {cylinder: {radius: 0.025, length: 0.74}}
    position: [-1.3, -0.3, 0.37]
    copies: {lattice: [2, 2, 1], pitch: [2.6, 0.6, 0]}
  - name: parcel
    shape: {box: {size: [0.16, 0.12, 0.08]}}
    material: cardboard
    position: [-1.2, 0, 1.05]
    copies: {emitter: {size: [0.1, 0.3, 0.1], rate: 4, random_rotation: true, seed: 1}}

sinks:
  - {name: bin, min: [1.5, -1, -1], max: [3, 1, 0.1]}
