# A house of fifteen cards, held up by friction alone. To see it fall, give it too little:
#   stiction run examples/cards.yaml --set materials.card.friction=0.1
version: 1
duration: 2
time_step: 0.005
solver: {method: conjugate_residual}

materials:
  card: {density: 700, friction: 0.7}

bodies:
  - {name: ground, type: fixed, shape: {plane: {}}, material: card}
  - &left
    name: left0
    shape: {box: {size: [0.01, 0.2, 0.3]}}
    material: card
    position: [-0.30605, 0, 0.14276]
    rotation: {axis: [0, 1, 0], degrees: 20}
    copies: {lattice: [3, 1, 1], pitch: 0.25}
  - &right
    <<: *left
    name: right0
    position: [-0.19395, 0, 0.14276]
    rotation: {axis: [0, 1, 0], degrees: -20}
  - &floor
    name: floor1
    shape: {box: {size: [0.248, 0.2, 0.01]}}
    material: card
    position: [-0.125, 0, 0.29053]
    copies: {lattice: [2, 1, 1], pitch: 0.25}
  - <<: *left
    name: left1
    position: [-0.18105, 0, 0.43829]
    copies: {lattice: [2, 1, 1], pitch: 0.25}
  - <<: *right
    name: right1
    position: [-0.06895, 0, 0.43829]
    copies: {lattice: [2, 1, 1], pitch: 0.25}
  - <<: *floor
    name: floor2
    position: [0, 0, 0.58606]
    copies: {lattice: [1, 1, 1], pitch: 0.25}
  - <<: *left
    name: left2
    position: [-0.05605, 0, 0.73382]
    copies: {lattice: [1, 1, 1], pitch: 0.25}
  - <<: *right
    name: right2
    position: [0.05605, 0, 0.73382]
    copies: {lattice: [1, 1, 1], pitch: 0.25}
