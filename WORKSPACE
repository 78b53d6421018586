workspace(name = "mpifuzz")

load("//tools:clang_runtime.bzl", "libfuzzer")
load("//tools:mpi_home.bzl", "mpi_home", "mpi_library")
load("//tools/package:old_glibc.bzl", "old_glibc")

# Bazel would download these three unless they are named here.
local_repository(
    name = "rules_cc",
    path = "/usr/share/bazel/rules/cc",
)

local_repository(
    name = "bazel_skylib",
    path = "/usr/share/bazel/tools/skylib",
)

local_repository(
    name = "rules_python",
    path = "third_party/rules_python",
)

libfuzzer(name = "libfuzzer")

mpi_home(name = "mpi_home")

mpi_library(name = "mpi")

old_glibc(name = "old_glibc")
