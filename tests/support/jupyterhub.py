"""A real JupyterHub on loopback, with its proxy and its idle culler. Users are folders of one system user."""

import secrets
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import requests

from .live import eventually, free_port, isolated_environment

CULLED_AFTER_SECONDS = 20


class JupyterHub:
    def __init__(self, folder, server_args=()):
        self.folder, self._token = Path(folder), secrets.token_hex(16)
        self.url = f"http://127.0.0.1:{free_port()}/"
        hub_port = free_port()
        self._hub_api = f"http://127.0.0.1:{hub_port}/hub/api"
        config = {
            "JupyterHub.bind_url": self.url,
            "JupyterHub.hub_bind_url": f"http://127.0.0.1:{hub_port}",
            "JupyterHub.authenticator_class": "dummy",
            "JupyterHub.spawner_class": "simple",
            "JupyterHub.last_activity_interval": 2,
            "JupyterHub.services": [{"name": "tests", "api_token": self._token}],
            "JupyterHub.load_roles": [
                {"name": "tests", "services": ["tests"], "scopes": ["admin:users", "admin:servers"]}
            ],
            "Authenticator.allow_all": True,
            "ConfigurableHTTPProxy.api_url": f"http://127.0.0.1:{free_port()}",
            "SimpleLocalProcessSpawner.home_dir_template": str(self.folder / "{username}"),
            "Spawner.http_timeout": 120,
            "Spawner.env_keep": ["PATH"],
            "Spawner.environment": {"JUPYTERHUB_ACTIVITY_INTERVAL": "2"},
            "Spawner.args": [
                "--allow-root",
                "--LabApp.expose_app_in_browser=True",
                "--LabApp.news_url=None",
                "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
                *server_args,
            ],
        }
        (self.folder / "jupyterhub_config.py").write_text(
            "".join(f"c.{k} = {v!r}\n" for k, v in config.items())
        )
        self._processes = []

    def _start(self, module, *arguments, **environment):
        with (self.folder / "hub.log").open("ab") as log:
            options = {"cwd": self.folder, "env": isolated_environment(self.folder / "hub") | environment}
            self._processes.append(
                subprocess.Popen(
                    [sys.executable, "-m", module, *arguments], stdout=log, stderr=log, **options
                )
            )

    def __enter__(self):
        self._start("jupyterhub")

        def answers():
            with suppress(requests.ConnectionError):
                return self._api("users").ok

        eventually(answers, 120)
        return self

    def __exit__(self, *_):
        descendants = [child for each in self._processes for child in psutil.Process(each.pid).children(True)]
        for process in [*self._processes, *descendants]:
            with suppress(psutil.NoSuchProcess):
                process.kill()

    def _api(self, route):
        with requests.Session() as session:
            session.trust_env = False
            return session.get(
                f"{self.url}hub/api/{route}", headers={"Authorization": f"token {self._token}"}
            )

    def start_culling(self):
        arguments = f"--url={self._hub_api}", f"--timeout={CULLED_AFTER_SECONDS}", "--cull-every=2"
        self._start("jupyterhub_idle_culler", *arguments, JUPYTERHUB_API_TOKEN=self._token)

    def is_running(self, user):
        return bool(self._api(f"users/{user}").json()["server"])

    def log_in(self, page, user):
        page.goto(self.url)
        page.get_by_label("Username").fill(user)
        page.get_by_label("Password").fill("any")
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_url(f"**/user/{user}/lab*", timeout=120_000)
