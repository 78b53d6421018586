load("//tools:cc.bzl", "library")

package(default_visibility = [
    "//:checks",
    "//src/cli:__pkg__",
])

library(
    name = "call_steps",
    deps = [
        ":recording",
        "//src/case:validate",
    ],
)

library(
    name = "file_cases",
    deps = [":type_cases"],
)

library(
    name = "last_calls",
    deps = [
        ":call_steps",
        ":pairing",
        ":type_copier",
    ],
)

library(
    name = "mistakes",
    deps = [
        ":type_copier",
        "//src/case:validate",
    ],
)

library(
    name = "pairing",
    deps = [":recording"],
)

library(
    name = "recording",
    deps = [
        "//src/case:line",
        "//src/model:node",
        "//src/model:reduction",
        "//src/tape",
    ],
)

library(
    name = "setup_of",
    deps = [
        ":recording",
        "//src/tune:tuning",
    ],
)

library(
    name = "type_cases",
    deps = [
        ":call_steps",
        ":type_copier",
        "//src/case:print",
    ],
)

library(
    name = "type_copier",
    deps = [
        ":recording",
        "//src/case",
    ],
)
