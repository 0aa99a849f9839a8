"""Rules that give a JavaInfo or a JavaPluginInfo, and the compile that programs share with them."""

load(":actions.bzl", "TOOL_ATTRS", "jar", "javac")
load(":flags.bzl", "FlagInfo")

_LEVEL_OPTIONS = ["--release", "--source", "-source", "--target", "-target"]

def _libraries(doc):
    return attr.label_list(providers = [JavaInfo], doc = doc)

def _plugins(doc):
    return attr.label_list(providers = [JavaPluginInfo], cfg = "exec", doc = doc)

_RUNTIME_ATTRS = {
    "deps": _libraries("Libraries to compile against and run with."),
    "runtime_deps": _libraries("Libraries only to run with."),
    "data": attr.label_list(allow_files = True, doc = "Files for the runfiles."),
}

_EXPORT_ATTRS = {
    "exports": _libraries("Libraries that come with this one to its dependents."),
    "exported_plugins": _plugins("Processors that run on this library's direct dependents."),
    "neverlink": attr.bool(doc = "Whether to keep it off the class path at run time."),
}

COMPILE_ATTRS = TOOL_ATTRS | _RUNTIME_ATTRS | {
    "srcs": attr.label_list(allow_files = [".java", ".srcjar"], doc = "Sources, and jars of sources."),
    "resources": attr.label_list(allow_files = True, doc = "Files to put into the jar."),
    "resource_strip_prefix": attr.string(doc = "The part of each resource's path to leave out of its name."),
    "plugins": _plugins("Annotation processors and javac plugins."),
    "javacopts": attr.string_list(doc = "javac's options, split as a shell would. $(location) is expanded."),
    "_headers": attr.label(default = "//:headers"),
    "_release": attr.label(default = "//:release"),
}

def _infos(ctx, attribute, provider = JavaInfo):
    return [target[provider] for target in getattr(ctx.attr, attribute, [])]

def _merged_processors(datas):
    return struct(**{
        field: depset(transitive = [getattr(data, field) for data in datas])
        for field in ("processor_jars", "processor_classes", "processor_data")
    })

def _repository_path(file):
    return file.short_path.split("/", 2)[2] if file.short_path.startswith("../") else file.short_path

def _entry_name(file, prefix = ""):
    """As in java_library: the path below Maven's src/*/resources or src/*/java, or else below a Java root."""
    parts = _repository_path(file).split("/")
    if prefix:
        leading = prefix.strip("/").split("/")
        if parts[:len(leading)] != leading:
            fail("the resource %s is not under resource_strip_prefix '%s'" % (file.short_path, prefix))
        return "/".join(parts[len(leading):])
    folders = parts if file.is_directory else parts[:-1]
    ends = [at + 3 for at in range(len(folders) - 2) if folders[at] == "src" and folders[at + 2] in ("resources", "java")]
    ends += [at + 1 for at in range(len(folders)) if folders[at] in ("java", "javatests")]
    return "/".join(parts[ends[0] if ends else 0:])

def _resources(ctx):
    entries = {}
    for file in ctx.files.resources:
        name = _entry_name(file, ctx.attr.resource_strip_prefix)
        if entries.setdefault(name, file) != file:
            fail("the resources %s and %s are both named %s" % (entries[name].short_path, file.short_path, name))
    return entries

def _source_jar(ctx, stem):
    output = ctx.actions.declare_file(stem + "-src.jar")
    files = {_entry_name(file): file for file in ctx.files.srcs if file.extension != "srcjar"}
    jar(ctx, output, files, [file for file in ctx.files.srcs if file.extension == "srcjar"])
    return output

def _javac_options(ctx):
    options = [word for option in ctx.attr.javacopts for word in ctx.tokenize(ctx.expand_location(option, ctx.attr.data))]
    release = ctx.attr._release[FlagInfo].value
    has_level = any([word.partition("=")[0] in _LEVEL_OPTIONS for word in options])
    return options if has_level or not release else ["--release", str(release)] + options

def _file_stem(ctx, prefix):
    folder, slash, name = ctx.label.name.rpartition("/")
    return folder + slash + prefix + name

def compile(ctx, prefix = ""):
    """Registers a target's actions. Returns its jar, its JavaInfo and its output groups."""
    sources, resources, stem = ctx.files.srcs, _resources(ctx), _file_stem(ctx, prefix)
    deps = _infos(ctx, "deps")
    output = ctx.actions.declare_file(stem + ".jar")
    classes, headers = None, None
    if sources:
        class_path = depset(transitive = [dep.transitive_compile_time_jars for dep in deps], order = "preorder")
        plugins = _infos(ctx, "plugins", JavaPluginInfo) + deps
        options = _javac_options(ctx)

        # Resources join in a later action, so that editing one compiles nothing.
        classes = ctx.actions.declare_file(stem + "-class.jar") if resources else output
        headers = classes
        javac(ctx, classes, sources, class_path, _merged_processors([one.plugins for one in plugins]), options)
        if ctx.attr._headers[FlagInfo].value:
            headers = ctx.actions.declare_file(stem + "-hjar.jar")

            # A javac plugin names no processor, and cannot say whether it changes the API.
            shaping = [one.api_generating_plugins for one in plugins]
            if any([option.startswith("-Xplugin:") for option in options]):
                shaping = [one.plugins for one in plugins]
            javac(ctx, headers, sources, class_path, _merged_processors(shaping), options, headers_only = True)
    if classes != output:
        jar(ctx, output, resources, [classes] if classes else [])
    source_jar = _source_jar(ctx, stem)
    info = _java_info(ctx, output, headers, source_jar)
    return output, info, OutputGroupInfo(source_jars = [source_jar], headers = [headers] if headers else [])

def _java_info(ctx, output, compile_jar, source_jar):
    return JavaInfo(
        output_jar = output,
        compile_jar = compile_jar,
        source_jar = source_jar,
        neverlink = getattr(ctx.attr, "neverlink", False),
        deps = _infos(ctx, "deps"),
        runtime_deps = _infos(ctx, "runtime_deps"),
        exports = _infos(ctx, "exports"),
        exported_plugins = _infos(ctx, "exported_plugins", JavaPluginInfo),
    )

def runfiles(ctx):
    """The data of a target and of all that it runs with."""
    targets = ctx.attr.data + ctx.attr.deps + ctx.attr.runtime_deps + getattr(ctx.attr, "exports", [])
    return ctx.runfiles(ctx.files.data).merge_all([target[DefaultInfo].default_runfiles for target in targets])

def _jkiln_library(ctx):
    output, info, groups = compile(ctx, "lib")
    return [DefaultInfo(files = depset([output]), runfiles = runfiles(ctx)), info, groups]

jkiln_library = rule(
    _jkiln_library,
    doc = "Compiles Java sources to a jar.",
    attrs = COMPILE_ATTRS | _EXPORT_ATTRS,
    provides = [JavaInfo],
)

def _jkiln_plugin(ctx):
    output, info, groups = compile(ctx, "lib")
    plugin = JavaPluginInfo(
        runtime_deps = [info],
        processor_class = ctx.attr.processor_class or None,
        data = ctx.files.data,
        generates_api = ctx.attr.generates_api,
    )
    return [DefaultInfo(files = depset([output])), plugin, groups]

jkiln_plugin = rule(
    _jkiln_plugin,
    doc = "An annotation processor or a javac plugin, for the `plugins` of other targets.",
    attrs = COMPILE_ATTRS | {
        "processor_class": attr.string(doc = "The processor's class. A javac plugin has none."),
        "generates_api": attr.bool(default = True, doc = "Whether it must run for headers too."),
    },
    provides = [JavaPluginInfo],
)

def _jkiln_import(ctx):
    infos = [_java_info(ctx, file, file, ctx.file.srcjar) for file in ctx.files.jars]
    return [DefaultInfo(files = depset(ctx.files.jars), runfiles = runfiles(ctx)), java_common.merge(infos)]

jkiln_import = rule(
    _jkiln_import,
    doc = "Makes prebuilt jars a library.",
    attrs = _RUNTIME_ATTRS | _EXPORT_ATTRS | {
        "jars": attr.label_list(allow_files = [".jar"], mandatory = True, allow_empty = False),
        "srcjar": attr.label(allow_single_file = [".jar", ".srcjar"], doc = "Their sources, for IDEs."),
    },
    provides = [JavaInfo],
)
