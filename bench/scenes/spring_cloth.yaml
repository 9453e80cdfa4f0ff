# Mass-spring cloth of 81 x 81 vertices swings down from two corners.
duration: 2
time_step: 0.03333333333333333
solver: {method: quasi_newton, iterations: 10}
materials:
  cotton: {density: 300, model: mass_spring, young: 1e6}
bodies:
  - name: cloth
    type: cloth
    shape: {grid: {size: [1, 1], cells: [80, 80]}}
    thickness: 0.001
    material: cotton
    pins:
      - {min: [-1, 0.499, -1], max: [-0.499, 1, 1]}
      - {min: [0.499, 0.499, -1], max: [1, 1, 1]}
