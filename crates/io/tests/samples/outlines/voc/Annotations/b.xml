<annotation>
  <filename>b.png</filename>
  <size><width>80</width><height>40</height><depth>3</depth></size>
  <object>
    <name>dog</name><difficult>0</difficult>
    <polygon><x1>0</x1><y1>0</y1><x2>20</x2><y2>0</y2><x3>20</x3><y3>5</y3><x4>40</x4><y4>5</y4><x5>40</x5><y5>20</y5><x6>0</x6><y6>20</y6></polygon>
  </object>
</annotation>
