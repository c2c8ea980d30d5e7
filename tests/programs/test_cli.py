"""The commands that read files: extract, thumbnail and check."""

import io
import json
import os
import re
import select
import signal
import subprocess
import sys

import psutil
import pytest
from PIL import Image
from support.live import eventually
from support.notebooks import code, display, markdown, notebook, png, stream, write

from jupyter_nbextract import __version__, as_dict, extract
from jupyter_nbextract.cli.parallel import cores

ESCAPES = "\x1b]0;title\x07 \x1b[2J \x9b2J \x1bc \x08\x0e\x7f \x1b"
CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
# The only escapes that the command itself sends.
COLOURS = re.compile(r"\x1b\[(35|1;31|0)m")


def many(folder, count=30, filler=""):
    for n in range(count):
        write(folder / f"{n:03}.ipynb", notebook(code(f"number {n}{filler}")))


def test_version(cli):
    assert cli("--version").out == f"{__version__}\n"


@pytest.mark.parametrize(
    "line",
    [
        "",
        "extract --js",
        "extract - a",
        "extract --json --images x",
        "thumbnail a --size 0",
        "export nowhere",
    ],
)
def test_misuse_is_exit_code_2(cli, line):
    result = cli(*line.split())
    assert (result.code, result.out) == (2, "")
    assert "jupyter nbextract" in result.err


@pytest.mark.parametrize("format", ["text", "html", "xml"])
def test_extract_prints_each_format(cli, sample, format):
    expected = as_dict(extract(sample.data), format)["text"].rstrip("\n") + "\n"
    result = cli("extract", "--format", format, stdin=sample.data)
    assert (result.code, result.out, result.err) == (0, expected, "")


def test_extract_prints_documents(cli, sample, monkeypatch):
    write(cli.folder / "a.ipynb", sample.data)
    monkeypatch.chdir(cli.folder)
    assert json.loads(cli("extract", "--json", "a.ipynb").out) == as_dict(extract("a.ipynb"))
    assert json.loads(cli("extract", "--format=none", "-", stdin=sample.data).out)["text"] is None


def test_extract_loads_nothing_heavy(cli, sample):
    cli.environment["PYTHONPROFILEIMPORTTIME"] = "1"
    imported = set(
        re.findall(r"\| +([\w.]+)", cli("extract", write(cli.folder / "a.ipynb", sample.data)).err)
    )
    assert "jupyter_nbextract.cli.reports" in imported
    assert not imported & {"tornado", "jupyter_server", "nbformat", "sqlite3", "PIL", "tqdm"}


def test_extract_saves_images(cli, sample):
    result = cli("extract", "--images", "out", stdin=sample.data)
    assert result.out.split() == [f"out/{name}" for name in sample.images]
    assert {file.name: file.read_bytes() for file in (cli.folder / "out").iterdir()} == sample.images


def test_each_notebook_gets_a_folder_for_its_images(cli):
    for name, colour in ("x", "red"), ("y", "blue"):
        write(cli.folder / name / "a.ipynb", notebook(code("", display(png(colour)))))
    assert cli("extract", "--images", "out", "x/a.ipynb", "y").code == 0
    saved = [(cli.folder / f"out/{name}/a_files/thumbnail-0.png").read_bytes() for name in "xy"]
    assert saved == [png("red"), png("blue")]


@pytest.mark.skipif(os.name != "posix", reason="needs named pipes")
@pytest.mark.parametrize("count", [3, 30])
def test_one_bad_file_never_ends_a_run(cli, count):
    many(cli.folder, count)
    write(cli.folder / "001.ipynb", b"<!DOCTYPE html>")
    os.mkfifo(cli.folder / "pipe.ipynb")
    result = cli("extract", "missing.ipynb", "pipe.ipynb", ".")
    assert result.code == 1
    assert result.out.startswith("==> missing.ipynb <==\n==> pipe.ipynb <==\n==> 000.ipynb <==\nnumber 0\n")
    assert re.findall(r"number (\d+)", result.out) == [str(n) for n in range(count) if n != 1]
    assert [line.split(": ")[:2] for line in result.err.splitlines()] == [
        ["./pipe.ipynb", "skipped"],
        ["missing.ipynb", "unreadable"],
        ["pipe.ipynb", "unreadable"],
        ["001.ipynb", "html-page"],
    ]


def test_a_file_that_crashes_its_worker_never_ends_a_run(cli, tmp_path):
    many(cli.folder)
    crash = "lambda event, args: event == 'open' and str(args[0]).endswith('007.ipynb') and os._exit(9)"
    write(tmp_path / "site" / "sitecustomize.py", f"import os, sys; sys.addaudithook({crash})".encode())
    cli.environment["PYTHONPATH"] = os.pathsep.join([str(tmp_path / "site"), *sys.path])
    result = cli("export", ".")
    statuses = [json.loads(line)["jupyter:status"] for line in result.out.splitlines()]
    assert statuses == ["success"] * 7 + ["failed"] + ["success"] * 22
    assert result.err.startswith("007.ipynb: crashed: ")


@pytest.mark.parametrize(
    ("flag", "reason"), [("--max-document-bytes", "too-large"), ("--max-string-bytes", "string-too-large")]
)
def test_the_limits_can_be_set(cli, sample, flag, reason):
    result = cli("extract", flag, 20, stdin=sample.data)
    assert (result.code, result.err.split(": ")[:2]) == (1, ["-", reason])


def test_thumbnail(cli, sample):
    assert cli("thumbnail", "-", stdin=sample.data).data == png("red")
    assert cli("thumbnail", write(cli.folder / "a.ipynb", sample.data), "-o", "t", "--size", 30).code == 0
    scaled = Image.open(io.BytesIO((cli.folder / "t").read_bytes()))
    assert (scaled.format, scaled.size) == ("WEBP", (30, 20))


def test_a_scaled_thumbnail_has_the_background_that_it_needs(cli):
    output = {**display(png((0, 0, 0, 0), mode="RGBA")), "metadata": {"needs_background": "dark"}}
    scaled = cli("thumbnail", write(cli.folder / "a.ipynb", notebook(code("", output))), "--size", 20).data
    assert max(Image.open(io.BytesIO(scaled)).getpixel((5, 5))) < 30


def test_thumbnail_fallback(cli):
    file = write(cli.folder / "a.ipynb", notebook(code("", display(png("red")), display(png("blue")))))
    assert cli("thumbnail", file).data == png("blue")
    assert cli("thumbnail", file, "--thumbnail-fallback", "first").data == png("red")


@pytest.mark.parametrize(
    ("cell", "complaint"),
    [
        (code("x", stream("y" * 1_100_000)), "a.ipynb: no-image: "),
        (code("x", metadata={"tags": ["nbsphinx-thumbnail"]}), "a.ipynb: cell 0: marker-no-outputs: "),
        (code("x", display(b"no picture")), "a.ipynb: cell 0: bad-image: "),
    ],
)
def test_no_thumbnail_is_exit_code_1_with_the_cause(cli, cell, complaint):
    write(cli.folder / "a.ipynb", notebook(cell))
    result = cli("thumbnail", "a.ipynb", "-o", "t")
    assert (result.code, result.err[: len(complaint)]) == (1, complaint)
    assert not (cli.folder / "t").exists()


def test_no_image_is_written_to_a_terminal(cli, sample):
    result = cli.on_terminal("thumbnail", write(cli.folder / "a.ipynb", sample.data))
    assert (result.code, "PNG" in result.out, "-o" in result.out) == (2, False, True)


def test_check_names_each_fault(cli, sample):
    many(cli.folder)
    write(cli.folder / ".ipynb_checkpoints/old.ipynb", b"")
    clean = cli("check")
    assert (clean.code, clean.out, clean.err) == (0, "", "")
    write(cli.folder / "sub/cut.ipynb", sample.cut)
    write(cli.folder / "marker.ipynb", sample.broken_marker)
    result = cli("check")
    assert result.code == 1
    assert re.fullmatch(
        r"marker.ipynb: cell 1: marker-no-outputs: .+\nsub/cut.ipynb: truncated: .+\n", result.out
    )


def test_check_knows_that_sphinx_runs_a_notebook_without_outputs(cli):
    stripped = code("plot()", execution_count=None, metadata={"tags": ["nbsphinx-thumbnail"]})
    write(cli.folder / "auto.ipynb", notebook(stripped))
    write(cli.folder / "always.ipynb", notebook(stripped, metadata={"nbsphinx": {"execute": "always"}}))
    write(cli.folder / "docs/_build/html/cut.ipynb", b"{")
    clean = cli("check")
    assert (clean.code, clean.out, clean.err) == (0, "", "")
    strict = cli("check", "--no-execute")
    assert strict.code == 1
    assert re.fullmatch(r"auto.ipynb: cell 0: marker-no-outputs: .+\n", strict.out)
    write(cli.folder / "never.ipynb", notebook(stripped, metadata={"nbsphinx": {"execute": "never"}}))
    assert cli("search", "-l", "has:warning").out == "never.ipynb\n"
    no_image = cli("thumbnail", "auto.ipynb")
    assert (no_image.code, "Sphinx will run the notebook" in no_image.err) == (1, True)


def test_ignoring_one_fault_does_not_hide_the_next(cli, sample):
    marked = code("plot()", metadata={"tags": ["nbsphinx-thumbnail"]})
    write(cli.folder / "twice.ipynb", notebook(marked, code("pass"), marked))
    write(cli.folder / "cut.ipynb", sample.cut)
    result = cli("check", "--ignore", "marker-no-outputs", "--ignore", "truncated")
    assert result.code == 1
    assert re.fullmatch(r"twice.ipynb: cell 2: marker-duplicate: .+ cells 0 and 2 .+\n", result.out)
    result = cli("check", "--ignore", "marker-no-outputs,marker-duplicate,truncated")
    assert (result.code, result.out) == (0, "")


@pytest.mark.skipif(os.name != "posix", reason="needs a terminal, and names with control characters")
@pytest.mark.parametrize(
    "line",
    [
        *("extract .", "extract --json .", "extract --format html .", "extract --images out ."),
        *("check", "export .", "search needle", "search --json needle"),
    ],
)
def test_a_notebook_cannot_drive_the_terminal(cli, line):
    cells = [
        markdown(f"# needle {ESCAPES}\rover"),
        code(
            f"needle {ESCAPES}",
            stream(ESCAPES),
            display(png()),
            metadata={"nbsphinx-thumbnail": {ESCAPES: 1}},
        ),
    ]
    write(cli.folder / f"needle {ESCAPES}\r.ipynb", notebook(*cells, metadata={"title": ESCAPES}))
    write(cli.folder / f"needle cut {ESCAPES}.ipynb", b"{")
    # A progress bar's redrawings start with a carriage return too, but never before this text.
    shown = COLOURS.sub("", cli.on_terminal(*line.split()).out)
    assert "needle" in shown
    assert CONTROL.findall(shown) == []
    assert not re.search(r"\r(over|\.ipynb)", shown)


def test_a_pipe_gets_no_escapes_either(cli):
    write(cli.folder / "a.ipynb", notebook(code(f"a {ESCAPES}\tz")))
    out = cli("extract", "a.ipynb").out
    assert (CONTROL.findall(out), out[-3:]) == ([], "\tz\n")


def stalled_export(cli, **streams):
    """An export that cannot finish until its output is read."""
    many(cli.folder, 70, " filler" * 10_000)
    write(cli.folder / "069.ipynb", b"")
    process = cli.start("export", ".", stdout=subprocess.PIPE, **streams)
    assert json.loads(process.stdout.readline())["id"] == "000.ipynb"
    return process


@pytest.mark.parametrize("size", [(100, 30), (0, 0)])
def test_progress_shows_on_a_terminal_and_is_wiped(cli, size):
    screen, device = cli.terminal(*size)
    with stalled_export(cli, stderr=device) as process:
        os.close(device)
        # The bar appears only once the work has lasted a moment.
        select.select([screen], [], [], 0.5)
        rows = process.stdout.readlines()
    shown = cli.shown(screen)
    assert len(rows) == 69
    assert re.search(r"\d+/70 .* notebooks", shown)
    assert re.search(r"\r +\r+069.ipynb: empty: ", shown)
    assert not shown.rpartition("\n")[2].rstrip("\r").rpartition("\r")[2].strip()


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize(("ending", "exit_code"), [("reader leaves", 0), ("interrupt", 130)])
def test_long_work_uses_all_cores_and_ends_quietly(cli, ending, exit_code):
    with stalled_export(cli, stderr=subprocess.PIPE) as process:
        workers = psutil.Process(process.pid).children()
        assert len(workers) >= min(cores(), 3)
        if ending == "interrupt":
            process.send_signal(signal.SIGINT)
            process.stdout.read()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", exit_code)
    eventually(lambda: not any(worker.is_running() for worker in workers))
