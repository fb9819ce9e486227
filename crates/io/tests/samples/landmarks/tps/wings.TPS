LM=3
12,0 34,0
-1,00000 -1,00000
28,0 26,0
IMAGE=C:\Users\me\photos\a.png
ID=0
SCALE=0,0125
lm=3
5 35
20 30
NA NA
OUTLINES=1
POINTS=1
7 7
image=b.png
LM=0
IMAGE=empty.png
