# Four rods, twisted by fifteen turns at each end: Figure 6 of Zheng, Luo and Li, with the stop rule and
# settings of their Table 2. The benchmark writes the mesh beside a copy of this file.
duration: 30
time_step: 0.02
frame_rate: 5
gravity: [0, 0, 0]
solver: {method: augmented_lagrangian, stop: paper, min_iterations: 2, offset: 2e-4}
materials:
  rubber: {density: 1000, friction: 0, model: neo_hookean, young: 1e6, poisson: 0.3}
bodies:
  - name: rods
    type: soft
    shape: {mesh: {file: rods.msh}}
    material: rubber
    pins:
      - {min: [-1, -1, -1], max: [-0.49, 1, 1], angular_velocity: [-3.141592653589793, 0, 0]}
      - {min: [0.49, -1, -1], max: [1, 1, 1], angular_velocity: [3.141592653589793, 0, 0]}
