#pragma once

#include <string>
#include <vector>

#include "cli/options/command.hpp"

// The words for an option, which the help, the manual page and the completions share.

namespace sitekeep::cli {

/// Whether the option may be given several times, each adding a value.
[[nodiscard]] bool takes_many(const Option& option);

/// "--depth", or "URL" for an argument.
[[nodiscard]] std::string spelling_of(const Option& option);

/// "--depth N", or "URL..." for an argument that may be repeated.
[[nodiscard]] std::string synopsis_of(const Option& option);

/// The first sentence of the option's help, without its full stop.
[[nodiscard]] std::string gist_of(const Option& option);

/// All of its help, as sentences.
[[nodiscard]] std::string explanation_of(const Option& option);

/// Its default, and its key in the settings file. It may be empty for an argument.
[[nodiscard]] std::string facts_of(const Option& option, const Command& command);

/// "sitekeep capture [OPTIONS] URL...".
[[nodiscard]] std::string usage_of(const Command& command);

struct OptionGroup {
  std::string title;
  std::vector<Option> options;
};

/// The arguments and the options without a group of their own, then each further group.
[[nodiscard]] std::vector<OptionGroup> groups_of(const Command& command);

struct KindOfValue {
  std::string name;  ///< As "DATE".
  std::string spelling;
};

/// How to type each kind of value that one of the commands takes, unless that is obvious.
[[nodiscard]] std::vector<KindOfValue> kinds_of_value(const std::vector<Command>& commands);

}  // namespace sitekeep::cli
