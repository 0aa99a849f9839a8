load("//private:flags.bzl", "bool_flag", "int_flag")

package(default_visibility = ["//visibility:public"])

# Whether dependents compile against headers, which are made by an action of their own.
bool_flag(
    name = "headers",
    build_setting_default = True,
)

# Whether a worker recompiles only the sources that an edit reaches.
bool_flag(
    name = "incremental",
    build_setting_default = True,
)

# The --release of targets whose javacopts name no level. 0 is the compiler's own.
int_flag(
    name = "release",
    build_setting_default = 0,
)
