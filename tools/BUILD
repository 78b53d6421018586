exports_files(["install.sh"])

filegroup(
    name = "bazel_wrapper",
    srcs = [
        "bazel",
        "outside.bazelrc",
        "setup.sh",
    ],
    visibility = ["//tests/tools:__pkg__"],
)
