filegroup(
    name = "corpus",
    srcs = glob(["**/*.case"]),
    visibility = ["//:__subpackages__"],
)
