"""Runs the installed jkiln and the bundled JDK in a folder, as a user would."""

import os
import shutil
import subprocess
import textwrap
from pathlib import Path

from benchmarks.corpus import jdk_tool
from benchmarks.harness import JKILN
from jkiln.caller import Caller

TIMEOUT_SECONDS = 600
PATH = f"{os.path.dirname(JKILN)}{os.pathsep}{os.environ['PATH']}"  # on which a shell finds this jkiln
# The oracle's own start-up is most of the suite's time, and these flags change nothing else.
QUICK_JVM = ("-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-J-Xshare:auto")


class Workspace:
    def __init__(self, path):
        self.path = Path(path)
        self.environ = dict(os.environ)

    def __truediv__(self, name):
        return self.path / name

    @property
    def caller(self):
        """For calling a service in the test's own process."""
        return Caller(self.path, self.environ)

    def write(self, files):
        """`files` maps relative names to bytes, or to text, which is dedented."""
        for name, content in files.items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())

    def tree(self, name="."):
        """The content of every file under a folder, by relative name."""
        root = self.path / name
        return {
            p.relative_to(root).as_posix(): p.read_bytes() for p in sorted(root.rglob("*")) if p.is_file()
        }

    def run(self, *command, env=None, cwd=".", input=b"", check=False):
        """Returns the finished process, whose `stdout` and `stderr` are text. A variable set to None is unset."""
        environ = {
            name: value for name, value in {**self.environ, **(env or {})}.items() if value is not None
        }
        done = subprocess.run(
            [str(word) for word in command],
            cwd=self.path / cwd,
            env=environ,
            input=input,
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
        )
        done.stdout, done.stderr = (
            data.decode(errors="surrogateescape") for data in (done.stdout, done.stderr)
        )
        assert "Traceback (most recent call last)" not in done.stderr, done.stderr
        assert not (check and done.returncode), f"exit {done.returncode}\n{done.stdout}{done.stderr}"
        return done

    def jkiln(self, *arguments, **options):
        return self.run(JKILN, *arguments, **options)

    def javac(self, *arguments, **options):
        """The bundled javac itself: the oracle."""
        return self.run(jdk_tool("javac"), *QUICK_JVM, *arguments, **options)

    def java(self, *arguments, **options):
        return self.run(jdk_tool("java"), *arguments, **options)

    def same_as_javac(self, *arguments, ours=(), times=1, **options):
        """Runs javac, then jkiln `times` times, each on the folder as it is now, and compares all they do.

        After a failure jkiln must have changed nothing. Returns jkiln's last run.
        """
        before = self.tree()
        pristine = self.path.with_name(self.path.name + ".pristine")
        shutil.copytree(self.path, pristine, symlinks=True)
        expected = self.javac(*arguments, **options)
        files = before if expected.returncode else self.tree()
        for _ in range(times):
            for name, content in self.tree().items():
                if name not in before:
                    (self.path / name).unlink()
                elif content != before[name]:
                    shutil.copy2(pristine / name, self.path / name)
            actual = self.jkiln("javac", *ours, "--", *arguments, **options)
            assert (actual.stderr, actual.stdout) == (expected.stderr, expected.stdout)
            assert actual.returncode == expected.returncode
            found = self.tree()
            assert found.keys() == files.keys()
            assert [name for name in files if found[name] != files[name]] == []
        shutil.rmtree(pristine)
        return actual
