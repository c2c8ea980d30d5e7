"""Lists a tree's public surface, a line for each thing that a program may rely on.

To record a release: PYTHONPATH=TREE python tests/promises/surface.py TREE > tests/promises/released.txt
"""

import dataclasses
import inspect
import json
import re
import sys
from pathlib import Path

import yaml
from jupyter_server.extension.application import ExtensionApp

import jupyter_nbextract
from jupyter_nbextract.cli.arguments import parser


def surface(tree):
    return sorted({*python(), *settings(), *command_line(), *rest(tree), *interface(tree)})


def python():
    for name in jupyter_nbextract.__all__:
        thing = getattr(jupyter_nbextract, name)
        yield f"python {name}"
        for position, parameter in enumerate(inspect.signature(thing).parameters.values()):
            if not parameter.name.startswith("_"):
                place = "by name" if parameter.kind is parameter.KEYWORD_ONLY else f"at {position}"
                yield f"python {name}({parameter.name}) {place}"
                if parameter.default is not parameter.empty:
                    yield f"python {name}({parameter.name}) default {default_of(parameter.default)}"
        if inspect.isclass(thing):
            yield from (f"python {name}.{each}" for each in vars(thing) if not each.startswith("_"))


def default_of(value):
    return type(value).__name__ if dataclasses.is_dataclass(value) else repr(value)


def settings():
    (point,) = jupyter_nbextract._jupyter_server_extension_points()
    own = point["app"].class_traits(config=True).keys() - ExtensionApp.class_traits(config=True).keys()
    for name in own:
        yield f"setting {point['app'].__name__}.{name} {type(point['app'].class_traits()[name]).__name__}"


def command_line():
    (commands,) = parser()._subparsers._group_actions
    for name, command in commands.choices.items():
        for position, action in enumerate(command._get_positional_actions()):
            yield f"command {name} argument {position} {action.dest}"
        for action in command._get_optional_actions():
            for flag in action.option_strings:
                yield f"command {name} {flag}"
                yield from (f"command {name} {flag} {choice}" for choice in action.choices or ())


def rest(tree):
    spec = yaml.safe_load((tree / "docs/openapi.yaml").read_text("utf-8"))

    def resolved(node):
        while "$ref" in node:
            _, _, section, name = node["$ref"].split("/")
            node = spec["components"][section][name]
        return node

    def fields(schema, path):
        schema = resolved(schema)
        for name, inner in schema.get("properties", {}).items():
            yield f"{path}.{name}"
            yield from fields(inner, f"{path}.{name}")
        for inner in *schema.get("allOf", ()), *schema.get("oneOf", ()), *schema.get("anyOf", ()):
            yield from fields(inner, path)
        if "items" in schema:
            yield from fields(schema["items"], f"{path}[]")

    for path, verbs in spec["paths"].items():
        for verb, operation in verbs.items():
            yield (route := f"rest {verb} {path}")
            for parameter in map(resolved, operation.get("parameters", ())):
                yield (argument := f"{route} {parameter['in']} {parameter['name']}")
                yield from (
                    f"{argument} = {each}" for each in resolved(parameter.get("schema", {})).get("enum", ())
                )
            for status, response in operation["responses"].items():
                for media_type, content in (
                    resolved(response).get("content", {}).items() if status != "default" else ()
                ):
                    yield f"{route} {status} {media_type}"
                    yield from fields(content.get("schema", {}), f"{route} {status} ")


def interface(tree):
    for file in (tree / "labextension/src").rglob("*.ts*"):
        yield from (
            f"interface {id}"
            for id in re.findall(r"'(nbextract:[\w-]+|jupyter-nbextract:plugin)'", file.read_text("utf-8"))
        )
    schema = json.loads((tree / "labextension/schema/plugin.json").read_text("utf-8"))
    for name, setting in schema["properties"].items():
        yield f"interface setting {name} {setting['type']}"
        yield from (f"interface setting {name} = {choice['const']}" for choice in setting.get("oneOf", ()))
    yield from (
        f"hook {hook['id']}" for hook in yaml.safe_load((tree / ".pre-commit-hooks.yaml").read_text())
    )


if __name__ == "__main__":
    print(*surface(Path(sys.argv[1])), sep="\n")
