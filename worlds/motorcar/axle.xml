<?xml version="1.0" encoding="UTF-8"?>
<!-- A beam along Y, with a driven wheel at each end. -->
<ME>
  <GEOMETRIES>
    <BOX> <ID>beam</ID> <DIMS>0.12, 1.5, 0.12</DIMS> </BOX>
  </GEOMETRIES>
  <SOLID> <ID>beam</ID> <GEOMETRY_ID>beam</GEOMETRY_ID> <DENSITY>2000</DENSITY> <COLOR>dim gray</COLOR> </SOLID>
  <IMPORT> <ID>left</ID> <NAME>wheel.xml</NAME> <POS>0, 0.88, 0</POS> <EULER>90°, 0, 0</EULER> </IMPORT>
  <IMPORT> <ID>right</ID> <NAME>wheel.xml</NAME> <POS>0, -0.88, 0</POS> <EULER>90°, 0, 0</EULER> </IMPORT>
  <HINGE> <ID>left_hub</ID> <SOLID_IDS>left.wheel, beam</SOLID_IDS> <AXIS>0, 1, 0</AXIS>
    <LIMIT> <POWERED>1</POWERED> <DESVEL>6</DESVEL> <MAXFORCE>150</MAXFORCE> </LIMIT> </HINGE>
  <HINGE> <ID>right_hub</ID> <SOLID_IDS>right.wheel, beam</SOLID_IDS> <AXIS>0, 1, 0</AXIS>
    <LIMIT> <POWERED>1</POWERED> <DESVEL>6</DESVEL> <MAXFORCE>150</MAXFORCE> </LIMIT> </HINGE>
</ME>
