"""The project's conventions for C++ targets."""

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

# For programs that run on machines without our compiler. Goes with features = ["-default_link_libs"].
STATIC_RUNTIME = ["-l:libstdc++.a", "-static-libgcc", "-lm"]

def library(name, srcs = [], deps = [], **kwargs):
    """A library of NAME.h and, if there is one, NAME.cc. Any may use fmt."""
    cc_library(
        name = name,
        srcs = srcs + native.glob([name + ".cc"], allow_empty = True),
        hdrs = [name + ".h"],
        deps = deps + ["//third_party/fmt"],
        linkstatic = True,
        **kwargs
    )

def gtest(name, srcs = None, linkopts = [], size = "small", **kwargs):
    """A GoogleTest program, by default of NAME.cc."""
    cc_test(
        name = name,
        srcs = srcs or [name + ".cc"],
        # Test code is mostly templates, which take longer to optimize than to run.
        copts = ["-O0"],
        linkopts = linkopts + ["-lgmock", "-lgtest_main", "-lgtest"],
        size = size,
        **kwargs
    )
