load("//tools:cc.bzl", "library")

package(default_visibility = [
    "//:checks",
    "//src/campaign:__pkg__",
    "//src/cli:__pkg__",
])

library(
    name = "buffer_code",
    deps = [
        ":layout",
        ":names",
        "//src/model:scalar_values",
        "//src/plan:failure",
        "//src/plan:images",
    ],
)

library(
    name = "emit_c",
    deps = [
        ":buffer_code",
        ":layout",
        "//src/case",
        "//src/plan:failure",
        "//src/plan:planner",
    ],
)

library(
    name = "layout",
)

library(
    name = "names",
    deps = ["//src/plan"],
)
