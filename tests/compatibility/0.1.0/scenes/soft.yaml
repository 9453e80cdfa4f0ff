# A block of rubber falls from a shelf on to a shaking table, and a flag hangs from a moving pin.
version: 1
duration: 0.6
time_step: 0.005
frame_rate: 60
record_contacts: true
solver: {method: quasi_newton, integrator: bdf2}
materials:
  rubber: {young: 5e4, poisson: 0.49, damping: 0.001}
  cotton: {density: 300, young: 1e5}
bodies:
  - name: table
    type: kinematic
    shape: {box: {size: [1, 1, 0.1]}}
    position: [0, 0, -0.05]
    motion: {oscillation: {amplitude: [0.01, 0, 0], frequency: 4}}
  - {name: shelf, type: fixed, shape: {box: {size: [0.2, 0.2, 0.02]}}, position: [0, 0, 0.04], until: 0.15}
  - name: block
    type: soft
    shape: {mesh: {file: block.mesh}}
    material: rubber
    position: [0, 0, 0.08]
    angular_velocity: [0, 0, 3]
  - name: flag
    type: cloth
    shape: {grid: {size: [0.15, 0.1], cells: [6, 4]}}
    thickness: 0.001
    material: cotton
    position: [0.3, 0, 0.1]
    pins: [{min: [0, -1, -1], max: [0.226, 1, 1], velocity: [0, 0.1, 0]}]
