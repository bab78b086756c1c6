#include "cli/help/manual_page.hpp"

#include <fmt/format.h>

#include "cli/help/option_text.hpp"
#include "cli/output/fill_template.hpp"
#include "common/base/programs.hpp"
#include "embedded/manual_man.hpp"
#include "storage/record/capture_info.hpp"

namespace sitekeep::cli {
namespace {

/// A line of text that roff sets as it is, so that an example can be pasted into a shell.
std::string roff_line(std::string_view text) {
  static const std::map<char, std::string_view> kEscapes{
      {'\\', "\\e"},  {'-', "\\-"},   {'\'', "\\(aq"}, {'`', "\\(ga"},
      {'^', "\\(ha"}, {'~', "\\(ti"}, {'\n', "\n\\&"}};
  std::string line = "\\&";
  for (const char c : text) {
    const auto escape = kEscapes.find(c);
    line += escape == kEscapes.end() ? std::string_view{&c, 1} : escape->second;
  }
  return line;
}

std::string manual_section(const Command& command) {
  auto text =
      fmt::format(".SS {}\n{}.\n.PP\n.RS\n.EX\n{}\n.EE\n.RE\n", roff_line(usage_of(command)),
                  roff_line(command.summary), roff_line(command.example));
  if (!command.about.empty()) text += fmt::format(".PP\n{}\n", roff_line(command.about));
  for (const auto& group : groups_of(command)) {
    text += fmt::format(".PP\n\\fI{}\\fR\n", roff_line(group.title));
    for (const auto& option : group.options) {
      text += fmt::format(".TP\n\\fB{}\\fR\n{}\n{}\n", roff_line(synopsis_of(option)),
                          roff_line(explanation_of(option)), roff_line(facts_of(option, command)));
    }
  }
  return text;
}

}  // namespace

std::string manual_page(const std::vector<Command>& commands) {
  std::string sections;
  std::string_view task;
  for (const auto& command : commands) {
    if (command.task != task) sections += fmt::format(".SH COMMANDS: {}\n", command.task);
    task = command.task;
    sections += manual_section(command);
  }
  std::string values;
  for (const auto& [name, spelling] : kinds_of_value(commands))
    values += fmt::format(".TP\n.B {}\n{}\n", name, roff_line(spelling));
  return fill_template(embedded::kManualMan,
                       {{"software", software_name()}, {"commands", sections}, {"values", values}});
}

}  // namespace sitekeep::cli
