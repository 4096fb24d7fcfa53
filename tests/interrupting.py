import os
import signal
import subprocess
import sys
from contextlib import contextmanager

_IN_ITS_CONSOLE = """
import ctypes, sys
windows = ctypes.windll.kernel32
windows.FreeConsole()
assert windows.AttachConsole(int(sys.argv[1]))
windows.SetConsoleCtrlHandler(None, True)
assert windows.GenerateConsoleCtrlEvent(0, 0)
"""


@contextmanager
def interruptible(command):
    """A process that heeds Ctrl-C, with its output in pipes. It is killed afterwards."""
    if os.name == "nt":
        start = {"creationflags": subprocess.CREATE_NO_WINDOW}  # which gives it a console of its own
    else:  # background jobs inherit "ignore"
        start = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **start
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def press_ctrl_c(process):
    """On Windows, it reaches all the processes of a console."""
    if os.name == "nt":
        subprocess.run([sys.executable, "-c", _IN_ITS_CONSOLE, str(process.pid)], check=True)
    else:
        process.send_signal(signal.SIGINT)
