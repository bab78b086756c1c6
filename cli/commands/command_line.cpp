#include "cli/commands/command_line.hpp"

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <algorithm>

#include "cli/help/completion.hpp"
#include "cli/help/help_text.hpp"
#include "cli/help/manual_page.hpp"
#include "cli/help/option_text.hpp"
#include "cli/options/nearest_name.hpp"
#include "cli/options/settings_file.hpp"
#include "common/base/programs.hpp"
#include "storage/record/capture_info.hpp"

namespace sitekeep::cli {
namespace {

/// The command, with the options that every command takes added to its own.
Command with_common_options(Command command, CommonOptions& common, std::filesystem::path& config) {
  auto& options = command.options;
  std::ranges::copy_if(
      common_options(common), std::back_inserter(options),
      [&](const Option& each) { return command.takes_archive || each.name != "archive"; });
  if (std::ranges::count(options, "config", &Option::name) == 0) {
    options.push_back(typed_only({"config", "FILE",
                                  "Take the site and its settings from this file. `sitekeep init` "
                                  "writes one. A flag that you type wins over its key in the file",
                                  &config}));
  }
  return command;
}

/// What `describe` makes of the commands, each with all of its options.
std::string describe_commands(std::vector<Command> commands,
                              std::string (*describe)(const std::vector<Command>&)) {
  CommonOptions common;
  std::filesystem::path config;
  for (auto& command : commands) command = with_common_options(command, common, config);
  return describe(commands);
}

std::string completion_for(const std::vector<Command>& commands, const std::string& shell) {
  if (shell == "bash") return describe_commands(commands, bash_completion);
  if (shell == "zsh") return describe_commands(commands, zsh_completion);
  throw std::invalid_argument{"--completion expects bash or zsh"};
}

/// CLI11 only sorts the words by option; assign() gives them their meaning.
CLI::Option* declare(CLI::App& app, const Option& option) {
  if (std::holds_alternative<bool*>(option.target)) return app.add_flag(spelling_of(option));
  auto* declared =
      app.add_option(option.positional ? option.name : spelling_of(option), CLI::callback_t{});
  declared->type_name(option.value_name)->take_all();
  if (option.positional && takes_many(option)) declared->expected(1, -1)->allow_extra_args();
  return declared;
}

void note_flag(const Option& option, const std::string& value, std::vector<std::string>& flags) {
  if (option.positional || option.name == "archive" || option.name == "json" ||
      option.name == "config")
    return;
  flags.push_back(value.empty() ? spelling_of(option) : spelling_of(option) + "=" + value);
  if (value.empty()) flags.emplace_back();
}

const Command& find_command(const std::vector<Command>& commands, const std::string& word) {
  std::vector<std::string> names{"--help", "--help-all", "--version", "--manual", "--completion"};
  for (const auto& command : commands) {
    if (command.name == word) return command;
    names.push_back(command.name);
  }
  if (word.starts_with("http")) {
    throw std::invalid_argument{"a command comes first, as in: sitekeep capture " + word};
  }
  if (const auto nearest = nearest_name(word, names)) {
    throw std::invalid_argument{fmt::format(
        "there is no command '{}'; did you mean {}? 'sitekeep --help' lists the commands", word,
        *nearest)};
  }
  throw std::invalid_argument{
      fmt::format("{}; 'sitekeep --help' lists the commands",
                  word.empty() ? "name a command, as in: sitekeep init https://example.com/"
                               : "there is no command '" + word + "'")};
}

/// Throws for the first of the words that nothing has taken, if it is close to one of the flags.
void refuse_mistyped_flag(const Command& command, const std::vector<std::string>& left_over) {
  std::vector<std::string> names{"help", "help-all"};
  for (const auto& option : command.options) {
    if (!option.positional) names.push_back(option.name);
  }
  for (const auto& word : left_over) {
    const auto flag = word.substr(0, word.find('='));  // The value may be a secret.
    const auto dashes = flag.find_first_not_of('-');
    if (dashes == 0 || dashes == std::string::npos) continue;
    const auto name = flag.substr(dashes);
    const auto nearest = nearest_name(name, names);
    // After one dash, it may as well be a word that a search is to leave out.
    if (!nearest || (dashes == 1 && *nearest != name)) continue;
    throw std::invalid_argument{fmt::format(
        "{0} has no flag {1}; did you mean --{2}? 'sitekeep {0} --help-all' lists its flags",
        command.name, flag, *nearest)};
  }
}

/// `words` are in reverse order, as CLI11 takes them.
Invocation parse_command(const std::vector<Command>& commands, const Command& command,
                         std::vector<std::string> words) {
  Invocation invocation;
  std::filesystem::path config;
  const auto whole = with_common_options(command, invocation.common, config);
  const auto& options = whole.options;

  CLI::App app;
  app.set_help_all_flag("--help-all");
  std::vector<const CLI::Option*> declared;
  declared.reserve(options.size());
  for (const auto& option : options) declared.push_back(declare(app, option));

  try {
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    return {.text = brief_help(whole)};
  } catch (const CLI::CallForAllHelp&) {
    return {.text = full_help(whole)};
  } catch (const CLI::ParseError& error) {
    refuse_mistyped_flag(whole, app.remaining());
    throw std::invalid_argument{
        fmt::format("{}; see 'sitekeep {} --help'", error.what(), command.name)};
  }
  std::set<std::string> given;
  for (std::size_t i = 0; i < options.size(); ++i) {
    const bool is_setting = !options[i].positional || command.name == "capture";
    if (is_setting && declared[i]->count() > 0) given.insert(options[i].name);
    try {
      for (const auto& text : declared[i]->results()) {
        assign(options[i], text);
        note_flag(options[i], text, invocation.common.flags);
      }
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument{spelling_of(options[i]) + " " + error.what()};
    }
  }
  if (!config.empty()) apply_settings_file(config, commands, given, invocation.common);
  invocation.common.config = config;
  invocation.command = &command;
  return invocation;
}

}  // namespace

Invocation parse_command_line(const std::vector<Command>& commands,
                              const std::vector<std::string>& arguments) {
  const auto first = arguments.empty() ? std::string{} : arguments.front();
  if (first == "--version") return {.text = software_name() + "\n"};
  if (first == "--help-all") return {.text = describe_commands(commands, all_help)};
  if (first == "--manual") return {.text = describe_commands(commands, manual_page)};
  if (first == "--completion") return {.text = completion_for(commands, arguments.back())};
  if (first == "help" && arguments.size() > 1) {
    return parse_command(commands, find_command(commands, arguments[1]), {"--help-all"});
  }
  if (first == "--help" || first == "-h" || first == "help") {
    return {.text = general_help(commands)};
  }
  const auto& command = find_command(commands, first);
  return parse_command(commands, command, {arguments.rbegin(), arguments.rend() - 1});
}

}  // namespace sitekeep::cli
