load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools:cc.bzl", "STATIC_RUNTIME", "library")

package(default_visibility = [
    "//:checks",
    "//src/cli:__pkg__",
    "//src/launch:__pkg__",
    "//src/recording:__pkg__",
])

library(
    name = "call_shape",
    deps = [
        ":tape",
        "//src/model:node",
        "//src/record:layer",
    ],
)

library(
    name = "journal",
    deps = [
        ":call_shape",
        "//src/case:setup",
        "//src/model:copy_text",
    ],
)

library(
    name = "recorder",
    deps = [
        ":request_book",
        ":type_book",
    ],
)

library(
    name = "request_book",
    deps = [":tape"],
)

library(
    name = "tape",
    deps = ["//src/case:fields"],
)

library(
    name = "type_book",
    deps = [":journal"],
)

# Like the executor, it exports only C. Its name starts as those of MPI's own do, so it is never taken for a caller.
cc_binary(
    name = "libmpifuzz-recorder.so",
    srcs = ["intercept.cc"],
    additional_linker_inputs = ["exports.lds"],
    features = ["-default_link_libs"],
    linkopts = STATIC_RUNTIME + ["-Wl,--version-script=$(location exports.lds)"],
    linkshared = True,
    deps = [":recorder"],
)
