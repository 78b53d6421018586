"""Clang's runtime libraries, for programs that GCC links."""

def runtime_linkopts(ctx, name):
    """Finds a runtime.

    Args:
      ctx: of a repository rule.
      name: as in libclang_rt.NAME.

    Returns:
      The options that link all of it.
    """
    arch = ctx.execute(["uname", "-m"]).stdout.strip()
    path = ctx.execute(["clang-22", "-print-file-name=libclang_rt.%s-%s.a" % (name, arch)]).stdout.strip()
    if not path.startswith("/"):
        fail("Clang's %s runtime is missing. Install clang-22 and libclang-rt-22-dev." % name)
    return ["-Wl,--whole-archive,%s,--no-whole-archive" % path]

_LIBFUZZER = 'cc_library(name = "libfuzzer", linkopts = {}, visibility = ["//visibility:public"])\n'

libfuzzer = repository_rule(
    implementation = lambda ctx: ctx.file("BUILD", _LIBFUZZER.format(runtime_linkopts(ctx, "fuzzer"))),
    local = True,
)
