"""A sample notebook, a server to send it to, and the command line in a folder of its own."""

import os
import shutil
import socket
import struct
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
from support.live import LiveServer, isolated_environment
from support.notebooks import PYTHON, SVG, code, display, dumps, markdown, notebook, png, stream

UPLOAD_CAP = 8 * 2**20


@pytest.fixture(scope="session")
def sample():
    """Three images, of which the middle one is marked."""
    content = notebook(
        markdown("# Tide gauge\n\nLevels <b>& 潮</b>"),
        code("print(level)", stream("3.2 m\n"), display(png("blue"))),
        code("plot(level)", display(png("red")), metadata={"tags": ["nbsphinx-thumbnail"]}),
        code("sketch()", display(SVG)),
        metadata={**PYTHON, "authors": [{"name": "First Author"}, {"name": "Second Author"}]},
    )
    data = dumps(content)
    return SimpleNamespace(
        data=data,
        cut=data[: data.index(b"plot(level)")],
        text="# Tide gauge\n\nLevels <b>& 潮</b>\n\nprint(level)\n\n3.2 m\n\n\nplot(level)\n\nsketch()",
        images={"image-0.png": png("blue"), "thumbnail-0.png": png("red"), "image-1.svg": SVG.encode()},
        broken_marker=dumps(notebook(markdown("a"), code("b", metadata={"nbsphinx-thumbnail": {}}))),
    )


@pytest.fixture(scope="session")
def _shared_server(tmp_path_factory):
    root, home = tmp_path_factory.mktemp("root"), tmp_path_factory.mktemp("home")
    settings = [f"--NbExtract.max_upload_bytes={UPLOAD_CAP}", "--NbExtract.max_pending_uploads=4"]
    with LiveServer(root, home, base_url="/user/a/", args=settings) as server:
        server.upload_cap = UPLOAD_CAP
        yield server


@pytest.fixture
def server(_shared_server):
    """Whatever a test sends, the server must log no exception."""
    before = len(_shared_server.log)
    yield _shared_server
    assert "Traceback" not in _shared_server.log[before:]


@pytest.fixture
def begin_upload():
    """Sends a request's head, and gives the socket, for a body that the test sends or withholds."""
    with ExitStack() as sockets:

        def begin(server, headers, request="POST parse", token=True):
            method, route = request.split()
            path = server.url.split(str(server.port))[1]
            headers = {"Host": "127.0.0.1", **headers}
            if token:
                headers["Authorization"] = f"token {server.token}"
            lines = [f"{method} {path}nbextract/{route} HTTP/1.1", *(f"{k}: {v}" for k, v in headers.items())]
            client = sockets.enter_context(socket.create_connection(("127.0.0.1", server.port), timeout=60))
            client.sendall("\r\n".join([*lines, "", ""]).encode())
            return client

        yield begin


class CommandLine:
    def __init__(self, folder, home):
        self.folder, self.home = folder, home
        self.environment = isolated_environment(home)
        self.environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        for name in "NO_COLOR", "PYTHONUNBUFFERED":
            self.environment.pop(name, None)

    def start(self, *arguments, **streams):
        # Under Wine the package is on the path, but has no installed command.
        program = (
            ["jupyter", "nbextract"]
            if os.name == "posix"
            else [sys.executable, "-m", "jupyter_nbextract.cli"]
        )
        command = [*program, *map(str, arguments)]
        return subprocess.Popen(command, cwd=self.folder, env=self.environment, **streams)

    def __call__(self, *arguments, stdin=b""):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        with self.start(*arguments, **pipes) as process:
            data, errors = process.communicate(stdin)
        assert b"Traceback" not in errors, errors.decode()
        out, err = (text.decode(errors="replace") for text in (data, errors))
        if os.name == "nt":
            # Its own line ends and separators are right there. JSON has neither.
            out, err = (
                text if text.startswith("{") else text.replace("\r\n", "\n").replace("\\", "/")
                for text in (out, err)
            )
        return SimpleNamespace(code=process.returncode, data=data, out=out, err=err)

    def terminal(self, columns=100, lines=30):
        """Both ends of a new terminal."""
        fcntl, pty, termios = map(pytest.importorskip, ("fcntl", "pty", "termios"))
        screen, device = pty.openpty()
        fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", lines, columns, 0, 0))
        return screen, device

    def shown(self, screen):
        """Everything written to a terminal, once its last writer has gone."""
        shown = b""
        with open(screen, "rb", buffering=0) as file, suppress(OSError):
            while chunk := file.read(65536):
                shown += chunk
        return shown.decode()

    def on_terminal(self, *arguments):
        screen, device = self.terminal()
        with self.start(*arguments, stdout=device, stderr=device) as process:
            os.close(device)
            shown = self.shown(screen)
        return SimpleNamespace(code=process.returncode, out=shown)


@pytest.fixture
def cli(tmp_path):
    (tmp_path / "work").mkdir()
    return CommandLine(tmp_path / "work", tmp_path / "home")


@pytest.fixture(scope="session")
def examples_server(_shared_server):
    """The shared server, with the example notebooks in its root."""
    shutil.copytree(Path(__file__).parents[2] / "examples", _shared_server.root, dirs_exist_ok=True)
    _shared_server.request("POST", "reindex")
    _shared_server.wait_idle()
    return _shared_server
