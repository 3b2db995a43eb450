"""A hub on loopback for test_classroom.py, whose users are that test's accounts."""

import json
import os
from collections.abc import Callable

from jupyterhub.spawner import LocalProcessSpawner

settings = json.loads(os.environ["HUB_SETTINGS"])


class AccountSpawner(LocalProcessSpawner):
    """JupyterHub's default spawner, for users who are not in /etc/passwd."""

    def user_env(self, env: dict[str, str]) -> dict[str, str]:
        own: dict[str, str] = settings["accounts"][self.user.name]["env"]
        return env | own | {"JUPYTER_RUNTIME_DIR": own["HOME"] + "/.run"}

    def make_preexec_fn(self, name: str) -> Callable[[], None]:
        account = settings["accounts"][name]

        def become_user() -> None:
            if identity := account["identity"]:
                os.setgroups([])
                os.setgid(identity["group"])
                os.setuid(identity["user"])
            os.chdir(account["env"]["HOME"])

        return become_user


c = get_config()  # type: ignore[name-defined]  # noqa: F821
c.JupyterHub.bind_url = f"http://{settings['host']}"
c.JupyterHub.hub_bind_url = f"http://127.0.0.1:{settings['hub_port']}"
c.ConfigurableHTTPProxy.api_url = f"http://127.0.0.1:{settings['proxy_port']}"
c.JupyterHub.log_level = "WARN"
c.JupyterHub.spawner_class = AccountSpawner
c.Spawner.args = ["--KernelManager.transport=ipc"]
c.Spawner.http_timeout = c.Spawner.start_timeout = 240
c.JupyterHub.authenticator_class = "null"
c.Authenticator.allowed_users = set(settings["accounts"])
c.JupyterHub.services = [{"name": "test", "api_token": settings["token"]}]
c.JupyterHub.load_roles = [
    {"name": "test", "services": ["test"], "scopes": ["admin:users", "admin:servers", "access:servers"]}
]
