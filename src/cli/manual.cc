#include "src/cli/manual.h"

#include <fmt/format.h>

#include "src/launch/shell_words.h"

namespace mpifuzz {
namespace {

constexpr std::string_view kManPage = R"(.TH MPIFUZZ 1 "" "{version}"
.SH NAME
mpifuzz \- find bugs in MPI libraries
.SH SYNOPSIS
.B mpifuzz
.I COMMAND
.RI [ OPTION ]...
.SH DESCRIPTION
.B mpifuzz
generates valid MPI programs, runs them on an installed library, and checks every byte against its own model.
Each bug is minimized to a C program that has been seen to fail.
It needs only that library and a C compiler.
.SH COMMANDS
{commands}.SH EXIT STATUS
0 if nothing was found, 1 for findings, 2 for bad input, and 125 if it could not test.
.SH FILES
.TP
.I DIR/findings/ID/
A finding: input.case, repro.c, report.md and finding.json.
.TP
.I ${{XDG_CACHE_HOME:\-~/.cache}}/mpifuzz/
The programs that run as ranks. It may be deleted between runs.
.SH EXAMPLES
.EX
mpifuzz fuzz \-\-mpi /opt/mpich \-\-time 10m \-\-out results
mpifuzz submit \-\-workers 16 \-\-time 24h \-\-out results \-\- \-\-exclusive
mpifuzz status results
.EE
.SH SEE ALSO
The manual in docs/, which the package has under share/mpifuzz/.
)";

constexpr std::string_view kBash = R"sh(_mpifuzz() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words=
  if ((COMP_CWORD == 1)); then
    words='{commands} --help --version'
  elif [[ $word == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{options}    esac
  else
    case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD - 1]}}" in
{choices}    esac
  fi
  # Of a list, the last item is completed.
  local head=${{word%"${{word##*,}}"}}
  mapfile -t COMPREPLY < <(compgen -P "$head" -W "$words" -- "${{word##*,}}")
}}
complete -o default -F _mpifuzz mpifuzz
)sh";

constexpr std::string_view kZsh = R"(#compdef mpifuzz
if ((CURRENT == 2)); then
  local -a names=(
{commands}  )
  _describe command names
  return
fi
shift words
((CURRENT--))
case $words[1] in
{arguments}esac
)";

std::string Escaped(const std::string& text, std::string_view special) {
  std::string escaped;
  for (const char c : text) {
    if (special.contains(c)) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string Roff(const std::string& text) { return "\\&" + Escaped(text, "-\\"); }

}  // namespace

std::string ManPage(const std::string& version, const std::vector<CommandHelp>& commands) {
  std::string text;
  for (const CommandHelp& command : commands) {
    text += fmt::format(".SS {}\n{}.\n", Roff(command.name), Roff(command.about));
    for (const auto& [name, value, about, choices] : command.options)
      text += fmt::format(".TP\n\\fB{}\\fR{}\\fI{}\\fR\n{}.\n", Roff(name), name.empty() ? "" : " ",
                          Roff(value), Roff(about));
  }
  return fmt::format(kManPage, fmt::arg("version", version), fmt::arg("commands", text));
}

std::string BashCompletion(const std::vector<CommandHelp>& commands) {
  std::vector<std::string> names;
  std::string options, choices;
  for (const CommandHelp& command : commands) {
    names.push_back(command.name);
    std::string own = "--help";
    for (const OptionHelp& option : command.options) {
      if (!option.name.empty()) own += " " + option.name;
      if (!option.choices.empty())
        choices +=
            fmt::format("      '{} {}') words='{}' ;;\n", command.name,
                        option.name.empty() ? command.name : option.name, fmt::join(option.choices, " "));
    }
    options += fmt::format("      {}) words='{}' ;;\n", command.name, own);
  }
  return fmt::format(kBash, fmt::arg("commands", fmt::format("{}", fmt::join(names, " "))),
                     fmt::arg("options", options), fmt::arg("choices", choices));
}

std::string ZshCompletion(const std::vector<CommandHelp>& commands) {
  std::string names, arguments;
  for (const CommandHelp& command : commands) {
    names += fmt::format("    {}\n", ShellWord(command.name + ":" + command.about));
    arguments += fmt::format("  {}) _arguments", command.name);
    for (const auto& [name, value, about, choices] : command.options) {
      const std::string action = choices.empty() ? "_files" : fmt::format("({})", fmt::join(choices, " "));
      arguments +=
          " \\\n    " + ShellWord(fmt::format(
                            "*{}{}", name.empty() ? "" : fmt::format("{}[{}]", name, Escaped(about, "[]:")),
                            value.empty() ? "" : fmt::format(":{}:{}", value, action)));
    }
    arguments += " ;;\n";
  }
  return fmt::format(kZsh, fmt::arg("commands", names), fmt::arg("arguments", arguments));
}

}  // namespace mpifuzz
