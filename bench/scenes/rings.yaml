# The 120 elastic rings of Verschoor and Jalba's Table 1, with their material, step, tolerances and
# safety distance. The benchmark writes the ring's mesh beside a copy of this file.
duration: 0.8
time_step: 0.001
solver: {method: conjugate_residual, stop: paper, offset: 5e-6}
materials:
  rubber: {density: 1000, friction: 0.5, model: corotated, young: 5e5, poisson: 0.2}
bodies:
  - {name: floor, type: fixed, shape: {plane: {normal: [0, 0, 1]}}, material: rubber}
  - {name: west, type: fixed, shape: {plane: {normal: [1, 0, 0]}}, material: rubber}
  - {name: south, type: fixed, shape: {plane: {normal: [0, 1, 0]}}, material: rubber}
  - name: east
    type: fixed
    shape: {plane: {normal: [-1, 0, 0]}}
    material: rubber
    position: [1.02, 0, 0]
  - name: north
    type: fixed
    shape: {plane: {normal: [0, -1, 0]}}
    material: rubber
    position: [0, 1.275, 0]
  - name: ring
    type: soft
    shape: {mesh: {file: rings.msh}}
    material: rubber
    position: [0.1275, 0.1275, 0.1275]
    copies: {lattice: [4, 5, 6], pitch: 0.255, random_rotation: true, seed: 1}
