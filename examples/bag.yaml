# 2,000 grains are poured into a bag of cloth, in one solve. At the end the summary's `pin_force`
# is the weight of them all.
version: 1
duration: 4
time_step: 0.01
frame_rate: 25

materials:
  canvas: {density: 400, young: 2e6, poisson: 0.3, damping: 0.005, friction: 0.4}
  grain: {density: 1200, friction: 0.4}

bodies:
  - name: bag
    type: cloth
    shape: {mesh: {file: meshes/bag.obj}}
    thickness: 0.001
    material: canvas
    pins: [{min: [-1, -1, -0.001], max: [1, 1, 1]}]
  - name: grain
    shape: {sphere: {radius: 0.01}}
    material: grain
    position: [0, 0, -0.02]
    velocity: [0, 0, -0.5]
    copies: {emitter: {size: [0.22, 0.22, 0.06], rate: 1000, count: 2000}}
