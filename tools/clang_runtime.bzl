"""Clang's runtime libraries, for programs that GCC links."""

_IMPORT = 'cc_import(name = "{0}", static_library = "{0}.a", alwayslink = True, visibility = ["//visibility:public"])\n'

def import_runtime(ctx, runtime, name):
    """Brings a runtime into a repository.

    Args:
      ctx: of the repository's rule.
      runtime: as in libclang_rt.RUNTIME.
      name: for the target.

    Returns:
      The target, as a line for BUILD.
    """
    arch = ctx.execute(["uname", "-m"]).stdout.strip()
    path = ctx.execute(["clang-22", "-print-file-name=libclang_rt.%s-%s.a" % (runtime, arch)]).stdout.strip()
    if not path.startswith("/"):
        fail("Clang's %s runtime is missing. Install clang-22 and libclang-rt-22-dev." % runtime)
    ctx.symlink(path, name + ".a")
    return _IMPORT.format(name)

libfuzzer = repository_rule(
    implementation = lambda ctx: ctx.file("BUILD", import_runtime(ctx, "fuzzer", "libfuzzer")),
    local = True,
)
