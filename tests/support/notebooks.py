"""Builders for small notebooks."""

import base64
import io
import json
from pathlib import Path

from PIL import Image

PYTHON = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"><rect width="40" height="30"/></svg>'


def png(color="red", size=(60, 40), format="PNG", mode="RGB"):
    encoded = io.BytesIO()
    Image.new(mode, size, color).save(encoded, format)
    return encoded.getvalue()


def display(image=None, media_type="image/png", **data):
    """An output with an image (bytes, or an SVG's text), and `text` or `html` data."""
    bundle = {{"text": "text/plain", "html": "text/html"}[key]: value for key, value in data.items()}
    if isinstance(image, str):
        bundle["image/svg+xml"] = image
    elif image is not None:
        bundle[media_type] = base64.b64encode(image).decode()
    return {"output_type": "display_data", "metadata": {}, "data": bundle}


def stream(text, name="stdout"):
    return {"output_type": "stream", "name": name, "text": text}


def error(name, value):
    return {"output_type": "error", "ename": name, "evalue": value, "traceback": ["in the traceback"]}


def code(source="", *outputs, metadata=None, **fields):
    cell = {"cell_type": "code", "execution_count": 1, "metadata": metadata or {}, "source": source}
    return {**cell, "outputs": list(outputs), **fields}


def markdown(source, metadata=None, **fields):
    return {"cell_type": "markdown", "metadata": metadata or {}, "source": source, **fields}


def notebook(*cells, metadata=None, minor=4):
    return {
        "cells": list(cells),
        "metadata": PYTHON if metadata is None else metadata,
        "nbformat": 4,
        "nbformat_minor": minor,
    }


def dumps(content):
    return (
        content if isinstance(content, bytes) else json.dumps(content, indent=1, ensure_ascii=False).encode()
    )


def write(path, content):
    """Write a notebook, or bytes, making its folders."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(dumps(content))
    return path


def rich(data, metadata=None):
    """An output with this bundle of media types."""
    return {"output_type": "display_data", "metadata": metadata or {}, "data": data}


def data_uri(image, media_type="image/png"):
    return f"data:{media_type};base64,{base64.b64encode(image).decode()}"
