==> robot.xml <==
<robot name="r">
  <link name="a"><inertial><origin xyz="0 0 1" rpy="0 1 0"/><mass value="1"/>
    <inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><geometry><box size="1 2 3"/></geometry></collision>
    <contact><lateral_friction value="1"/></contact></link>
  <link name="b"><collision><geometry><mesh filename="package://p/a.obj" scale="1 2 3"/></geometry></collision></link>
  <link name="c"><visual><geometry><cylinder radius="1" length="2"/></geometry></visual></link>
  <link name="d"><collision><geometry><sphere radius="1"/></geometry></collision></link>
  <link name="e"/>
  <joint name="j" type="revolute"><parent link="a"/><child link="b"/><axis xyz="0 1 0"/>
    <limit lower="-1" upper="1" effort="9"/><dynamics damping="1" friction="2"/></joint>
  <joint name="k" type="prismatic"><parent link="b"/><child link="c"/><origin xyz="1 0 0"/>
    <limit lower="-9" upper="9"/><mimic joint="j" multiplier="2" offset="0.1"/></joint>
  <joint name="l" type="planar"><parent link="a"/><child link="d"/></joint>
  <joint name="m" type="fixed"><parent link="d"/><child link="e"/></joint>
</robot>
==> options <==
inertia: repair, packages: {p: .}, joints: {j: {position: 0.5, motor: {velocity: 1}}}
==> ./a.obj <==
v 0 0 0
v 1 0 0
v 0 1 0
v 0 0 1
f 1 3 2
f 1 2 4
f 1 4 3
f 2 3 4
