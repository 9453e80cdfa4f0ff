<!-- A SCARA arm of two 0.25 m links, with a quill that slides down and a parallel gripper. -->
<mujoco model="scara">
  <compiler angle="radian"/>
  <default>
    <geom density="1200" friction="0.8"/>
    <default class="arm">
      <joint axis="0 0 1" range="-2.6 2.6" damping="0.2" armature="0.02"/>
      <position kp="2000" dampratio="1" forcerange="-40 40" inheritrange="1"/>
    </default>
    <default class="finger">
      <joint type="slide" range="0 0.03"/>
      <geom type="box" size="0.012 0.004 0.025"/>
    </default>
  </default>

  <worldbody>
    <body name="column">
      <geom type="cylinder" size="0.08 0.01" pos="0 0 0.01"/>
      <geom type="cylinder" size="0.045" fromto="0 0 0.02 0 0 0.28"/>
      <body name="upper_arm" pos="0 0 0.31" childclass="arm">
        <joint name="shoulder"/>
        <geom type="capsule" size="0.03" fromto="0 0 0 0.25 0 0"/>
        <body name="forearm" pos="0.25 0 -0.055">
          <joint name="elbow"/>
          <geom type="capsule" size="0.025" fromto="0 0 0 0.25 0 0"/>
          <body name="quill" pos="0.25 0 -0.06">
            <joint name="lift" type="slide" range="-0.15 0"/>
            <geom type="cylinder" size="0.01" fromto="0 0 0.01 0 0 0.25"/>
            <geom type="box" size="0.015 0.05 0.01"/>
            <body name="left_finger" pos="0 0.04 -0.035" childclass="finger">
              <joint name="left" axis="0 -1 0"/>
              <geom/>
            </body>
            <body name="right_finger" pos="0 -0.04 -0.035" childclass="finger">
              <joint name="right" axis="0 1 0"/>
              <geom/>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>

  <tendon>
    <fixed name="grip">
      <joint joint="left" coef="1"/>
      <joint joint="right" coef="1"/>
    </fixed>
  </tendon>
  <equality>
    <joint name="fingers" joint1="left" joint2="right"/>
  </equality>
  <actuator>
    <position class="arm" joint="shoulder"/>
    <position class="arm" joint="elbow"/>
    <position joint="lift" kp="20000" dampratio="1" forcerange="-100 100"/>
    <position tendon="grip" kp="2000" kv="40" forcerange="-15 15"/>
  </actuator>
  <keyframe>
    <key name="ready" qpos="-0.785398 1.570796 0 0 0" ctrl="-0.785398 1.570796 0 0"/>
  </keyframe>
</mujoco>
