<annotation>
  <filename>empty.png</filename>
  <size><width>80</width><height>40</height><depth>3</depth></size>
</annotation>
