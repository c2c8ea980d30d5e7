"""A worker process: runs pickled calls from its standard input, and ends when that closes."""

import gc
import os
import pickle
import signal
import sys
import threading
import time


def serve(niceness: int, memory_bytes: int) -> None:
    # Ctrl-C reaches the whole process group, and the server may still be asking "really?".
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(niceness)
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or soft > memory_bytes:
            resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, hard))
    # Parsing makes many objects and no cycles.
    gc.set_threshold(100_000)
    threading.Thread(target=_follow_parent, args=[os.getppid()], daemon=True).start()
    # A stray print must not land in a reply.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    while True:
        try:
            function, arguments = pickle.load(sys.stdin.buffer)
        except (EOFError, pickle.UnpicklingError):
            return
        try:
            reply = True, function(*arguments)
        except MemoryError:
            os._exit(1)
        except Exception as error:
            reply = False, error
        try:
            pickle.dump(reply, replies, pickle.HIGHEST_PROTOCOL)
            replies.flush()
        except BrokenPipeError:
            os._exit(0)
        del reply, arguments


def _follow_parent(parent: int) -> None:
    """A server that is killed cannot end a job that is under way."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(0)


if __name__ == "__main__":
    serve(*map(int, sys.argv[1:]))
