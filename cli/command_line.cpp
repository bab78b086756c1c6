#include "cli/command_line.hpp"

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <algorithm>

#include "cli/settings_file.hpp"
#include "storage/capture_info.hpp"

namespace sitekeep::cli {
namespace {

/// CLI11's help, with each option shown as just its name and value.
class PlainHelp : public CLI::Formatter {
 public:
  std::string make_option_opts(const CLI::Option* option) const override {
    const auto value = option->get_type_name();
    return value.empty() || option->get_positional() ? "" : " " + value;
  }
};

std::string spelling_of(const Option& option) {
  if (!option.positional) return "--" + option.name;
  return option.value_name.empty() ? option.name : option.value_name;
}

/// CLI11 only sorts the words by option; assign() gives them their meaning.
CLI::Option* declare(CLI::App& app, const Option& option) {
  const auto value = value_text(option);
  const auto help = value.empty() ? option.help : fmt::format("{} [{}]", option.help, value);
  if (std::holds_alternative<bool*>(option.target)) {
    return app.add_flag(spelling_of(option), help)->group(option.group);
  }
  auto* declared = app.add_option(option.positional ? option.name : spelling_of(option),
                                  CLI::callback_t{}, help);
  declared->type_name(option.value_name)->group(option.group)->take_all();
  if (option.positional && std::holds_alternative<std::vector<std::string>*>(option.target)) {
    declared->expected(1, -1)->allow_extra_args();
  }
  return declared;
}

std::string general_help(const std::vector<Command>& commands) {
  std::string text =
      "sitekeep captures a website, keeps every version, and packs a capture into a ZIP\n"
      "that anyone can check.\n\nUsage: sitekeep COMMAND [OPTIONS]\n\nCommands:\n";
  for (const auto& command : commands) {
    text += fmt::format("  {:<10}{}\n", command.name, command.summary);
  }
  return text +
         "\nExample:\n  sitekeep capture https://example.com/docs/\n\n"
         "'sitekeep COMMAND --help' lists a command's options; --version shows the version.\n"
         "Exit codes: 0 done, 1 failed or damage found, 2 wrong arguments, 3 done with gaps,\n"
         "75 try later, 130 and 143 interrupted.\n";
}

const Command& find_command(const std::vector<Command>& commands, const std::string& word) {
  std::vector<std::string> names;
  for (const auto& command : commands) {
    if (command.name == word) return command;
    names.push_back(command.name);
  }
  if (word.starts_with("http")) {
    throw std::invalid_argument{"a command comes first, as in: sitekeep capture " + word};
  }
  throw std::invalid_argument{
      fmt::format("the first argument must be a command ({}){}; see 'sitekeep --help'",
                  fmt::join(names, ", "), word.empty() ? "" : ", not '" + word + "'")};
}

/// `words` are in reverse order, as CLI11 takes them.
Invocation parse_command(const std::vector<Command>& commands, const Command& command,
                         std::vector<std::string> words) {
  Invocation invocation;
  auto options = command.options;
  std::ranges::copy(common_options(invocation.common), std::back_inserter(options));
  std::filesystem::path config;
  if (std::ranges::count(options, "config", &Option::name) == 0) {
    options.push_back({"config", "FILE", "Take settings from this TOML file", &config});
  }

  CLI::App app{command.summary, "sitekeep " + command.name};
  app.formatter(std::make_shared<PlainHelp>());
  app.get_formatter()->label("Positionals", "Arguments");
  app.set_help_flag("-h,--help", "Show this help");
  app.footer("Example:\n  " + command.example);
  std::vector<const CLI::Option*> declared;
  declared.reserve(options.size());
  for (const auto& option : options) declared.push_back(declare(app, option));

  try {
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    return {.text = app.help()};
  } catch (const CLI::ParseError& error) {
    throw std::invalid_argument{
        fmt::format("{}; see 'sitekeep {} --help'", error.what(), command.name)};
  }
  std::set<std::string> given;
  for (std::size_t i = 0; i < options.size(); ++i) {
    const bool is_setting = !options[i].positional || command.name == "capture";
    if (is_setting && declared[i]->count() > 0) given.insert(options[i].name);
    try {
      for (const auto& text : declared[i]->results()) assign(options[i], text);
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument{spelling_of(options[i]) + " " + error.what()};
    }
  }
  if (!config.empty()) apply_settings_file(config, commands, given, invocation.common);
  invocation.command = &command;
  return invocation;
}

}  // namespace

Invocation parse_command_line(const std::vector<Command>& commands,
                              const std::vector<std::string>& arguments) {
  const auto first = arguments.empty() ? std::string{} : arguments.front();
  if (first == "--version") return {.text = storage::software_name() + "\n"};
  if (first == "help" && arguments.size() > 1) {
    return parse_command(commands, find_command(commands, arguments[1]), {"--help"});
  }
  if (first == "--help" || first == "-h" || first == "help") {
    return {.text = general_help(commands)};
  }
  const auto& command = find_command(commands, first);
  return parse_command(commands, command, {arguments.rbegin(), arguments.rend() - 1});
}

}  // namespace sitekeep::cli
