"""A scope is a path with all that lies under it. The scope "" is the whole workspace."""

from collections.abc import Container, Set

# More than this many are slower to look up one by one than the workspace is to scan.
_MAX_SCOPES = 2000


def lies_in(path: str, scopes: Container[str]) -> bool:
    while path not in scopes:
        if not path:
            return False
        path = path.rpartition("/")[0]
    return True


def outermost(scopes: Set[str]) -> list[str]:
    if "" in scopes:
        return [""]
    outer = sorted(scope for scope in scopes if not lies_in(scope.rpartition("/")[0], scopes))
    return outer if len(outer) <= _MAX_SCOPES else [""]
