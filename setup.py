"""Compile the kernels. Where that fails, the same files are installed and run interpreted.

A kernel imports another as any Python module would. It is compiled from a copy in which such an import is a
`cimport`, so that it calls the other as C. Cython takes the declarations for that from a second copy.

Set GRIDPROOF_CHECKED=1 to compile them with bounds checks on.
"""

import os
import re
import sys
from pathlib import Path

from Cython.Build import cythonize
from Cython.Compiler import Options
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

CHECKED = os.environ.get("GRIDPROOF_CHECKED") == "1"
FORKS = sys.platform == "linux" and sys.version_info < (3, 14)  # or else workers would run this file again
KERNELS = sorted(Path("engine").rglob("*_kernel.py"))
SHARED = "gridproof.support._shared"  # Cython's own support code, compiled once and not into each kernel
SOURCES, DECLARATIONS = Path("build/kernels"), Path("build/declarations")
FLAGS = [] if os.name == "nt" else ["-O1" if CHECKED else "-O3", "-g0"]

Options.cimport_from_pyx = True


def kernel(name: str, source: str) -> Extension:
    return Extension(name, [source], extra_compile_args=FLAGS, optional=True)


def copied(kernel: Path) -> str:
    """Make both copies, and return the path of the first. Another module cannot call a final method."""
    text = re.sub(r"^(from \S+_kernel) import", r"\1 cimport", kernel.read_text("utf-8"), flags=re.MULTILINE)
    name = kernel.relative_to("engine").with_suffix(".pyx")
    for folder, own in (SOURCES, text), (DECLARATIONS, re.sub(r"@cython\.(final|inline)", "", text)):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(own, "utf-8")
    return (SOURCES / name).as_posix()


class BuildKernels(build_ext):
    """Cython runs only here, since pip also runs this file twice just for the metadata."""

    command_name = "build_ext"  # or its options below would not reach it

    def run(self) -> None:
        for extension, path in zip(self.extensions[1:], KERNELS, strict=True):
            extension.sources = [copied(path)]
        translated = cythonize(
            self.extensions,
            build_dir="build",
            include_path=[str(DECLARATIONS)],
            nthreads=(os.cpu_count() or 1) if FORKS else 0,
            force=True,  # Cython does not notice a change of directives
            shared_utility_qualified_name=SHARED,
            compiler_directives={
                "language_level": 3,
                "boundscheck": CHECKED,
                "initializedcheck": CHECKED,
                "wraparound": False,
            },
        )
        for extension, in_c in zip(self.extensions, translated, strict=True):
            extension.sources = in_c.sources
        super().run()

    def build_extensions(self) -> None:
        super().build_extensions()
        built = [Path(self.get_ext_fullpath(extension.name)) for extension in self.extensions]
        if not all(map(Path.exists, built)):  # a compiled kernel loads only beside compiled ones
            for path in built:
                path.unlink(missing_ok=True)


setup(
    ext_modules=[
        kernel(SHARED, "_shared.c"),
        *(kernel(".".join(path.with_suffix("").parts[1:]), path.as_posix()) for path in KERNELS),
    ],
    cmdclass={"build_ext": BuildKernels},
    options={"build_ext": {"parallel": os.cpu_count() or 1}},
)
