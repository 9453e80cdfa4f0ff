# Damp grains between periodic sides fall through a gate, while an emitter adds more.
version: 1
duration: 0.6
time_step: 0.004
frame_rate: 60
gravity: [1, 0, -9.81]
record_contacts: true
periodic: {x: [-0.06, 0.06]}
materials:
  damp: {density: 2500, friction: 0.4, rolling_friction: 0.0005, cohesion: 0.5}
  steel: {friction: 0.3}
bodies:
  - {name: gate, type: fixed, shape: {plane: {}}, material: damp, until: 0.3}
  - {name: front, type: fixed, shape: {plane: {normal: [0, 1, 0]}}, position: [0, -0.03, 0], material: steel}
  - {name: back, type: fixed, shape: {plane: {normal: [0, -1, 0]}}, position: [0, 0.03, 0], material: steel}
  - name: bed
    shape: {sphere: {radius: 0.008}}
    material: damp
    position: [-0.05, -0.018, 0.01]
    sizes: {classes: [[0.012, 40], [0.016, 60]]}
    copies: {lattice: [6, 3, 3], pitch: 0.018, jitter: 0.0009, seed: 1}
  - name: feed
    shape: {sphere: {radius: 0.007}}
    material: damp
    position: [0, 0, 0.09]
    velocity: [0.5, 0, -0.3]
    copies: {emitter: {size: [0.04, 0.03, 0], rate: 60, seed: 2}}
sinks:
  - {name: below, min: [-1, -1, -1], max: [1, 1, -0.08]}
