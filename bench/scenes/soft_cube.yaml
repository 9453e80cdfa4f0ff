# A soft cube dropped by half its height. The benchmark writes its mesh beside a copy of this file.
duration: 1
time_step: 0.01
solver: {method: quasi_newton}
materials:
  gel: {density: 1000, friction: 0.5, young: 1e5, poisson: 0.3}
bodies:
  - {name: ground, type: fixed, shape: {plane: {normal: [0, 0, 1]}}, material: gel}
  - name: cube
    type: soft
    shape: {mesh: {file: soft_cube.msh}}
    material: gel
    position: [0, 0, 0.2]
