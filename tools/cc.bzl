"""The project's conventions for C++ targets."""

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

# For programs that run on machines without our compiler. Goes with features = ["-default_link_libs"].
STATIC_RUNTIME = ["-l:libstdc++.a", "-static-libgcc", "-lm"]

# Code that mostly waits for ranks or files.
_DRIVER = ["campaign", "cli", "emit", "instrument", "launch", "recording", "report", "store", "tune"]
DRIVER_COPTS = ["-O1"]

# Where the ranks spend their time. Only the executor is optimized at link time; all else takes the plain code.
_EXECUTOR = ["case", "executor", "generate", "model", "plan", "steer"]
EXECUTOR_COPTS = ["-flto", "-ffat-lto-objects"]

# Test code is mostly templates, which take longer to optimize than to run.
TEST_COPTS = ["-O0"]

def _with_precompiled(name, copts, deps):
    header = "//tools/precompiled:" + name
    return {"copts": copts + ["-include", "$(execpath %s)" % header], "deps": deps + [header]}

def _options(deps):
    top, _, rest = native.package_name().partition("/")
    if top == "tests":
        return _with_precompiled("test", TEST_COPTS, deps)
    if top == "src" and rest in _DRIVER:
        return _with_precompiled("driver", DRIVER_COPTS, deps)
    return {"copts": EXECUTOR_COPTS if rest in _EXECUTOR else [], "deps": deps}

def library(name, srcs = [], hdrs = None, deps = [], **kwargs):
    """A library of NAME.h and, if there is one, NAME.cc. Any may use fmt."""
    cc_library(
        name = name,
        srcs = srcs + native.glob([name + ".cc"], allow_empty = True),
        hdrs = [name + ".h"] if hdrs == None else hdrs,
        linkstatic = True,
        **(_options(deps + ["//third_party/fmt"]) | kwargs)
    )

def gtest(name, srcs = None, deps = [], linkopts = [], size = "small", **kwargs):
    """A GoogleTest program, by default of NAME.cc."""
    cc_test(
        name = name,
        srcs = srcs or [name + ".cc"],
        linkopts = linkopts + ["-lgmock", "-lgtest_main", "-lgtest"],
        size = size,
        **(_with_precompiled("test", TEST_COPTS, deps) | kwargs)
    )
