"""The subcommand that starts the web page."""

import os
import sys
import threading

import click

from gridproof.formats.addresses import DEFAULT_PORT


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    metavar="N",
    help="On 127.0.0.1. With 0, any free one.",
)
@click.option(
    "--time-limit",
    type=float,
    default=10,
    metavar="SECONDS",
    help="For each answer. When it runs out, what is proved stands and the rest is unresolved.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def serve(port: int, time_limit: float, no_browser: bool) -> int:
    """Analyse, play and paint boards on a web page that only this machine can reach."""
    from gridproof.web import server

    def ready(address: str) -> None:
        print(f"gridproof is at {address} (Ctrl-C stops it)", flush=True)
        if not no_browser and sys.stdout.isatty() and _has_desktop():
            import webbrowser

            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    server.serve(port, time_limit, ready)
    return 0


def _has_desktop() -> bool:
    """Without one, a text browser might take over the terminal."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
