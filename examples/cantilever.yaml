# A beam that is clamped at one end sags under its own weight. Beam theory puts its tip
# 3 rho g L^4 / (2 E h^2) = 29.4 mm down; these linear tetrahedra give 25 mm, and a higher
# `resolution` comes closer. Try `stiction export cantilever.stiction beam.png --colour stress`.
version: 1
duration: 2
time_step: 0.02

materials:
  plastic: {density: 1000, young: 5e7, poisson: 0.3, damping: 0.02}

bodies:
  - {name: wall, type: fixed, shape: {box: {size: [0.05, 0.3, 0.3]}}, position: [-0.025, 0, 0]}
  - name: beam
    type: soft
    shape: {box: {size: [1, 0.1, 0.1]}}
    resolution: 40
    material: plastic
    position: [0.5, 0, 0]
    pins: [{min: [-1, -1, -1], max: [0, 1, 1]}]
