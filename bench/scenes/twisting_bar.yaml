# One end of a bar is turned by a full circle. The benchmark writes its mesh beside a copy of this file.
duration: 2
time_step: 0.03333333333333333
solver: {method: quasi_newton, iterations: 10}
materials:
  gel: {density: 1000, model: neo_hookean, young: 1e5, poisson: 0.3}
bodies:
  - name: bar
    type: soft
    shape: {mesh: {file: twisting_bar.msh}}
    material: gel
    pins:
      - {min: [-1, -1, -1], max: [-0.499, 1, 1]}
      - {min: [0.499, -1, -1], max: [1, 1, 1], angular_velocity: [3.141592653589793, 0, 0]}
