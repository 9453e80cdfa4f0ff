# A cotton skirt on a dancer, in a breeze. Run make_assets.py first: docs/tutorials/cloth.md.
version: 1
duration: 2.6
pre_roll: 0.6
time_step: 0.01
frame_rate: 25
wind: [1.5, 0, 0]

materials:
  cotton: {fabric: cotton, young: 2e4, friction: 0.3}
  skin: {friction: 0.3}

bodies:
  - {name: floor, type: fixed, shape: {plane: {}}}
  - name: dancer
    type: kinematic
    material: skin
    shape:
      mesh: {file: dancer.obj, scale: 0.01, up: y, animation: {file: dancer.pc2, frame_rate: 25}}
  - name: skirt
    type: cloth
    material: cotton
    shape: {mesh: {file: skirt.obj, scale: 0.01, up: y}}
    pins: [{group: waistband, body: dancer}]
