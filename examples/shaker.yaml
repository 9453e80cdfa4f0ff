# The Brazil-nut effect: a large ball starts at the bottom of a shaken box of small ones, and rises.
version: 1
duration: 6
time_step: 0.004
frame_rate: 25

materials:
  glass: {density: 2500, friction: 0.5}

bodies:
  - name: box
    type: kinematic
    material: glass
    position: [0, 0, 0.03]
    motion: {oscillation: {amplitude: [0, 0, 0.02], frequency: 6}}  # 2.9 g at the peak
    shape:
      compound:
        - {shape: {box: {size: [0.22, 0.12, 0.01]}}, position: [0, 0, -0.005]}
        - {shape: {box: {size: [0.01, 0.12, 0.4]}}, position: [-0.105, 0, 0.2]}
        - {shape: {box: {size: [0.01, 0.12, 0.4]}}, position: [0.105, 0, 0.2]}
        - {shape: {box: {size: [0.2, 0.01, 0.4]}}, position: [0, -0.055, 0.2]}
        - {shape: {box: {size: [0.2, 0.01, 0.4]}}, position: [0, 0.055, 0.2]}
  - {name: nut, shape: {sphere: {radius: 0.03}}, material: glass, position: [0, 0, 0.06]}
  - name: bead
    shape: {sphere: {radius: 0.007}}
    material: glass
    position: [-0.088, -0.04, 0.1]
    copies: {lattice: [12, 6, 14], pitch: 0.016, jitter: 0.0009, seed: 1}
