"""L-systems: three languages, the turtles that walk their strings, and the meshes of what they draw."""
