#include <algorithm>
#include <csignal>

#include "cli/commands/command_line.hpp"
#include "cli/commands/commands.hpp"
#include "cli/jobs/prompt_replication.hpp"
#include "cli/jobs/replica_witness.hpp"
#include "cli/jobs/settings_alert.hpp"
#include "cli/output/failure.hpp"
#include "cli/output/output.hpp"
#include "common/content/documents/document_child.hpp"
#include "common/content/outline/page_parser.hpp"

namespace sitekeep::cli {
namespace {

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  const auto add = [&](const std::string& task, std::vector<Command> members) {
    for (auto& command : members) {
      command.task = task;
      commands.push_back(std::move(command));
    }
  };
  const auto on_ledger = [](LedgerUse use, Command command) {
    return asking_replicas(then_replicating(std::move(command), all_commands), use, all_commands);
  };
  const auto sending = [](Command command) {
    return asking_replicas(std::move(command), LedgerUse::sending, all_commands);
  };
  add("Every day",
      {capture_command(all_commands), status_command(all_commands), search_command(all_commands),
       serve_command(all_commands), on_ledger(LedgerUse::adding, review_command())});
  add("Set up a site", {init_command(), check_command(all_commands), notify_command(),
                        schedule_command(all_commands), import_command()});
  add("See what a site said, and what changed",
      {changes_command(), diff_command(), history_command(), cat_command(), list_command(),
       score_command()});
  add("Hand over evidence", {sending(report_command()), sending(exhibit_command(all_commands)),
                             audit_command(all_commands), sending(deliver_command())});
  add("Keep records, and remove them",
      {asking_replicas(retain_command(all_commands), LedgerUse::adding, all_commands),
       on_ledger(LedgerUse::adding, hold_command()),
       on_ledger(LedgerUse::removing, expire_command()),
       on_ledger(LedgerUse::removing, erase_command()), log_command(all_commands)});
  add("Guard against damage and loss",
      {verify_command(all_commands), replicate_command(), restore_command()});
  return commands;
}

Exit run_program(const std::vector<std::string>& arguments) {
  if (arguments.size() == 1 && arguments.front() == content::kPageParserArgument) {
    content::serve_page_parser();
    return Exit::done;
  }
  if (arguments.size() == 2 && arguments.front() == content::kDocumentReaderArgument)
    return static_cast<Exit>(content::serve_document_reader(arguments.back()));
  // Known before parsing, so that wrong arguments get their answer in JSON too.
  const bool json = std::ranges::count(arguments, "--json") > 0;
  bool is_well_typed = false;
  try {
    const auto commands = all_commands();
    const auto invocation = parse_command_line(commands, arguments);
    is_well_typed = true;
    if (invocation.command) return invocation.command->run(invocation.common);
    print_text(invocation.text);
    return Exit::done;
  } catch (const std::exception& error) {
    const auto* wrong = dynamic_cast<const SettingsError*>(&error);
    const auto exit = exit_for(error);
    if (exit == Exit::usage && (wrong != nullptr || is_well_typed) &&
        arguments.front() == "capture") {
      record_refused_capture(arguments);
      if (wrong != nullptr) tell_of_wrong_settings(*wrong, arguments);
    }
    print_failure(message_of(error), exit, json);
    return exit;
  }
}

}  // namespace
}  // namespace sitekeep::cli

int main(int argc, char** argv) {
  // A closed pipe or socket, or a file past its size limit, is then an error with a message.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  return static_cast<int>(sitekeep::cli::run_program({argv + 1, argv + argc}));
}
