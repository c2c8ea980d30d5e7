"""Tells network disks, where neither watching nor SQLite's shared memory works."""

import os
import re
from functools import cache

_NETWORK = re.compile(
    r"nfs|cifs|smb|9p|afs|ceph|lustre|gpfs|beegfs|gluster|vboxsf|virtiofs|drvfs|fuse(?:\.|$)"
    r"|wekafs|panfs|gfs2|ocfs2|pvfs2|orangefs|vxfs|cvfs|davfs"
)


def network_mounts() -> dict[str, bool]:
    """Each mount point, and whether other machines can write to it. Only Linux tells."""
    try:
        with open("/proc/self/mounts", errors="surrogateescape") as table:
            rows = [line.split() for line in table]
    except OSError:
        return {}
    return {
        os.path.join(re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), point), ""): bool(
            _NETWORK.match(kind)
        )
        for _, point, kind, *_ in rows
    }


def is_on_network(path: str, mounts: dict[str, bool]) -> bool:
    real = os.path.join(os.path.realpath(path), "")
    return mounts.get(max((point for point in mounts if real.startswith(point)), key=len, default=""), False)


@cache
def is_local(path: str) -> bool:
    return not is_on_network(path, network_mounts())
