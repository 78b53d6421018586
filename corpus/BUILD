filegroup(
    name = "corpus",
    srcs = glob([
        "**/*.case",
        "findings/*/finding.json",
    ]),
    visibility = ["//:__subpackages__"],
)

filegroup(
    name = "reproducers",
    srcs = glob(["findings/**"]),
    visibility = ["//props:__pkg__"],
)
