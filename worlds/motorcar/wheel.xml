<?xml version="1.0" encoding="UTF-8"?>
<!-- A wheel about Z. Its cap and spoke are only drawn, to show it turning. -->
<ME>
  <WORLD>
    <MATERIAL> <ID>rubber</ID> <DENSITY>300</DENSITY> </MATERIAL>
  </WORLD>
  <GEOMETRIES>
    <CYLINDER> <ID>tyre</ID> <RADIUS>0.35</RADIUS> <HEIGHT>0.22</HEIGHT> </CYLINDER>
  </GEOMETRIES>
  <GRAPHICPRIMS>
    <CYLINDER> <ID>cap</ID> <PARAMS>0.2, 0.24</PARAMS> </CYLINDER>
    <BOX> <ID>spoke</ID> <DIMS>0.36, 0.06, 0.27</DIMS> </BOX>
  </GRAPHICPRIMS>
  <SOLID> <ID>wheel</ID> <GEOMETRY_ID>tyre</GEOMETRY_ID> <MATERIAL>rubber</MATERIAL> <COLOR>gray20</COLOR> </SOLID>
  <GRAPHICS> <ID>cap</ID> <PRIMID>cap</PRIMID> <RELTO>wheel</RELTO> <COLOR>gainsboro</COLOR> </GRAPHICS>
  <GRAPHICS> <ID>spoke</ID> <PRIMID>spoke</PRIMID> <RELTO>wheel</RELTO> <COLOR>firebrick</COLOR> </GRAPHICS>
</ME>
