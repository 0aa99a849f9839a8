"""A toolchain for Bazel's own Java rules. The test links `jvm`, `ijar` and `singlejar` here from Bazel's package."""

java_runtime(
    name = "runtime",
    srcs = glob(["jvm/bin/java*", "jvm/lib/**", "jvm/conf/**"]),
    java = "jvm/bin/java",
    version = 25,
)

java_toolchain(
    name = "compiler",
    forcibly_disable_header_compilation = True,
    genclass = "javabuilder.sh",
    ijar = "ijar",
    java_runtime = ":runtime",
    javabuilder = "javabuilder.sh",
    javac_supports_multiplex_workers = False,
    javac_supports_workers = False,
    proguard_allowlister = "javabuilder.sh",
    singlejar = "singlejar",
    tools = glob(["jvm/bin/ja*"]),
)

toolchain(
    name = "compiler_toolchain",
    toolchain = ":compiler",
    toolchain_type = "@bazel_tools//tools/jdk:toolchain_type",
)

toolchain(
    name = "runtime_toolchain",
    toolchain = ":runtime",
    toolchain_type = "@bazel_tools//tools/jdk:runtime_toolchain_type",
)
