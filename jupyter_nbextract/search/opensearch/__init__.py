"""The back end for an index that many servers share. Its modules need the `opensearch` extra."""

from ..index import CollectionUnavailable


class Unreachable(CollectionUnavailable):
    """The fault is the whole cluster's, so there is no use in trying another collection."""
