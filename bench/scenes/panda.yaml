# A Panda reaches down, grips a box, lifts it and swings it aside. Its file is not in this
# repository: give it with --set bodies.arm.robot.file=FOLDER/robots/panda_urdf/panda.urdf
version: 1
time_step: 0.002
duration: 5
bodies:
  - {name: table, type: fixed, shape: {plane: {}}}
  - {name: box, shape: {box: {size: [0.04, 0.04, 0.06]}}, mass: 0.2, position: [0.5, 0, 0.03]}
  - name: arm
    robot:
      file: panda.urdf
      joints:
        panda_joint1: {motor: {keyframes: [[3, 0], [4.5, 1]]}}
        panda_joint2:
          position: -0.0564
          motor: {keyframes: [[0, -0.0564], [0.5, 0.1989], [1, 0.45], [2, 0.45], [3, -0.0564]]}
        panda_joint4:
          position: -2.3239
          motor: {keyframes: [[0, -2.3239], [0.5, -2.401], [1, -2.368], [2, -2.368], [3, -2.3239]]}
        panda_joint6:
          position: 2.2675
          motor: {keyframes: [[0, 2.2675], [0.5, 2.5998], [1, 2.818], [2, 2.818], [3, 2.2675]]}
        panda_joint7: {position: 0.7854}
        panda_finger_joint1: {position: 0.04, motor: {keyframes: [[1.2, 0.04], [1.7, 0.015]]}}
