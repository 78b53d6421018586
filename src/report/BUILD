load("//tools:cc.bzl", "library")

package(default_visibility = [
    "//:checks",
    "//src/campaign:__pkg__",
    "//src/cli:__pkg__",
])

library(
    name = "coverage",
    deps = [":markdown"],
)

library(
    name = "figures",
    srcs = [
        "memory_figure.cc",
        "plot_figure.cc",
        "timeline_figure.cc",
    ],
    deps = [
        ":markup",
        "//src/case",
        "//src/case:collectives",
        "//src/case:traffic",
        "//src/store:picture",
    ],
)

library(
    name = "junit",
    deps = [":markup"],
)

library(
    name = "layout",
    deps = [
        "//src/case:print",
        "//src/model:entries",
        "//src/plan",
        "//src/plan:failure",
        "//src/store:picture",
    ],
)

library(
    name = "markdown",
    deps = [
        ":phrases",
        "//src/store:finding",
    ],
)

library(
    name = "markup",
    deps = ["//src/store:json"],
)

library(
    name = "page",
    deps = [
        ":figures",
        ":layout",
        ":markup",
        ":page_assets",
        ":phrases",
        "//src/case:parse",
        "//src/store:finding",
        "//src/store:stats",
        "//src/store:versions",
    ],
)

library(
    name = "page_assets",
)

library(
    name = "phrases",
    deps = [
        ":privacy",
        "//src/store:finding",
        "//src/store:versions",
    ],
)

library(
    name = "privacy",
)

library(
    name = "summary",
    deps = [
        ":markdown",
        ":page",
        "//src/store:baseline",
        "//src/store:out_dir",
    ],
)
