# An xArm 7 reaches down, grips a box, lifts it and swings it aside. Its file is not in this
# repository: give it with --set bodies.arm.robot.file=FOLDER/robots/xarm7_mjcf/xarm7.xml
version: 1
time_step: 0.002
duration: 5
materials:
  any: {friction: 0.5}
bodies:
  - {name: table, type: fixed, shape: {plane: {}}, position: [0, 0, 0.12], material: any}
  - {name: box, shape: {box: {size: [0.04, 0.04, 0.06]}}, mass: 0.2, position: [0.4, 0, 0.15], material: any}
  - name: arm
    material: any
    robot:
      file: xarm7.xml
      keyframe: home
      joints:
        joint1: {motor: {keyframes: [[3, 0], [4.5, 1]]}}
        joint2: {motor: {keyframes: [[0, -0.247], [0.5, -0.1115], [1, 0.1531], [2, 0.1531], [3, -0.259]]}}
        joint4: {motor: {keyframes: [[0, 0.909], [0.5, 0.715], [1, 0.6351], [2, 0.6351], [3, 0.9617]]}}
        joint6: {motor: {keyframes: [[0, 1.15644], [0.5, 0.8265], [1, 0.482], [2, 0.482], [3, 1.2207]]}}
        split: {motor: {keyframes: [[1.2, 0], [1.7, 0.6]]}}
