load("//tools:cc.bzl", "library")

package(default_visibility = [
    "//:checks",
    "//src/campaign:__pkg__",
    "//src/cli:__pkg__",
])

library(
    name = "buffer_code",
    deps = [
        ":names",
        ":offset_loops",
        "//src/model:scalar_values",
        "//src/plan:failure",
        "//src/plan:images",
    ],
)

library(
    name = "declarations",
    deps = [
        ":layout",
        "//src/plan",
    ],
)

library(
    name = "emit_c",
    deps = [
        ":fold",
        ":statements",
        "//src/case",
        "//src/plan:failure",
        "//src/plan:planner",
    ],
)

library(
    name = "fold",
    deps = [
        ":declarations",
        ":formula",
    ],
)

library(
    name = "formula",
    deps = [":declarations"],
)

library(
    name = "layout",
)

library(
    name = "names",
    deps = [":declarations"],
)

library(
    name = "offset_loops",
    deps = [":layout"],
)

library(
    name = "statements",
    deps = [
        ":buffer_code",
        ":declarations",
        "//src/plan:failure",
    ],
)
