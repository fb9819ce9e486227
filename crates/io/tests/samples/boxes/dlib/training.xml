<?xml version='1.0' encoding='ISO-8859-1'?>
<dataset>
<images>
  <image file='images/a.png'>
    <box top='5' left='10' width='20' height='10'><label>dog</label></box>
    <box top='10' left='40' width='30' height='25'><label>cat</label></box>
  </image>
  <image file='images/b.png'>
    <box top='0' left='0' width='40' height='20'><label>dog</label></box>
  </image>
  <image file='images/empty.png'/>
</images>
</dataset>
