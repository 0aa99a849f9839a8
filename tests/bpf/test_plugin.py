"""The plugin's options, its outputs, and its place in builds."""

import random
import zipfile

import pytest

from benchmarks.bpf_objects import Elf, embedded_object
from tests.bpf.kernel_runs import EXAMPLES, PLUGIN, compile_programs, run_program

TASK = """
    package p;
    import jkiln.bpf.*;
    import jkiln.bpf.kernel.*;

    @BPF(license = "GPL")
    @Includes("stdint.h")
    public abstract class Task extends BPFProgram {
        @BPFFunction(section = "syscall")
        int run() {
            int file = 1, page = 2; // the kernel has types of these names
            return BPFHelpers.bpf_get_current_task_btf().val().mm.val().map_count + Shared.more(file * page);
        }

        public static void main(String[] args) {
            try (Task task = BPFProgram.load(Task.class)) {
                System.out.println(task.testRun("run") > 2);
            }
        }
    }
"""
SHARED = """
    package p;
    import jkiln.bpf.*;
    import jkiln.bpf.kernel.udphdr;

    class Shared {
        @BPFFunction static int more(int n) { return n + new udphdr().len; }
    }
"""
SOURCES = {"src/p/Task.java": TASK, "src/p/Shared.java": SHARED}


def test_kernel_types_are_made_on_demand_even_for_sources_that_javac_finds_itself(workspace):
    workspace.write(SOURCES)
    compile_programs(workspace, "-sourcepath", "src", "src/p/Task.java")
    kernel = set(workspace.tree("out/jkiln/bpf/kernel"))
    assert kernel == {"task_struct.class", "mm_struct.class", "udphdr.class"}
    assert Elf(embedded_object(workspace.tree("out")["p/TaskImpl.class"])).has_core_relocations()
    assert run_program(workspace, "p.Task", check=True).stdout == "true\n"


def test_outputs_do_not_depend_on_the_folder_or_on_where_javac_runs(workspace):
    workspace.write(
        {f"{folder}/{name}": text for folder in ("one", "other/deep") for name, text in SOURCES.items()}
    )
    arguments = ("javac", "--", f"{PLUGIN} dumpC=true", "-d", "out")
    workspace.jkiln(*arguments, *SOURCES, cwd="one", check=True)
    absolute = [workspace / "other/deep" / name for name in SOURCES]
    workspace.jkiln(*arguments, "-proc:full", *absolute, cwd="other/deep", check=True)  # in a sandbox
    assert workspace.tree("one") == workspace.tree("other/deep")
    assert b'#line 10 "p/Task.java"' in workspace.tree("one")["src/p/Task.bpf.c"]
    assert b"/tools/" not in embedded_object(workspace.tree("one")["out/p/TaskImpl.class"])


@pytest.mark.parametrize(
    ("argument", "written"), [("", []), (" dumpC=false", []), (" dumpC=my dump/all.c", ["my dump/all.c"])]
)
def test_the_c_is_written_only_where_it_is_asked_for(workspace, argument, written):
    workspace.jkiln("javac", "--jar", "a.jar", "--", PLUGIN + argument, EXAMPLES / "Events.java", check=True)
    assert sorted(workspace.tree()) == ["a.jar", *written]
    assert "EventsImpl.class" in zipfile.ZipFile(workspace / "a.jar").namelist()


@pytest.mark.parametrize(
    ("option", "told"),
    [
        (f"{PLUGIN} dump=true", "it takes dumpC=true"),
        ("-Aebpf.floder=c", "did you mean '-Aebpf.folder'"),
        ("-Aebpf.btf=nowhere", "cannot read kernel types from"),
        ("-Aebpf.btf=src/p/Task.java", "is not BTF"),
    ],
)
def test_bad_options_are_named(workspace, option, told):
    workspace.write(SOURCES)
    done = workspace.jkiln("javac", "--", PLUGIN, option, *SOURCES)
    assert done.returncode and told in done.stderr
    assert workspace.tree().keys() == SOURCES.keys()


def test_a_large_object_becomes_a_resource(workspace):
    noise = random.Random(1).randbytes(60_000).hex()
    table = ", ".join(f"0x{noise[at : at + 16]}" for at in range(0, len(noise), 16))
    big = TASK.replace("@Includes", "//").replace("int run() {", "int run() { return 3; } static final")
    big = (
        big[: big.index("static final")]
        + ' static final String EBPF_PROGRAM = "big.c";'
        + big[big.index("public static") :]
    )
    workspace.write({"Task.java": big, "big.c": f"u64 table[] = {{{table}}};"})
    compile_programs(workspace, "Task.java")
    assert workspace.tree("out")["p.Task.o"].startswith(b"\x7fELF")
    assert run_program(workspace, "p.Task", check=True).stdout == "true\n"


def test_tracing_arenas_and_schedulers_compile(workspace):
    compile_programs(workspace, EXAMPLES / "ArenaScheduler.java", EXAMPLES / "OpenTracer.java")
    scheduler, tracer = (
        Elf(embedded_object(workspace.tree("out")[f"{name}Impl.class"]))
        for name in ("ArenaScheduler", "OpenTracer")
    )
    entries = [name for name in scheduler.sections if name.startswith("struct_ops")]
    assert {name: "arena" in scheduler.addresses_loaded_in(name) for name in entries} == {
        "struct_ops.s/init": True,
        "struct_ops/enqueue": True,
        "struct_ops/dispatch": False,
        "struct_ops/running": True,
    }
    assert b"arena_fifo\0" in scheduler.content(".struct_ops.link")
    assert {"fentry/vfs_unlink", "tracepoint/syscalls/sys_enter_openat"} <= tracer.sections.keys()


def test_headers_and_incremental_compiles_take_the_plugin(workspace):
    workspace.write(SOURCES)
    command = ("javac", "--incremental", "--emit-abi", "abi.jar", "--", PLUGIN, "-d", "out", *SOURCES)
    workspace.jkiln(*command, check=True)
    workspace.write(
        {"src/p/Shared.java": SHARED.replace("n + new udphdr().len", "-100000").replace("udphdr", "*")}
    )
    workspace.jkiln(*command, check=True)
    assert run_program(workspace, "p.Task", check=True).stdout == "false\n"
    assert "udphdr.class" not in workspace.tree("out/jkiln/bpf/kernel")
    assert "p/Task.class" in zipfile.ZipFile(workspace / "abi.jar").namelist()


@pytest.mark.parametrize("processing", ["-proc:none", "-proc:full"])
def test_sources_and_headers_know_the_generated_class(workspace, processing):
    workspace.write(
        {
            "p/Text.java": """
                package p;
                import jkiln.bpf.*;
                @BPF(license = "GPL") public abstract class Text extends BPFProgram {
                    final GlobalVariable<@Size(8) String> text = new GlobalVariable<>("");
                    @BuiltinBPFFunction("7") abstract int seven();
                    @BPFFunction(section = "syscall") int run() {
                        return (int) BPFJ.bpf_snprintf(text.get(), "%d %s", seven(), "and more");
                    }
                }""",
            "p/User.java": """
                package p;
                public class User {
                    static TextImpl made = new TextImpl();
                    public static void main(String[] args) {
                        try (Text program = Text.load(Text.class)) {
                            System.out.println(program.testRun("run") + program.text.get());
                            System.out.println(new String(made.getByteCode(), 1, 3));
                        }
                    }
                }""",
        }
    )
    arguments = (processing, "p/Text.java", "p/User.java")
    compile_programs(workspace, *arguments)
    assert run_program(workspace, "p.User", check=True).stdout == "117 and m\nELF\n"
    workspace.jkiln("javac", "--abi-only", "--jar", "abi.jar", "--", PLUGIN, *arguments, check=True)
    workspace.jkiln("javac", "--", PLUGIN, "-cp", "abi.jar", "-d", "again", "p/User.java", check=True)
    assert workspace.tree("again") == {"p/User.class": workspace.tree("out")["p/User.class"]}


def test_a_nested_programs_class_can_be_named_and_is_in_headers(workspace):
    program = """
        @BPF(license = "GPL") %s static abstract class %s extends BPFProgram {
            %s() {}
            @BPFFunction(section = "syscall") int run() { return 7; }
        }"""
    seen, hidden = (
        program % (access, name, name) for access, name in (("public", "Seen"), ("private", "Hidden"))
    )
    user = """package p;
        public class User {
            public static void main(String[] args) {
                Outer.Middle.Seen made = new Outer$Middle$SeenImpl();
                System.out.println(new String(made.getByteCode(), 1, 3));
            }
        }"""
    outer = f"package p; import jkiln.bpf.*; public class Outer {{ interface Middle {{ {seen} }} {hidden} }}"
    workspace.write({"p/Outer.java": outer, "p/User.java": user})
    compile_programs(workspace, "p/Outer.java", "p/User.java")
    assert run_program(workspace, "p.User", check=True).stdout == "ELF\n"
    assert "p/Outer$HiddenImpl.class" in workspace.tree("out")
    workspace.jkiln("javac", "--abi-only", "--jar", "abi.jar", "--", PLUGIN, "p/Outer.java", check=True)
    for library, folder in (("abi.jar", "from-headers"), ("out", "from-classes")):
        workspace.jkiln("javac", "--", PLUGIN, "-cp", library, "-d", folder, "p/User.java", check=True)
        assert workspace.tree(folder) == {"p/User.class": workspace.tree("out")["p/User.class"]}


def test_the_template_builds_runs_and_follows_its_c_files(workspace):
    workspace.jkiln("init", "--template", "java-ebpf", check=True)
    assert workspace.jkiln("run", check=True).stdout == "The kernel says 42\n"
    assert [name for name in workspace.tree() if name.endswith("generated-sources/main/app/Main.bpf.c")]
    workspace.jkiln("idea", check=True)
    (module,) = (workspace / ".idea/jkiln").iterdir()
    assert "jkiln-bpf-runtime.jar!/" in module.read_text()
    main = workspace / "src/main/java/app/Main.java"
    builtin = 'static final String EBPF_PROGRAM = "factor.c";\n@BuiltinBPFFunction("FACTOR") abstract int factor();\n'
    main.write_text(
        main.read_text().replace("2 * x", "factor() * x").replace("    final Gl", builtin + "final Gl")
    )
    for factor in (3, 4):
        workspace.write({"factor.c": f"#define FACTOR {factor}"})
        workspace.jkiln("build", check=True)
    (jar,) = (name for name in workspace.tree() if name.endswith(".jar") and "dependencies" not in name)
    assert workspace.java("-jar", jar, check=True).stdout == "The kernel says 84\n"
