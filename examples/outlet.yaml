# A bin drawn in millimetres is filled with graded pellets. Its gate opens after 0.1 s.
version: 1
duration: 0.5
time_step: 0.0025
record_contacts: true

materials:
  pellet: {density: 1200, friction: 0.5}
  steel: {friction: 0.18}

bodies:
  - name: bin
    type: fixed
    shape: {mesh: {file: meshes/bin.stl, scale: 0.001}}
    material: steel
  - name: gate
    type: fixed
    shape: {cylinder: {radius: 0.03, length: 0.002}}
    position: [0, 0, -0.001]
    material: steel
    until: 0.1
  - name: pellets
    shape: {sphere: {radius: 0.004}}
    sizes: {passing: [[0.0063, 0], [0.008, 60], [0.01, 100]]}
    material: pellet
    copies:
      fill:
        region: {mesh: {file: meshes/bin.stl, scale: 0.001, hollow: true}}
        mass: 0.6

sinks:
  - {name: belt, min: [-1, -1, -1], max: [1, 1, -0.06]}
