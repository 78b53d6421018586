"""The rules for one fuzz target."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")

def under_afl(name, library, mutator = None):
    """NAME_fuzzer_afl runs afl-fuzz on the target that `library` defines."""
    cc_binary(
        name = name + "_afl_target",
        deps = [library, "//src/engine:afl_main"],
    )
    native.sh_binary(
        name = name + "_fuzzer_afl",
        srcs = ["run_afl.sh"],
        args = [name, "$(rootpath %s_afl_target)" % name, "$(rootpath %s)" % mutator if mutator else "-"],
        data = [name + "_afl_target", "//corpus"] + ([mutator] if mutator else []),
    )

def mpi_fuzzer(name):
    """NAME_fuzzer for libFuzzer, NAME_fuzzer_afl, and NAME_corpus_test, all from NAME_fuzzer.cc.

    Args:
      name: one that subjects.cc knows.
    """
    cc_library(
        name = name,
        srcs = [name + "_fuzzer.cc"],
        deps = [":in_process"],
        alwayslink = True,
    )
    cc_binary(
        name = name + "_fuzzer",
        deps = [name, "//src/engine:custom_mutator", "@libfuzzer", "@mpi//:sanitizer_runtime"],
    )
    under_afl(name, name, ":libmutator_for_afl.so")
    native.sh_test(
        name = name + "_corpus_test",
        size = "small",
        srcs = ["replay_corpus.sh"],
        args = ["$(rootpath %s_fuzzer)" % name],
        data = [name + "_fuzzer", "//corpus"],
        # Bazel cannot see the library, so it must not reuse an earlier result.
        tags = ["external", "no-sanitize"],
    )
