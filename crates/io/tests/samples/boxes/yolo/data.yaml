path: .
train: images
names:
  0: dog
  1: cat
