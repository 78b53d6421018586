load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools:cc.bzl", "STATIC_RUNTIME")
load("//tools/package:old_glibc.bzl", "for_old_glibc")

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

# The package is a second whole build, so `//...` leaves it out.
for_old_glibc(
    name = "portable_mpifuzz",
    program = ":mpifuzz",
    tags = ["manual"],
)

filegroup(
    name = "shared_files",
    srcs = glob(["docs/*.md"]) + [
        "CHANGELOG.md",
        "LICENSE",
        "README.md",
        "//corpus",
        "//corpus:reproducers",
        "//profiles",
    ],
)

genrule(
    name = "package",
    srcs = [
        ":portable_mpifuzz",
        ":shared_files",
    ],
    outs = ["mpifuzz.tar.gz"],
    cmd = "$(location //tools/package:make-tarball.sh) $@ $(location //tools:install.sh) " +
          "$(location :portable_mpifuzz) $(locations :shared_files)",
    tags = ["manual"],
    tools = [
        "//tools:install.sh",
        "//tools/package:make-tarball.sh",
    ],
    visibility = ["//tests:__subpackages__"],
)
