"""The actions: each runs one jkiln command, in a worker or with a params file."""

load(":flags.bzl", "FlagInfo")

TOOL_ATTRS = {
    "_jkiln": attr.label(default = "@jkiln_toolchain//:bundle/jkiln", allow_single_file = True),
    "_compiler": attr.label(default = "@jkiln_toolchain//:compiler"),
    "_empty_jar": attr.label(default = "@jkiln_toolchain//:empty", allow_single_file = True),
    "_incremental": attr.label(default = "//:incremental"),
}

def _arguments(ctx):
    args = ctx.actions.args()
    args.use_param_file("@%s", use_always = True)
    args.set_param_file_format("multiline")
    return args

def _run(ctx, command, args, inputs, output, mnemonic, doing):
    ctx.actions.run(
        executable = ctx.file._jkiln,
        arguments = command + [args],
        inputs = inputs,
        tools = ctx.attr._compiler.files,
        outputs = [output],
        env = {"LC_ALL": "C.UTF-8"},
        mnemonic = mnemonic,
        progress_message = doing + " %{output}",
        execution_requirements = {
            "supports-workers": "1",
            "supports-multiplex-workers": "1",
            "supports-multiplex-sandboxing": "1",
            "supports-worker-cancellation": "1",
            "worker-key-mnemonic": "Jkiln",  # so that headers and classes come from one process
        },
    )

def javac(ctx, output, sources, libraries, processors, options, headers_only = False):
    """Compiles `sources` to the jar `output`. `processors` is a JavaPluginData."""
    args = _arguments(ctx)
    if headers_only:
        args.add("--abi-only")
    args.add("--jar", output)
    args.add("--")

    # No path is left to its default: in the current folder javac would find files that are no inputs.
    separator = ctx.configuration.host_path_separator
    if any([source.basename == "module-info.java" for source in sources]):
        args.add("-classpath", ctx.file._empty_jar)
        args.add_joined("--module-path", libraries, join_with = separator)
    else:
        args.add_joined("-classpath", libraries or [ctx.file._empty_jar], join_with = separator)
        args.add("-sourcepath", ctx.file._empty_jar)

    args.add_joined("-processorpath", processors.processor_jars, join_with = separator)
    args.add_joined("-processor", processors.processor_classes, join_with = ",")
    if not processors.processor_classes:
        args.add("-proc:none")
    args.add_all(["-g", "-encoding", "UTF-8"] + options)
    args.add_all(sources, map_each = _source_path)
    named = [file for file in ctx.files.data if any([file.path in option for option in options])]
    _run(
        ctx,
        ["javac"] + (["--incremental"] if ctx.attr._incremental[FlagInfo].value else []),
        args,
        depset(
            sources + named + [ctx.file._empty_jar],
            transitive = [libraries, processors.processor_jars, processors.processor_data],
        ),
        output,
        "JkilnHeaders" if headers_only else "JkilnCompile",
        "Compiling the headers" if headers_only else "Compiling",
    )

def _source_path(file):
    """javac would read a name that starts with one of these as an option or an argument file."""
    return "./" + file.path if file.path[0] in "-@" else file.path

def jar(ctx, output, entries = {}, merged = [], libraries = depset(), main_class = None):
    """Writes the jar `output`. `entries` maps names to files, or to folders that an action fills."""
    args = _arguments(ctx)
    args.add("--output", output)
    if main_class:
        args.add("--main-class", main_class)
    args.add_all(merged, format_each = "--merge=%s")
    args.add_all(libraries, format_each = "--library=%s")
    args.add("--")
    for name, file in entries.items():
        args.add_all([file], map_each = _entry(name, file.path), allow_closure = True)
    inputs = depset(entries.values() + merged, transitive = [libraries])
    _run(ctx, ["jar"], args, inputs, output, "JkilnJar", "Packing")

def _entry(name, path):
    return lambda file: [(name + file.path.removeprefix(path)).lstrip("/"), file.path]
