"""Headers that GCC reads once, and not again for each source."""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")

def _compile(ctx, toolchain, header, result):
    features = cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain, requested_features = ctx.features)
    action = {"feature_configuration": features, "action_name": "c++-compile"}
    variables = cc_common.create_compile_variables(
        feature_configuration = features,
        cc_toolchain = toolchain,
        source_file = header.path,
        output_file = result.path,
        user_compile_flags = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts + ctx.attr.copts + ["-xc++-header"],
        quote_include_directories = depset(["."]),
        use_pic = True,
    )
    ctx.actions.run(
        executable = cc_common.get_tool_for_action(**action),
        arguments = cc_common.get_memory_inefficient_command_line(variables = variables, **action),
        inputs = depset([header, ctx.file._last], transitive = [toolchain.all_files]),
        outputs = [result],
        use_default_shell_env = True,
    )

def _precompiled_impl(ctx):
    header = ctx.actions.declare_file(ctx.label.name + ".h")
    lines = ["#include <%s>\n" % name for name in ctx.attr.includes] + ['#include "%s"\n' % ctx.file._last.path]
    ctx.actions.write(header, "".join(lines))
    files = [header, ctx.file._last]
    toolchain = find_cpp_toolchain(ctx)

    # Clang's would hold the paths of one sandbox.
    if toolchain.compiler != "clang":
        files.append(ctx.actions.declare_file(header.basename + ".gch"))
        _compile(ctx, toolchain, header, files[-1])
    return [
        DefaultInfo(files = depset([header])),
        CcInfo(compilation_context = cc_common.create_compilation_context(headers = depset(files))),
    ]

precompiled = rule(
    implementation = _precompiled_impl,
    attrs = {
        "copts": attr.string_list(doc = "Those of its users. With others, GCC reads the headers as usual."),
        "includes": attr.string_list(),
        "_last": attr.label(default = ":no_std_format.inc", allow_single_file = True),
    },
    fragments = ["cpp"],
    toolchains = use_cpp_toolchain(),
)
