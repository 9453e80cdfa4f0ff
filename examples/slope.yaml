# Four bodies on a slope of 20 degrees, where tan 20 = 0.364. After one second:
#   sticks  friction 0.37  has not moved
#   slides  friction 0.30  g (sin 20 - 0.3 cos 20) = 0.590 m/s
#   drum    rolls          2/3 g sin 20 = 2.237 m/s
#   ball    rolls          5/7 g sin 20 = 2.397 m/s
version: 1
duration: 1
time_step: 0.005

materials:
  wood: {density: 600, friction: 0.37}
  waxed: {density: 600}
pairs:
  - {materials: [wood, waxed], friction: 0.3}

bodies:
  - name: ramp
    type: fixed
    # Its top face passes through the origin.
    shape: {compound: [{shape: {box: {size: [2, 1.6, 0.04]}}, position: [0.7, 0, -0.02]}]}
    material: wood
    rotation: &tilt {axis: [0, 1, 0], degrees: 20}
  # Each centre is 0.05 m from the face: 0.05 (sin 20, 0, cos 20).
  - name: sticks
    shape: {box: {size: [0.2, 0.2, 0.1]}}
    material: wood
    position: [0.017101007166, -0.6, 0.04698463104]
    rotation: *tilt
  - name: slides
    shape: {box: {size: [0.2, 0.2, 0.1]}}
    material: waxed
    position: [0.017101007166, -0.2, 0.04698463104]
    rotation: *tilt
  - name: drum
    shape: {cylinder: {radius: 0.05, length: 0.2}}
    material: wood
    position: [0.017101007166, 0.2, 0.04698463104]
    rotation: {axis: [1, 0, 0], degrees: 90}
  - name: ball
    shape: {sphere: {radius: 0.05}}
    material: wood
    position: [0.017101007166, 0.6, 0.04698463104]
