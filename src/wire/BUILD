load("//tools:cc.bzl", "library")

package(default_visibility = [
    "//:checks",
    "//src/campaign:__pkg__",
    "//src/cli:__pkg__",
    "//src/engine:__pkg__",
    "//src/executor:__pkg__",
    "//src/launch:__pkg__",
    "//src/mutate:__pkg__",
])

library(
    name = "case_codec",
    deps = ["//src/case"],
)

library(
    name = "channel",
    deps = ["//src/case:errors"],
)

library(
    name = "confine_protocol",
)

library(
    name = "control",
    deps = [
        ":counters",
        ":edges",
        "//src/case:parse",
        "//src/case:validate",
        "//src/generate:swarm",
        "//src/plan:failure",
        "//src/steer:traits",
    ],
)

library(
    name = "counters",
    deps = ["//src/plan:calls"],
)

library(
    name = "edges",
)

library(
    name = "exchange",
)

library(
    name = "map_shared",
)

library(
    name = "relay",
    deps = [":control"],
)

library(
    name = "system_counters",
)
