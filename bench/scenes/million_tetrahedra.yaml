# Ten steps of a rubber block of just over a million tetrahedra, which lands and slides.
version: 1
time_step: 0.01
duration: 0.1
solver: {method: augmented_lagrangian}
materials:
  rubber: {density: 1000, friction: 0.5, young: 1e5, poisson: 0.3}
bodies:
  - {name: floor, type: fixed, shape: {plane: {}}, material: rubber}
  - name: block
    type: soft
    shape: {box: {size: [1, 1, 1]}}
    resolution: 56
    material: rubber
    position: [0, 0, 0.51]
    velocity: [0.5, 0, -1]
