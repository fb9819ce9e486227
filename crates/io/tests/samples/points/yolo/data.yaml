train: images
names: [dog]
kpt_shape: [2, 3]
kpt_names:
  0: [nose, tail]
