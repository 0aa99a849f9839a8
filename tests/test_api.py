import sys

import pytest

from jkiln import api


@pytest.mark.parametrize("server", [True, False])
def test_diagnostics_are_data(workspace, server):
    workspace.write({"src/A.java": "class A {\n\tMissing m;\n}"})
    result = api.javac(["src/A.java"], directory=workspace.path, server=server)
    assert not result.ok and result.files == ()
    assert result.stderr == workspace.javac("src/A.java").stderr
    [found] = result.diagnostics
    assert (found.severity, found.path, found.line, found.column) == (api.Severity.ERROR, "src/A.java", 2, 2)
    assert (found.code, found.source_line) == ("compiler.err.cant.resolve.location", "\tMissing m;")
    assert found.message.startswith("cannot find symbol\n")


def test_a_success_lists_its_files(workspace):
    workspace.write({"A.java": "class A {}"})
    result = api.javac(["-d", workspace / "out", "A.java"], directory=workspace.path, jar="a.jar")
    assert result.ok and result.files == (str(workspace / "out/A.class"), str(workspace / "a.jar"))


def test_jkilns_own_errors_are_raised(workspace):
    with pytest.raises(api.JkilnError, match="cannot read the manifest nope"):
        api.javac(["A.java"], directory=workspace.path, jar="a.jar", manifest="nope")


SLOW_EXIT = """
import time
from jkiln import api
from jkiln.jvm import host

class Lingering:
    def __del__(self, sleep=time.sleep):
        sleep(1)

assert api.javac(["-d", "out", "A.java"], incremental=True, server=False).ok
java, lingering = host.java_class, Lingering()
gc = java("java.lang.System").class_.getMethod("gc")
collect = java("java.lang.invoke.MethodHandles").publicLookup().unreflect(gc)
task = java("java.lang.invoke.MethodHandleProxies").asInterfaceInstance(java("java.lang.Runnable"), collect)
milliseconds = java("java.util.concurrent.TimeUnit").MILLISECONDS
java("java.util.concurrent.CompletableFuture").delayedExecutor(400, milliseconds).execute(task)
"""


def test_a_collection_while_the_callers_python_ends(workspace):
    workspace.write({"A.java": "class A {}"})
    done = workspace.run(sys.executable, "-c", SLOW_EXIT)
    assert (done.returncode, done.stderr) == (0, "")
