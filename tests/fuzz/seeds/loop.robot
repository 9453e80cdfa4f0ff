==> robot.xml <==
<mujoco><compiler angle="degree" eulerseq="zyx" meshdir="m"/><include file="part.xml"/>
<asset><mesh name="m" file="a.obj" scale="1 1 2"/></asset>
<worldbody><geom name="floor" type="plane"/>
  <body name="a"><joint name="j" axis="0 1 0" range="-90 90" ref="5" frictionloss="1"/>
    <geom name="g" type="capsule" size=".1" fromto="0 0 0 0 0 1"/>
    <body name="b" pos="0 0 1" gravcomp="1"><joint name="k" axis="0 1 0"/><joint type="slide"/>
      <geom class="c" axisangle="0 0 1 9"/></body></body>
  <frame pos="2 0 0" euler="0 0 9"><body name="c" xyaxes="1 0 0 0 1 0"><joint type="ball"/>
    <inertial mass="1" pos="0 0 0" fullinertia="1 1 1 0 0 0"/><geom type="mesh" mesh="m"/></body></frame>
  <body name="d" quat="1 0 0 1"><freejoint/><geom type="box" size="1 1 1" zaxis="1 0 0"/></body>
</worldbody>
<equality><connect body1="c" body2="b" anchor="0 0 1"/><weld body1="d"/>
  <joint joint1="j" joint2="k" polycoef="0 2"/></equality>
<contact><exclude body1="b" body2="c"/><pair geom1="g" geom2="floor"/></contact>
<tendon><fixed name="t"><joint joint="j" coef="3"/></fixed></tendon>
<actuator><motor tendon="t" gear="2" ctrlrange="-1 1"/><velocity joint="k" kv="5"/>
  <general joint="j" gainprm="2" biastype="affine" biasprm="4 -80 -8"/></actuator>
<keyframe><key name="k" ctrl="1 2 3"/></keyframe></mujoco>
==> options <==
keyframe: k
==> part.xml <==
<mujocoinclude><default><geom density="500"/>
  <default class="c"><geom type="box" size="1 2 3"/></default></default></mujocoinclude>
==> m/a.obj <==
v 0 0 0
v 1 0 0
v 0 1 0
v 0 0 1
f 1 3 2
f 1 2 4
f 1 4 3
f 2 3 4
