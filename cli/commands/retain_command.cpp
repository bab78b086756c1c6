#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/input/typed_period.hpp"
#include "cli/options/archive_choice.hpp"
#include "cli/options/history_choice.hpp"
#include "cli/options/ledger_arguments.hpp"
#include "cli/output/ledger_output.hpp"
#include "cli/output/output.hpp"
#include "storage/record/retention.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::cli {
namespace {

struct RetainArguments {
  std::string period;
  bool shorten = false;
  LedgerArguments ledger;
};

Exit show_retention(const storage::Snapshot& snapshot, bool json) {
  const auto* retention = storage::InForce{snapshot.ledger()}.retention;
  if (json) {
    print_json(
        {{"retention", retention != nullptr ? entry_json(*retention) : nlohmann::ordered_json{}}});
  } else if (retention != nullptr) {
    print_entry(*retention);
  } else {
    print_line("No retention period is set.");
  }
  return exit_after_reading(snapshot.ledger());
}

/// A period may be set before the first capture, so that it covers that one too.
storage::Archive archive_to_retain(const CommonOptions& common) {
  const auto& folder = common.archive;
  if (folder.empty() || (exists(folder) && !is_empty(folder))) return existing_archive(common);
  print_notes(
      {fmt::format("{} has no capture yet, so this begins a new archive there.", folder.string())});
  return storage::Archive{folder};
}

Exit run_retain(const RetainArguments& arguments, const CommonOptions& common) {
  if (arguments.period.empty() && (arguments.shorten || !arguments.ledger.reason.empty()))
    throw std::invalid_argument{"give the period, as --for 7y"};
  if (arguments.period.empty())
    return show_retention(storage::Snapshot{existing_archive(common)}, common.json);

  const auto typed = parse_typed_period(arguments.period);
  storage::action::Retain period{typed.months, typed.days};
  auto entry = arguments.ledger.entry(period);
  storage::Writer writer{archive_to_retain(common)};
  const auto snapshot = writer.lock_ledger();
  const storage::InForce in_force{snapshot.ledger()};
  const auto* earlier = in_force.period();
  const auto now = current_time();
  period.shortened = earlier != nullptr && storage::start_of_period(period, now) >
                                               storage::start_of_period(*earlier, now);
  if (period.shortened && !arguments.shorten) {
    throw storage::Forbidden{
        fmt::format("the retention period is {} (entry {}); to make it shorter, add --shorten",
                    storage::period_in_words(*earlier), in_force.retention->sequence)};
  }
  entry.action = period;
  print_new_entry(writer.append(std::move(entry)), common.json);
  return Exit::done;
}

}  // namespace

Command retain_command() {
  const auto arguments = std::make_shared<RetainArguments>();
  return {"retain", "Set or show how long each version must be kept",
          "sitekeep retain --for 7y --reason 'SEC 17a-4' --archive example.com",
          arguments->ledger.with_options(
              {typed_only({"for", "PERIOD",
                           "As 7y, 18 months or 90d, from when a version was last seen",
                           &arguments->period}),
               typed_only({"shorten", "", "Allow a shorter period than the one in force",
                           &arguments->shorten})}),
          [arguments](const CommonOptions& common) { return run_retain(*arguments, common); }};
}

}  // namespace sitekeep::cli
