#include "cli/help/help_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/help/option_text.hpp"
#include "cli/output/wrapping.hpp"

namespace sitekeep::cli {
namespace {

/// One line of the screen is left for the shell's prompt.
constexpr std::ptrdiff_t kBriefLines = 23;
constexpr std::size_t kGistIndent = 24;
constexpr std::size_t kFullIndent = 6;

/// Broken only before a flag, and so that it can be pasted into a shell.
std::string example_lines(std::string example) {
  std::string lines;
  while (example.size() + 4 >= kScreenWidth) {
    const auto cut = example.rfind(" --", kScreenWidth - 6);
    if (cut == std::string::npos || cut < 2) break;
    lines.append("  ").append(example, 0, cut).append(" \\\n");
    example.replace(0, cut, " ");
  }
  return fmt::format("Example:\n{}  {}\n", lines, example);
}

std::string heading_of(const Command& command) {
  return fmt::format("{}.\n\nUsage: {}\n{}", command.summary, usage_of(command),
                     example_lines(command.example));
}

std::string gist_rows(const std::vector<Option>& options) {
  std::string rows;
  for (const auto& option : options) {
    rows += wrapped(fmt::format("  {:<{}}  ", synopsis_of(option), kGistIndent - 4),
                    gist_of(option), kGistIndent);
  }
  return rows;
}

std::string pointer_to_the_rest(const Command& command, std::size_t shown,
                                const std::vector<OptionGroup>& groups) {
  const auto start = fmt::format("'sitekeep {} --help-all' explains ", command.name);
  if (shown == command.options.size()) return wrapped("", start + "each of these in full.", 0);
  std::vector<std::string> titles;
  for (auto group = groups.begin() + 1; group != groups.end(); ++group)
    titles.push_back(group->title);
  return wrapped("",
                 fmt::format("{}these, and {} more{}{}.", start, command.options.size() - shown,
                             titles.empty() ? "" : ": ", fmt::join(titles, ", ")),
                 0);
}

}  // namespace

std::string general_help(const std::vector<Command>& commands) {
  std::string text =
      "sitekeep captures a website, keeps every version, and packs a capture into a\n"
      "ZIP that anyone can check. To set up your first site, run 'sitekeep init URL'.\n\n"
      "Usage: sitekeep COMMAND [OPTIONS]\n";
  std::string_view task;
  for (const auto& command : commands) {
    if (command.task != task) text += fmt::format("\n{}:\n", command.task);
    task = command.task;
    text += fmt::format("  {:<11}{}\n", command.name, command.summary);
  }
  return text + "\nExample:\n  sitekeep capture https://example.com/docs/\n\n" +
         wrapped("",
                 "'sitekeep COMMAND --help' shows a command's main flags, and --help-all explains "
                 "every one. --version shows the version, --manual prints the manual page, and "
                 "--completion bash|zsh prints a shell's completion.",
                 0) +
         wrapped("",
                 "Exit codes: 0 done, 1 failed or damage found, 2 wrong arguments or settings, 3 "
                 "done but something needs attention, 75 try later, 130 and 143 interrupted.",
                 0);
}

std::string brief_help(const Command& command) {
  const auto groups = groups_of(command);
  auto shown = groups.front().options;
  const auto is_own = [](const Option& option) {
    return option.name != "archive" && option.name != "config" && option.name != "json";
  };
  while (true) {
    auto text = fmt::format("{}\n{}\n{}", heading_of(command), gist_rows(shown),
                            pointer_to_the_rest(command, shown.size(), groups));
    const auto last = std::ranges::find_if(shown.rbegin(), shown.rend(), is_own);
    if (std::ranges::count(text, '\n') <= kBriefLines || last == shown.rend()) return text;
    shown.erase(std::next(last).base());
  }
}

std::string full_help(const Command& command) {
  const std::string indent(kFullIndent, ' ');
  auto text = heading_of(command);
  if (!command.about.empty()) text.append("\n").append(wrapped("", command.about, 0));
  for (const auto& group : groups_of(command)) {
    text += fmt::format("\n{}:\n", group.title);
    for (const auto& option : group.options) {
      text += fmt::format("  {}\n{}", synopsis_of(option),
                          wrapped(indent, explanation_of(option), kFullIndent));
      if (const auto facts = facts_of(option, command); !facts.empty())
        text += wrapped(indent, facts, kFullIndent);
    }
  }
  const auto kinds = kinds_of_value({command});
  if (!kinds.empty()) text += "\nHow values are typed:\n";
  for (const auto& [name, spelling] : kinds)
    text += wrapped(fmt::format("  {:<8}", name), spelling, 10);
  return text + "\n" +
         wrapped("",
                 "In a settings file, write key = \"value\", key = true for a flag without a "
                 "value, and key = [\"one\", \"two\"] for one that is repeated. Paths count from "
                 "that file's folder. To turn a key off for one run, type --flag=false.",
                 0);
}

std::string all_help(const std::vector<Command>& commands) {
  auto text = general_help(commands);
  for (const auto& command : commands)
    text += fmt::format("\n== sitekeep {}\n\n{}", command.name, full_help(command));
  return text;
}

}  // namespace sitekeep::cli
