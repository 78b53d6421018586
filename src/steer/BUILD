load("//tools:cc.bzl", "library")

package(default_visibility = [
    "//:checks",
    "//src/campaign:__pkg__",
    "//src/cli:__pkg__",
    "//src/executor:__pkg__",
    "//src/guide:__pkg__",
    "//src/launch:__pkg__",
    "//src/mutate:__pkg__",
    "//src/reduce:__pkg__",
    "//src/store:__pkg__",
    "//src/tune:__pkg__",
    "//src/wire:__pkg__",
])

library(
    name = "options",
    deps = ["//src/case"],
)

library(
    name = "step_traits",
    deps = [
        ":traits",
        "//src/case:workload",
        "//src/model:blocks",
    ],
)

library(
    name = "traits",
    textual_hdrs = ["traits.def"],
    deps = [
        ":options",
        "//src/case",
        "//src/case:errors",
        "//src/case:line",
        "//src/case:text_file",
    ],
)
