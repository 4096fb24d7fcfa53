import signal
import subprocess
from contextlib import contextmanager


@contextmanager
def interruptible(command):
    """A process that heeds Ctrl-C, with its output in pipes. It is killed afterwards."""
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # background jobs inherit "ignore"
    ) as process:
        try:
            yield process
        finally:
            process.kill()
