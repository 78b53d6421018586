load("//tools:cc.bzl", "library")

package(default_visibility = [
    "//:checks",
    "//src/campaign:__pkg__",
    "//src/cli:__pkg__",
    "//src/report:__pkg__",
])

library(
    name = "baseline",
    deps = [
        ":finding",
        ":finding_folder",
        ":out_dir",
        ":pattern_words",
        "//src/case:errors",
        "//src/case:line",
        "//src/case:parse",
        "//src/case:print",
        "//src/case:spelling",
        "//src/case:text_file",
    ],
)

library(
    name = "campaign_status",
    deps = [
        ":finding",
        ":run_record",
    ],
)

library(
    name = "claims",
    deps = [":out_dir"],
)

library(
    name = "finding",
    deps = [
        ":picture",
        "//src/case:fields",
    ],
)

library(
    name = "finding_folder",
    deps = [
        ":finding",
        ":json",
        ":whole_file",
        "//src/case:parse",
        "//src/case:text_file",
    ],
)

library(
    name = "json",
    deps = [
        ":campaign_status",
        "//src/case:errors",
        "//src/case:line",
        "//src/case:setup",
        "//src/case:text_file",
    ],
)

library(
    name = "out_dir",
    deps = [
        ":finding_folder",
        ":json",
        ":totals",
        ":whole_file",
        "//src/case:errors",
        "//src/case:parse",
        "//src/model:stable_hash",
    ],
)

library(
    name = "pattern_words",
    deps = [
        ":finding",
        "//src/case:line",
        "//src/case:text_file",
        "//src/steer:traits",
    ],
)

library(
    name = "picture",
)

library(
    name = "run_record",
    deps = [
        ":stats",
        "//src/model:unique_name",
    ],
)

library(
    name = "stats",
    deps = [
        "//src/case:fields",
        "//src/tune:proof",
    ],
)

library(
    name = "totals",
    deps = [":run_record"],
)

library(
    name = "versions",
    deps = [":finding"],
)

library(
    name = "whole_file",
    deps = [
        "//src/case:errors",
        "//src/model:unique_name",
    ],
)
