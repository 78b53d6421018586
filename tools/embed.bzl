"""Puts files into an executable, as the table that src/launch/resources.cc reads."""

_OPTION = "//command_line_option:"

def _for_ranks_impl(settings, _attr):
    suffix = settings[_OPTION + "platform_suffix"]
    return {
        _OPTION + "copt": [flag for flag in settings[_OPTION + "copt"] if not flag.startswith("-fsanitize")],
        _OPTION + "features": [],
        _OPTION + "platform_suffix": "ranks" if suffix else suffix,
    }

# The embedded programs run among the user's MPI processes, which have no sanitizer runtime. In a build without
# sanitizers this changes nothing, so they share their objects with the driver.
_SETTINGS = [_OPTION + name for name in ["copt", "features", "platform_suffix"]]
_for_ranks = transition(implementation = _for_ranks_impl, inputs = _SETTINGS, outputs = _SETTINGS)

_ENTRY = """
.section .rodata
path{i}: .asciz "{path}"
begin{i}: .incbin "{file}"
end{i}:
.section .data.rel.ro, "aw"
.quad path{i}, begin{i}, end{i}
"""

def _embed_impl(ctx):
    files = [(f.basename, f) for f in ctx.files.programs] + [(f.short_path, f) for f in ctx.files.sources]
    text = '.section .data.rel.ro, "aw"\n.balign 8\n.globl mpifuzz_embedded_files\nmpifuzz_embedded_files:\n'
    for i, (path, file) in enumerate(files):
        text += _ENTRY.format(i = i, path = path, file = file.path)
    assembly = ctx.actions.declare_file(ctx.label.name + ".s")
    ctx.actions.write(assembly, text + '.quad 0, 0, 0\n.section .note.GNU-stack, "", %progbits\n')
    output = ctx.actions.declare_file(ctx.label.name + ".pic.o")
    ctx.actions.run_shell(
        command = 'as "$1" -o "$2"',
        arguments = [assembly.path, output.path],
        inputs = [assembly] + [file for _, file in files],
        outputs = [output],
        use_default_shell_env = True,
    )
    return [DefaultInfo(files = depset([output]))]

embed = rule(
    implementation = _embed_impl,
    attrs = {
        "programs": attr.label_list(cfg = _for_ranks, doc = "Unpacked under their base names."),
        "sources": attr.label_list(allow_files = True, doc = "Unpacked under their paths in the checkout."),
    },
)
