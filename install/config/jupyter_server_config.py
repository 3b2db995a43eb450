"""Keeps the promises of "bvtlab lab", whatever the user's Jupyter settings say.

A setting can reach an object under the name of any of its classes, so no list of
settings could overrule them all. This sets the objects themselves, once every
file of settings has been read and before the server listens.
"""

import os
from typing import Any

from jupyter_server.gateway.gateway_client import GatewayClient
from jupyter_server.serverapp import ServerApp

server = ServerApp.instance()
make_parts = server.init_configurables
listen = server.init_httpserver


def make_parts_and_overrule() -> None:
    for name in ("sock", "file_to_run", "identity_provider_class", "login_handler_class"):
        setattr(server, name, server.trait_defaults(name))
    server.ip = server.cli_config.ServerApp.ip
    server.root_dir = server.cli_config.ServerApp.root_dir
    server.preferred_dir = server.root_dir
    forget("preferred_dir", server.config)  # the server will not start with one outside its root
    GatewayClient.instance(parent=server).url = None  # a gateway would run the kernels elsewhere
    make_parts()
    # On the command line, other users could read the token.
    server.identity_provider.token = os.environ["JUPYTER_TOKEN"]
    add_style_sheet(server.starter_app)


def forget(setting: str, section: dict[str, Any]) -> None:
    section.pop(setting, None)
    for inner in section.values():
        if isinstance(inner, type(section)):
            forget(setting, inner)


def overrule_and_listen() -> None:
    """By now extensions, such as Jupytext, have put in managers of their own."""
    server.contents_manager.root_dir = server.root_dir
    server.kernel_manager.root_dir = server.root_dir
    keep_kernels_off_tcp(server.kernel_manager)
    listen()


def keep_kernels_off_tcp(kernels: Any) -> None:
    """Over TCP, any user of the machine could read what kernels publish."""
    make_manager = kernels.kernel_manager_factory

    def make_ipc_manager(*args: Any, **settings: Any) -> Any:
        manager = make_manager(*args, **settings | {"transport": "ipc", "cache_ports": False})
        manager.ip = manager.trait_defaults("ip")  # a path in the private runtime folder
        return manager

    kernels.kernel_manager_factory = make_ipc_manager


def add_style_sheet(lab: Any) -> None:
    """JupyterLab loads one custom style sheet, and the user's own comes first."""
    if lab.has_trait("custom_css") and not lab.custom_css:
        lab.custom_css = True
        server.static_custom_path = [os.path.join(os.path.dirname(__file__), "custom")]


server.init_configurables = make_parts_and_overrule
server.init_httpserver = overrule_and_listen
