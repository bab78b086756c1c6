#include "cli/help/option_text.hpp"
#include "cli/options/settings_file.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace sitekeep::cli {
namespace {

/// Where the default begins that the help gives in words, or its end.
std::size_t start_of_default(const Option& option) {
  return option.help.ends_with(']') ? option.help.rfind(" [") : option.help.size();
}

std::string default_of(const Option& option) {
  const auto& help = option.help;
  if (const auto start = start_of_default(option); start < help.size())
    return help.substr(start + 2, help.size() - start - 3);
  if (auto value = value_text(option); !value.empty() || option.positional) return value;
  return std::holds_alternative<bool*>(option.target) ? "off" : "none";
}

}  // namespace

bool takes_many(const Option& option) {
  return std::holds_alternative<std::vector<std::string>*>(option.target);
}

std::string spelling_of(const Option& option) {
  if (!option.positional) return "--" + option.name;
  return option.value_name.empty() ? option.name : option.value_name;
}

std::string synopsis_of(const Option& option) {
  if (option.positional) return spelling_of(option) + (takes_many(option) ? "..." : "");
  return spelling_of(option) + (option.value_name.empty() ? "" : " " + option.value_name);
}

std::string gist_of(const Option& option) {
  return option.help.substr(0, std::min(option.help.find(". "), start_of_default(option)));
}

std::string explanation_of(const Option& option) {
  auto text = option.help.substr(0, start_of_default(option)) + '.';
  // A destination is a list only so that a second one can be refused.
  if (takes_many(option) && !option.positional && option.value_name != "DEST")
    text += " Repeat the flag to give several.";
  if (option.secret_after && option.value_name.find("SECRET") == std::string::npos)
    text += " The value may be given as a SECRET.";
  return text;
}

std::string facts_of(const Option& option, const Command& command) {
  std::vector<std::string> facts;
  if (const auto value = default_of(option); !value.empty())
    facts.push_back(fmt::format("Default: {}.", value));
  if (is_settings_key(option, command)) {
    facts.push_back(fmt::format("Settings key: {}.", option.name));
  } else if (!option.positional) {
    facts.emplace_back("It has no settings key.");
  }
  return fmt::to_string(fmt::join(facts, " "));
}

std::string usage_of(const Command& command) {
  auto usage = fmt::format("sitekeep {} [OPTIONS]", command.name);
  for (const auto& option : command.options) {
    if (option.positional) usage += " " + synopsis_of(option);
  }
  return usage;
}

std::vector<OptionGroup> groups_of(const Command& command) {
  std::vector<OptionGroup> groups{{Option{}.group, {}}};
  for (const auto& option : command.options) {
    auto group = std::ranges::find(groups, option.group, &OptionGroup::title);
    if (group == groups.end()) group = groups.insert(group, {option.group, {}});
    group->options.push_back(option);
  }
  std::ranges::stable_partition(groups.front().options, &Option::positional);
  return groups;
}

std::vector<KindOfValue> kinds_of_value(const std::vector<Command>& commands) {
  std::vector<KindOfValue> kinds{
      {"BYTES", "A size, as 5000, 500k, 1.5GB or 2GiB."},
      {"DATE",
       "A year, a month, a day or a moment, as 2026, 2026-12, 2026-12-25, '2026-12-25 14:30' or "
       "yesterday. It is in local time unless it names a zone. --from means the start of that "
       "time, and --at and --to its end, unless the flag says otherwise."},
      {"DEST", "A folder, or an address such as sftp://user@host/folder/ or s3://bucket/folder/."},
      {"ID", "The name of a capture, as `sitekeep list` shows it."},
      {"PERIOD", "A whole number with its unit, as 7y, '18 months' or 90d."},
      {"REGEX", "A regular expression in the syntax of RE2. It may match anywhere in the text."},
      {"SECRET",
       "The value itself, or env:NAME for an environment variable, or file:PATH for the first line "
       "of a file. Those two keep it out of the shell's history and the settings file."},
      {"TIME", "Seconds, as 30 or 0.5, or a number with its unit, as 250ms, 10min, 36h or 8d."}};
  std::erase_if(kinds, [&](const KindOfValue& kind) {
    const auto is_of_kind = [&](const Option& option) {
      return option.value_name == kind.name || option.value_name.ends_with("|" + kind.name) ||
             (kind.name == "SECRET" && option.secret_after);
    };
    return std::ranges::none_of(commands, [&](const Command& command) {
      return std::ranges::any_of(command.options, is_of_kind);
    });
  });
  return kinds;
}

}  // namespace sitekeep::cli
