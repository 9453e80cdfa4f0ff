# Ten linked rings, held by contact alone, fall from the level and swing from a fixed one. Each is
# the same concave triangle mesh.
version: 1
duration: 3
time_step: 0.002

materials:
  steel: {density: 7800, friction: 0.2}

bodies:
  - name: hook
    type: fixed
    shape: &ring {mesh: {file: meshes/ring.obj}}
    material: steel
    position: [0, 0, 1]
    rotation: &upright {axis: [1, 0, 0], degrees: 90}
  - name: flat
    shape: *ring
    material: steel
    position: [0.075, 0, 1]
    copies: &five {lattice: [5, 1, 1], pitch: 0.15}
  - name: upright
    shape: *ring
    material: steel
    position: [0.15, 0, 1]
    rotation: *upright
    copies: *five
