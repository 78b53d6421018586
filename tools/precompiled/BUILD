load("//tools:cc.bzl", "DRIVER_COPTS", "TEST_COPTS")
load(":precompiled.bzl", "precompiled")

package(default_visibility = ["//visibility:public"])

COMMON = [
    "algorithm",
    "bitset",
    "chrono",
    "deque",
    "filesystem",
    "fmt/format.h",
    "fstream",
    "functional",
    "map",
    "memory",
    "mutex",
    "set",
    "variant",
    "vector",
]

precompiled(
    name = "driver",
    copts = DRIVER_COPTS,
    includes = COMMON,
)

precompiled(
    name = "test",
    copts = TEST_COPTS,
    includes = COMMON + [
        "gmock/gmock.h",
        "gtest/gtest.h",
    ],
)
