"""Models that outlast one reading of a world, so that an editor can read it again after every change."""

from weakref import WeakKeyDictionary

from vrtools.formats.parts import Parts
from vrtools.scene.world import World
from vrtools.source.files import Source, Span

_MODELS: WeakKeyDictionary[Source, World] = WeakKeyDictionary()


def kept_model(parts: Parts, name: str, where: Span) -> World | None:
    """`Parts.model`, read only once for as long as its `Source` is in use."""
    if (source := parts.open(name, where, ".plg")) is None:
        return None
    if source not in _MODELS and (model := parts.model(source, name, where)) is not None:
        _MODELS[source] = model
    if source in _MODELS and _MODELS[source].mechanics.solids:
        parts.resolver.warn(
            f"{source.path}: placed as it stands at rest; its physics runs only as a scene of its own"
        )
    return _MODELS.get(source)
