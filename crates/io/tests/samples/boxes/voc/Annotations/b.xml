<annotation>
  <filename>b.png</filename>
  <size><width>80</width><height>40</height><depth>3</depth></size>
  <object>
    <name>dog</name><difficult>0</difficult>
    <bndbox><xmin>0</xmin><ymin>0</ymin><xmax>40</xmax><ymax>20</ymax></bndbox>
  </object>
</annotation>
