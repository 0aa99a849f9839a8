"""Each library depends on one of the other kind, and each kind of processor runs in the other kind of library."""

load("@rules_jkiln//:defs.bzl", "jkiln_binary", "jkiln_library", "jkiln_plugin")

jkiln_library(
    name = "bottom",
    srcs = ["Bottom.java"],
    data = ["mark.txt"],
    javacopts = ["-Amark=$(location mark.txt)"],
    plugins = [":native_stamp"],
)

java_library(
    name = "middle",
    srcs = ["Middle.java"],
    plugins = [":stamp"],
    exports = [":bottom"],
    deps = [":bottom"],
)

jkiln_binary(
    name = "top",
    srcs = ["Top.java"],
    javacopts = ["--release 25"],
    main_class = "mixed.Top",
    deps = [":middle"],
)

jkiln_plugin(
    name = "stamp",
    srcs = ["Stamp.java"],
    processor_class = "mixed.Stamp",
)

java_plugin(
    name = "native_stamp",
    srcs = ["Stamp.java"],
    generates_api = True,
    processor_class = "mixed.Stamp",
)
