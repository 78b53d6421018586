load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools:cc.bzl", "STATIC_RUNTIME")

# May use any part of the product. Within src/, each package names the few that may use it.
package_group(
    name = "checks",
    packages = [
        "//bench/...",
        "//fuzz/...",
        "//props/...",
        "//tests/...",
    ],
)

cc_binary(
    name = "mpifuzz",
    features = ["-default_link_libs"],
    linkopts = STATIC_RUNTIME,
    visibility = ["//tests:__subpackages__"],
    deps = ["//src/cli"],
)

sh_binary(
    name = "install",
    srcs = ["//tools:install.sh"],
    args = ["$(rootpath :mpifuzz)"],
    data = [":mpifuzz"],
)
