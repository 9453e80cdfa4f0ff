# The arch of arch_push.yaml, on ground that follows a record of acceleration. It rocks and survives.
# To see it fall:
#   stiction run examples/arch_quake.yaml --set bodies.ground.motion.acceleration.scale=1
version: 1
duration: 6
time_step: 0.002
record_contacts: true

materials:
  stone: {density: 2400, friction: 0.8}

bodies:
  - name: ground
    type: kinematic
    shape: {plane: {}}
    position: [0, 0, -0.1]
    material: stone
    motion:
      acceleration: {file: quake.csv, x: east, scale: 0.8}
  - {name: arch, shape: {mesh: {file: meshes/arch.obj}}, material: stone, split: true}
