# A jelly ring lands on its edge, wobbles and falls over. The program fills the ring's surface with
# tetrahedra. Try `stiction export jelly.stiction jelly.gif --colour strain`.
version: 1
duration: 2
time_step: 0.005
solver: {method: quasi_newton, integrator: bdf2}

materials:
  jelly: {density: 1050, young: 6e4, poisson: 0.4, damping: 0.002, friction: 0.6}

bodies:
  - {name: ground, type: fixed, shape: {plane: {}}}
  - name: ring
    type: soft
    shape: {mesh: {file: meshes/ring.obj}}
    material: jelly
    position: [0, 0, 0.12]
    rotation: {axis: [1, 0, 0], degrees: 60}
