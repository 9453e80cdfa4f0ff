<?xml version="1.0"?>
<!-- A turntable with no shape of its own, and a paddle that slides along its radius. -->
<robot name="arm">
  <link name="base"/>
  <link name="table">
    <inertial>
      <mass value="0.5"/>
      <inertia ixx="1e-3" iyy="1e-3" izz="1e-3" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <link name="paddle">
    <inertial>
      <mass value="0.4"/>
      <inertia ixx="2e-4" iyy="1e-3" izz="1e-3" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><geometry><box size="0.16 0.02 0.06"/></geometry></collision>
  </link>
  <joint name="turn" type="revolute">
    <parent link="base"/>
    <child link="table"/>
    <origin xyz="0 0 0.04"/>
    <axis xyz="0 0 1"/>
    <limit lower="-2" upper="2" effort="20"/>
  </joint>
  <joint name="reach" type="prismatic">
    <parent link="table"/>
    <child link="paddle"/>
    <origin xyz="0.15 0 0"/>
    <axis xyz="1 0 0"/>
    <limit lower="0" upper="0.02" effort="50"/>
  </joint>
</robot>
