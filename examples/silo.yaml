# 36,000 pebbles drain from a silo 3.5 m wide, with the grain size, friction and time step of
# Anitescu and Tasora's example ("An iterative approach for cone complementarity problems for
# nonsmooth dynamics", figure 9). The funnel is a sheet with no thickness.
version: 1
duration: 5
time_step: 0.01
frame_rate: 25

materials:
  graphite: {density: 1800, friction: 0.6}

bodies:
  - {name: floor, type: fixed, shape: {plane: {}}, material: graphite}
  - {name: rim, type: fixed, shape: {mesh: {file: meshes/rim.obj}}, material: graphite}
  - name: funnel
    type: fixed
    shape: {mesh: {file: meshes/funnel.obj}}
    material: graphite
    position: [0, 0, 1.2]

  # Blocks of pebbles, each as wide as the funnel allows at its height.
  - &pebbles
    name: tier1
    shape: {sphere: {radius: 0.03}}
    material: graphite
    position: [-0.2835, -0.2835, 1.3]
    copies: {lattice: [10, 10, 5], pitch: 0.063, jitter: 0.0014, seed: 1}
  - <<: *pebbles
    name: tier2
    position: [-0.504, -0.504, 1.615]
    copies: {lattice: [17, 17, 5], pitch: 0.063, jitter: 0.0014, seed: 2}
  - <<: *pebbles
    name: tier3
    position: [-0.7245, -0.7245, 1.93]
    copies: {lattice: [24, 24, 5], pitch: 0.063, jitter: 0.0014, seed: 3}
  - <<: *pebbles
    name: tier4
    position: [-0.945, -0.945, 2.245]
    copies: {lattice: [31, 31, 5], pitch: 0.063, jitter: 0.0014, seed: 4}
  - <<: *pebbles
    name: tier5
    position: [-1.1655, -1.1655, 2.56]
    copies: {lattice: [38, 38, 18], pitch: 0.063, jitter: 0.0014, seed: 5}
  - <<: *pebbles
    name: tier6
    position: [-0.5355, -0.63, 3.694]
    copies: {lattice: [18, 21, 1], pitch: 0.063, jitter: 0.0014, seed: 6}
