# A fern, in LPARSER's keyword dialect: nine arching fronds, divided twice. About 700 mm tall.

recursion 22
angle 10
thickness 12
min_thickness 150
shape 1

color 1 104 128 48
color 2 70 160 56

axiom c(1)'(84)WWW>(60)'(.95)VVVVVV

rule W = [&(14)R]>(120)
rule V = [&(36)R]>(60)

# A frond is a bare stalk, and then a pair of pinnae at each joint.
rule R = ~(4)FA
rule A = t(.13)F[+(68)&(6)'(.42)P][-(68)&(6)'(.42)P]'(.925)A

# A pinna is the same again with leaflets. The oldest, at the bottom, have grown the most.
rule P = c(1)Ft(.05)[+(62)L][-(62)L]'(.9)Q
rule Q = c(1)Ft(.05)[+(62)L][-(62)L]'(.9)S
rule S = P
rule L = c(2){.[+(36)'(.8)f]['(1.9)f][-(36)'(.8)f]}
