exports_files([
    "install.sh",
    "softroce",
])

filegroup(
    name = "softroce_parts",
    srcs = [
        "setup.sh",
        "softroce-init.sh",
    ],
    visibility = ["//tests/e2e:__pkg__"],
)

filegroup(
    name = "bazel_wrapper",
    srcs = [
        "bazel",
        "outside.bazelrc",
        "setup.sh",
    ],
    visibility = ["//tests/tools:__pkg__"],
)
