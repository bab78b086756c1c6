#include "cli/help/completion.hpp"

#include <fmt/format.h>

#include "cli/help/option_text.hpp"
#include "cli/output/fill_template.hpp"
#include "cli/output/quoting.hpp"
#include "embedded/completion_bash.hpp"
#include "embedded/completion_zsh.hpp"

namespace sitekeep::cli {
namespace {

/// What a shell can offer as an option's value.
struct Offer {
  enum class Kind { nothing, words, files, folders };
  Kind kind = Kind::nothing;
  std::string words;
};

Offer offer_for(const Option& option) {
  if (const auto* choice = std::get_if<Choice>(&option.target)) {
    return {Offer::Kind::words, fmt::format("{}", fmt::join(choice->words, " "))};
  }
  // An argument that names a folder may stand for a settings file too.
  if (option.value_name == "DIR" && !option.positional) return {Offer::Kind::folders};
  const bool names_files = std::holds_alternative<std::filesystem::path*>(option.target) ||
                           option.value_name.starts_with("DIR") || option.value_name == "SITES" ||
                           option.value_name.ends_with("PATH") ||
                           option.value_name.ends_with("FILE") || option.value_name == "DEST";
  return {names_files ? Offer::Kind::files : Offer::Kind::nothing};
}

std::string bash_action(const Offer& offer) {
  switch (offer.kind) {
    case Offer::Kind::words:
      return "words=" + shell_word(offer.words);
    case Offer::Kind::files:
      return "compopt -o default";
    case Offer::Kind::folders:
      return "compopt -o dirnames";
    case Offer::Kind::nothing:
      break;
  }
  return ":";
}

std::string zsh_action(const Offer& offer) {
  switch (offer.kind) {
    case Offer::Kind::words:
      return "(" + offer.words + ")";
    case Offer::Kind::files:
      return "_files";
    case Offer::Kind::folders:
      return "_files -/";
    case Offer::Kind::nothing:
      break;
  }
  return " ";
}

/// The branches for "COMMAND FLAG", "COMMAND -" (a flag is being typed) and "COMMAND" (an
/// argument).
std::string bash_branches(const Command& command) {
  std::string branches;
  std::string flags = "--help --help-all";
  Offer argument;
  for (const auto& option : command.options) {
    if (option.positional) {
      argument = offer_for(option);
      continue;
    }
    flags += " " + spelling_of(option);
    if (option.value_name.empty()) continue;
    branches += fmt::format("    '{} {} '*) {} ;;\n", command.name, spelling_of(option),
                            bash_action(offer_for(option)));
  }
  return branches + fmt::format("    '{0} '*' -') words={1} ;;\n    '{0} '*) {2} ;;\n",
                                command.name, shell_word(flags), bash_action(argument));
}

/// A specification for _arguments; see zshcompsys(1).
std::string zsh_specification(const Option& option) {
  const auto value =
      fmt::format(":{}:{}", escape_each(option.value_name, ":"), zsh_action(offer_for(option)));
  const std::string repeat = takes_many(option) ? "*" : "";
  if (option.positional) return repeat + value;
  const auto help = "[" + escape_each(gist_of(option), "[]:\\") + "]";
  return repeat + spelling_of(option) + (option.value_name.empty() ? help : "=" + help + value);
}

std::string zsh_branch(const Command& command) {
  auto branch = fmt::format("  {})\n    specifications=(\n", command.name);
  for (const auto& option : command.options) {
    branch += "      " + shell_word(zsh_specification(option)) + "\n";
  }
  return branch + "    ) ;;\n";
}

}  // namespace

std::string bash_completion(const std::vector<Command>& commands) {
  std::string names;
  std::string branches;
  for (const auto& command : commands) {
    names += command.name + " ";
    branches += bash_branches(command);
  }
  return fill_template(embedded::kCompletionBash, {{"commands", names}, {"branches", branches}});
}

std::string zsh_completion(const std::vector<Command>& commands) {
  std::string names;
  std::string branches;
  for (const auto& command : commands) {
    names += "  " + shell_word(command.name + ":" + command.summary) + "\n";
    branches += zsh_branch(command);
  }
  return fill_template(embedded::kCompletionZsh, {{"commands", names}, {"branches", branches}});
}

}  // namespace sitekeep::cli
