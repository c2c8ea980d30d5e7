"""The settings that a server on this folder would have, so that both use the same index."""

import os
from argparse import Namespace
from dataclasses import replace

from jupyter_core.paths import jupyter_config_path
from traitlets import TraitError
from traitlets.config import Application

from ..config.options import Options
from ..config.settings import Settings
from .terminal import Failure

_FILES = ("jupyter_config", "jupyter_server_config", "jupyter_nbextract_config", "jupyter_lab_config")
_MANAGERS = ("ContentsManager", "FileContentsManager", "AsyncFileContentsManager", "AsyncLargeFileManager")


class NbExtract(Options):
    """Named for its section of the configuration."""


def configured(arguments: Namespace) -> tuple[Settings, Options]:
    if not os.path.isdir(arguments.folder):
        raise Failure(f"{arguments.folder} is not a folder.")
    loader = Application()
    for name in _FILES:
        loader.load_config_file(name, path=jupyter_config_path())
    config = loader.config
    for name in "index_dir", "opensearch_url":
        if value := getattr(arguments, name):
            config.NbExtract[name] = value
    visibility = {}
    for section in _MANAGERS:
        if isinstance(allow_hidden := config[section].get("allow_hidden"), bool):
            visibility["allow_hidden"] = allow_hidden
        if isinstance(globs := config[section].get("hide_globs"), list):
            visibility["hide_globs"] = tuple(globs)  # type: ignore[assignment]
    if arguments.collection:
        # What this machine's own server attaches has no bearing on the folder being written.
        config.NbExtract.opensearch_collections = {}
    try:
        options = NbExtract(config=config)
    except TraitError as error:
        raise Failure(str(error)) from error
    settings = options.workspace_settings(arguments.folder, **visibility)  # type: ignore[arg-type]
    if arguments.collection and not settings.cluster:
        raise Failure("--collection needs --opensearch-url.")
    return replace(settings, writes=arguments.collection or ""), options
