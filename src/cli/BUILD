load("//tools:cc.bzl", "library")

package(default_visibility = ["//:checks"])

library(
    name = "batch_script",
    deps = [
        "//src/case:errors",
        "//src/launch:deadline",
        "//src/launch:shell_words",
    ],
)

library(
    name = "campaign_options",
    deps = [
        ":quantities",
        ":targets",
        "//src/campaign",
    ],
)

library(
    name = "commands",
)

library(
    name = "display",
    deps = [
        ":status_line",
        "//src/campaign",
    ],
)

library(
    name = "manual",
    deps = ["//src/launch:shell_words"],
)

library(
    name = "option_checks",
    deps = [
        "//src/case:line",
        "//src/case:setup",
    ],
)

library(
    name = "quantities",
    deps = ["//src/case:errors"],
)

library(
    name = "recording_notes",
    deps = [
        ":display",
        "//src/recording:mistakes",
    ],
)

library(
    name = "replay_rows",
    deps = [
        "//src/campaign:baseline",
        "//src/campaign:describe",
        "//src/case:errors",
        "//src/case:print",
        "//src/launch:frame_names",
        "//src/store:finding_folder",
        "//src/store:out_dir",
    ],
)

library(
    name = "status_line",
    deps = ["//src/launch:deadline"],
)

library(
    name = "targets",
    deps = [
        ":commands",
        "//src/campaign:known_bugs",
        "//src/case",
        "//src/case:errors",
        "//src/launch:transports",
        "//src/store:baseline",
        "//src/store:finding",
    ],
)

library(
    name = "cli",
    srcs = [
        "accept.cc",
        "build_mpi.cc",
        "doctor.cc",
        "emit_c.cc",
        "fuzz.cc",
        "main.cc",
        "merge.cc",
        "minimize.cc",
        "record.cc",
        "replay.cc",
        "report.cc",
        "status.cc",
        "submit.cc",
    ],
    hdrs = [],
    visibility = ["//:__pkg__"],
    deps = [
        ":batch_script",
        ":campaign_options",
        ":commands",
        ":display",
        ":manual",
        ":option_checks",
        ":recording_notes",
        ":replay_rows",
        ":status_line",
        ":targets",
        "//src/campaign:comparison",
        "//src/campaign:confirm",
        "//src/campaign:describe",
        "//src/campaign:join",
        "//src/campaign:known_bugs",
        "//src/campaign:recall",
        "//src/campaign:replay",
        "//src/campaign:reproducer",
        "//src/campaign:tracer",
        "//src/case:errors",
        "//src/case:parse",
        "//src/case:print",
        "//src/case:validate",
        "//src/emit:emit_c",
        "//src/generate:features",
        "//src/guide:cover",
        "//src/instrument:recipe",
        "//src/instrument:source_tree",
        "//src/launch:cores",
        "//src/launch:resources",
        "//src/launch:slowness",
        "//src/recording:file_cases",
        "//src/recording:last_calls",
        "//src/recording:setup_of",
        "//src/recording:type_cases",
        "//src/report:junit",
        "//src/report:markdown",
        "//src/report:page",
        "//src/store:out_dir",
        "//src/store:versions",
        "//src/store:whole_file",
        "//src/wire:system_counters",
    ],
)
