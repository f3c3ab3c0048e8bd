<?xml version="1.0" encoding="UTF-8"?>
<!-- A sprung car drives over a hump and into some crates. It imports two axles, and each axle two wheels. -->
<ME>
  <GEOMETRIES>
    <PLANE> <ID>road</ID> </PLANE>
    <BOX> <ID>hull</ID> <DIMS>3.4, 1.45, 0.45</DIMS> </BOX>
    <BOX> <ID>cabin</ID> <DIMS>1.6, 1.3, 0.45</DIMS> </BOX>
    <BOX> <ID>roof</ID> <DIMS>1.7, 1.36, 0.06</DIMS> </BOX>
    <SPHERE> <ID>lamp</ID> <RADIUS>0.12</RADIUS> </SPHERE>
    <CYLINDER> <ID>hump</ID> <PARAMS>1.2, 3</PARAMS> </CYLINDER>
    <BOX> <ID>crate</ID> <DIMS>0.7, 0.7, 0.7</DIMS> </BOX>
    <BOX> <ID>wall</ID> <DIMS>0.3, 4, 1.2</DIMS> </BOX>
  </GEOMETRIES>

  <SOLID> <ID>road</ID> <GEOMETRY_ID>road</GEOMETRY_ID> <COLOR>dark sea green</COLOR> </SOLID>
  <SOLID> <ID>hump</ID> <POS>0, 0, -1.05</POS> <EULER>90°, 0, 0</EULER> <GEOMETRY_ID>hump</GEOMETRY_ID>
    <FROZEN>1</FROZEN> <COLOR>gold</COLOR> </SOLID>
  <SOLID> <ID>wall</ID> <POS>7.5, 0, 0.6</POS> <GEOMETRY_ID>wall</GEOMETRY_ID> <FROZEN>1</FROZEN> <COLOR>slate gray</COLOR> </SOLID>
  <SOLID> <ID>crate1</ID> <POS>4.5, -0.4, 0.35</POS> <GEOMETRY_ID>crate</GEOMETRY_ID> <DENSITY>15</DENSITY> <COLOR>peru</COLOR> </SOLID>
  <SOLID> <ID>crate2</ID> <POS>4.5, 0.4, 0.35</POS> <GEOMETRY_ID>crate</GEOMETRY_ID> <DENSITY>15</DENSITY> <COLOR>tan</COLOR> </SOLID>
  <SOLID> <ID>crate3</ID> <POS>4.5, 0, 1.05</POS> <GEOMETRY_ID>crate</GEOMETRY_ID> <DENSITY>15</DENSITY> <COLOR>burlywood</COLOR> </SOLID>

  <SOLID> <ID>body</ID> <POS>-4, 0, 0.8</POS> <COLOR>firebrick</COLOR> <DENSITY>180</DENSITY>
    <PART> <GEOMETRY_ID>hull</GEOMETRY_ID> </PART>
    <PART> <GEOMETRY_ID>cabin</GEOMETRY_ID> <POS>-0.3, 0, 0.45</POS> <COLOR>light sky blue</COLOR> </PART>
    <PART> <GEOMETRY_ID>roof</GEOMETRY_ID> <POS>-0.3, 0, 0.7</POS> </PART>
    <PART> <GEOMETRY_ID>lamp</GEOMETRY_ID> <POS>1.67, 0.5, 0.05</POS> <COLOR>light yellow</COLOR> </PART>
    <PART> <GEOMETRY_ID>lamp</GEOMETRY_ID> <POS>1.67, -0.5, 0.05</POS> <COLOR>light yellow</COLOR> </PART>
  </SOLID>

  <IMPORT> <ID>front</ID> <NAME>motorcar/axle.xml</NAME> <RELTO>body</RELTO> <POS>1.1, 0, -0.45</POS> </IMPORT>
  <PRISMATIC> <ID>front_strut</ID> <SOLID_IDS>front.beam, body</SOLID_IDS> <AXIS>0, 0, 1</AXIS>
    <LIMIT> <STOPS>-0.1, 0.15</STOPS> </LIMIT> </PRISMATIC>
  <SPRING> <ID>front_spring</ID> <SOLID_IDS>front.beam, body</SOLID_IDS> <POS2>1.1, 0, 0</POS2>
    <LENGTH>0.53</LENGTH> <STIFFNESS>36000</STIFFNESS> <DAMPING>1500</DAMPING> </SPRING>

  <IMPORT> <ID>rear</ID> <NAME>motorcar/axle.xml</NAME> <RELTO>body</RELTO> <POS>-1.1, 0, -0.45</POS> </IMPORT>
  <PRISMATIC> <ID>rear_strut</ID> <SOLID_IDS>rear.beam, body</SOLID_IDS> <AXIS>0, 0, 1</AXIS>
    <LIMIT> <STOPS>-0.1, 0.15</STOPS> </LIMIT> </PRISMATIC>
  <SPRING> <ID>rear_spring</ID> <SOLID_IDS>rear.beam, body</SOLID_IDS> <POS2>-1.1, 0, 0</POS2>
    <LENGTH>0.53</LENGTH> <STIFFNESS>36000</STIFFNESS> <DAMPING>1500</DAMPING> </SPRING>
</ME>
