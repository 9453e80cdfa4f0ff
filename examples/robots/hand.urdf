<?xml version="1.0"?>
<!-- A parallel gripper on a vertical slide. Each finger's frame is at the middle of the face that
     takes a pad, with z pointing out of that face. One drive closes both fingers. -->
<robot name="hand">
  <link name="mount">
    <collision>
      <origin xyz="0 0 0.2"/>
      <geometry><cylinder radius="0.02" length="0.1"/></geometry>
    </collision>
  </link>
  <link name="palm">
    <inertial>
      <mass value="0.6"/>
      <inertia ixx="1.3e-4" iyy="6.5e-4" izz="6.9e-4" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><geometry><box size="0.11 0.04 0.03"/></geometry></collision>
    <collision>
      <origin xyz="0 0 0.045"/>
      <geometry><cylinder radius="0.012" length="0.06"/></geometry>
    </collision>
  </link>
  <link name="left">
    <inertial>
      <origin xyz="0 0.02 -0.005"/>
      <mass value="0.05"/>
      <inertia ixx="1.8e-5" iyy="3e-6" izz="2e-5" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0.0175 -0.005"/>
      <geometry><box size="0.024 0.065 0.01"/></geometry>
    </collision>
  </link>
  <link name="right">
    <inertial>
      <origin xyz="0 0.02 -0.005"/>
      <mass value="0.05"/>
      <inertia ixx="1.8e-5" iyy="3e-6" izz="2e-5" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <origin xyz="0 0.0175 -0.005"/>
      <geometry><box size="0.024 0.065 0.01"/></geometry>
    </collision>
  </link>

  <joint name="lift" type="prismatic">
    <parent link="mount"/>
    <child link="palm"/>
    <origin xyz="0 0 0.11"/>
    <axis xyz="0 0 1"/>
    <limit lower="-0.01" upper="0.025" effort="500"/>
  </joint>
  <joint name="grip" type="prismatic">
    <parent link="palm"/>
    <child link="left"/>
    <origin xyz="-0.04 0 -0.065" rpy="1.5707963267948966 0 1.5707963267948966"/>
    <axis xyz="0 0 1"/>
    <limit lower="0" upper="0.03" effort="400"/>
  </joint>
  <joint name="follow" type="prismatic">
    <parent link="palm"/>
    <child link="right"/>
    <origin xyz="0.04 0 -0.065" rpy="1.5707963267948966 0 -1.5707963267948966"/>
    <axis xyz="0 0 1"/>
    <limit lower="0" upper="0.03"/>
    <mimic joint="grip"/>
  </joint>
</robot>
