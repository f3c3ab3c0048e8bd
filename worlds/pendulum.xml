<?xml version="1.0" encoding="UTF-8"?>
<!-- A chain of five rods and a ball, let go from the horizontal. -->
<ME>
  <WORLD>
    <MATERIAL> <ID>steel</ID> <DENSITY>7800</DENSITY> </MATERIAL>
  </WORLD>
  <GEOMETRIES>
    <PLANE> <ID>ground</ID> </PLANE>
    <BOX> <ID>post</ID> <DIMS>0.1, 0.1, 2.1</DIMS> </BOX>
    <BOX> <ID>beam</ID> <DIMS>0.1, 1.3, 0.1</DIMS> </BOX>
    <CYLINDER> <ID>rod</ID> <PARAMS>0.03, 0.28</PARAMS> </CYLINDER>
    <SPHERE> <ID>ball</ID> <RADIUS>0.12</RADIUS> </SPHERE>
  </GEOMETRIES>

  <SOLID> <ID>ground</ID> <GEOMETRY_ID>ground</GEOMETRY_ID> <COLOR>dark sea green</COLOR> </SOLID>
  <SOLID> <ID>gantry</ID> <FROZEN>1</FROZEN> <COLOR>burlywood</COLOR>
    <PART> <GEOMETRY_ID>post</GEOMETRY_ID> <POS>0, -0.6, 1.05</POS> </PART>
    <PART> <GEOMETRY_ID>post</GEOMETRY_ID> <POS>0, 0.6, 1.05</POS> </PART>
    <PART> <GEOMETRY_ID>beam</GEOMETRY_ID> <POS>0, 0, 2.15</POS> </PART>
  </SOLID>

  <SOLID> <ID>link1</ID> <POS>0.15, 0, 2.07</POS>
    <PART> <GEOMETRY_ID>rod</GEOMETRY_ID> <EULER>0, 90°, 0</EULER> <COLOR>tomato</COLOR> </PART>
    <MATERIAL>steel</MATERIAL> </SOLID>
  <SOLID> <ID>link2</ID> <RELTO>link1</RELTO> <POS>0.3, 0, 0</POS>
    <PART> <GEOMETRY_ID>rod</GEOMETRY_ID> <EULER>0, 90°, 0</EULER> <COLOR>orange</COLOR> </PART>
    <MATERIAL>steel</MATERIAL> </SOLID>
  <SOLID> <ID>link3</ID> <RELTO>link2</RELTO> <POS>0.3, 0, 0</POS>
    <PART> <GEOMETRY_ID>rod</GEOMETRY_ID> <EULER>0, 90°, 0</EULER> <COLOR>gold</COLOR> </PART>
    <MATERIAL>steel</MATERIAL> </SOLID>
  <SOLID> <ID>link4</ID> <RELTO>link3</RELTO> <POS>0.3, 0, 0</POS>
    <PART> <GEOMETRY_ID>rod</GEOMETRY_ID> <EULER>0, 90°, 0</EULER> <COLOR>lime green</COLOR> </PART>
    <MATERIAL>steel</MATERIAL> </SOLID>
  <SOLID> <ID>link5</ID> <RELTO>link4</RELTO> <POS>0.3, 0, 0</POS>
    <PART> <GEOMETRY_ID>rod</GEOMETRY_ID> <EULER>0, 90°, 0</EULER> <COLOR>dodger blue</COLOR> </PART>
    <MATERIAL>steel</MATERIAL> </SOLID>
  <SOLID> <ID>bob</ID> <RELTO>link5</RELTO> <POS>0.27, 0, 0</POS> <GEOMETRY_ID>ball</GEOMETRY_ID>
    <COLOR>medium orchid</COLOR> </SOLID>

  <HINGE> <ID>pin1</ID> <SOLID_IDS>link1, gantry</SOLID_IDS> <POS>0, 0, 2.07</POS> <AXIS>0, 1, 0</AXIS> </HINGE>
  <BSJOINT> <ID>pin2</ID> <SOLID_IDS>link2, link1</SOLID_IDS> <RELTO>link2</RELTO> <POS>-0.15, 0, 0</POS> </BSJOINT>
  <BSJOINT> <ID>pin3</ID> <SOLID_IDS>link3, link2</SOLID_IDS> <RELTO>link3</RELTO> <POS>-0.15, 0, 0</POS> </BSJOINT>
  <BSJOINT> <ID>pin4</ID> <SOLID_IDS>link4, link3</SOLID_IDS> <RELTO>link4</RELTO> <POS>-0.15, 0, 0</POS> </BSJOINT>
  <BSJOINT> <ID>pin5</ID> <SOLID_IDS>link5, link4</SOLID_IDS> <RELTO>link5</RELTO> <POS>-0.15, 0, 0</POS> </BSJOINT>
  <BSJOINT> <ID>hook</ID> <SOLID_IDS>bob, link5</SOLID_IDS> <RELTO>link5</RELTO> <POS>0.15, 0, 0</POS> </BSJOINT>
</ME>
