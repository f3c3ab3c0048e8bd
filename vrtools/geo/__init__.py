"""Global, UTM, local, body, graphic and world coordinates. Only UTM needs the extra `geo`."""

from vrtools.geo.body import Body
from vrtools.geo.origin import Origin
from vrtools.geo.systems import SYSTEMS, convert
from vrtools.geo.utm import utm_zones

__all__ = ["SYSTEMS", "Body", "Origin", "convert", "utm_zones"]
