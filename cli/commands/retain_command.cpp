#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/input/typed_period.hpp"
#include "cli/jobs/many_sites.hpp"
#include "cli/jobs/prompt_replication.hpp"
#include "cli/jobs/retention_run.hpp"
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
  std::vector<std::string> places;
};

Exit show_retention(const storage::Snapshot& snapshot, bool json) {
  const auto* retention = storage::InForce{snapshot.abridged_ledger()}.retention;
  const LedgerDoubts doubts{snapshot, snapshot.abridged_ledger()};
  if (json) {
    print_json(
        {{"retention", retention != nullptr ? entry_json(*retention) : nlohmann::ordered_json{}}});
  } else if (retention != nullptr) {
    print_entry(*retention);
  } else {
    doubts.print_none("No retention period is set. To set one, add --for 7y --reason TEXT.");
  }
  return doubts.tell();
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
  if (arguments.period.empty())
    return show_retention(storage::Snapshot{existing_archive(common)}, common.json);

  const auto typed = parse_typed_period(arguments.period);
  storage::action::Retain period{typed.months, typed.days};
  auto entry = arguments.ledger.entry(period);
  storage::Writer writer{archive_to_retain(common)};
  const auto snapshot = writer.lock_ledger();
  const storage::InForce in_force{snapshot.abridged_ledger()};
  const auto* earlier = in_force.period();
  period.shortened = earlier != nullptr && is_shorter(period, *earlier);
  if (period.shortened && !arguments.shorten) {
    throw storage::Forbidden{
        fmt::format("the retention period is {} (entry {}); to make it shorter, add --shorten",
                    storage::period_in_words(*earlier), in_force.retention->sequence)};
  }
  entry.action = period;
  if (period.shortened && in_force.retention->reason == kRetentionBySettings) {
    print_notes(
        {"Change `retention` in the site's settings too. Otherwise the next capture sets the "
         "longer period again."});
  }
  print_new_entry(writer.append(std::move(entry)), common.json);
  return Exit::done;
}

Exit retain_sites(const RetainArguments& arguments, CommonOptions common,
                  const CommandTable& commands) {
  const bool only_shows = arguments.period.empty();
  if (only_shows && (arguments.shorten || !arguments.ledger.reason.empty()))
    throw std::invalid_argument{"give the period, as --for 7y"};
  auto sites = several_sites(arguments.places, common, commands);
  if (sites.empty()) {
    const auto run = [&](const CommonOptions& site) { return run_retain(arguments, site); };
    return then_replicating({.run = run}, commands).run(common);
  }
  if (only_shows) return print_for_each_site(sites, "retain", common, "Read the ledger of");
  if (arguments.places.empty() && common.archive.empty()) {
    throw std::invalid_argument{
        "this folder holds several sites. To set the period of them all, name the folder, as in: "
        "sitekeep retain . --for 7y --reason TEXT"};
  }
  // What is wrong for every site is said once.
  static_cast<void>(parse_typed_period(arguments.period));
  static_cast<void>(arguments.ledger.entry(storage::action::Retain{}));
  return print_for_each_site(sites, "retain", common, "Set the period of");
}

}  // namespace

Command retain_command(const CommandTable& commands) {
  const auto arguments = std::make_shared<RetainArguments>();
  return {
      "retain",
      "Set or show how long each version must be kept",
      "sitekeep retain --for 7y --reason 'SEC 17a-4' /srv/sites",
      arguments->ledger.with_options({sites_argument(arguments->places),
                                      typed_only({"for", "PERIOD",
                                                  "Keep each version this long after it was last "
                                                  "seen. It needs --reason [only show the period]",
                                                  &arguments->period}),
                                      typed_only({"shorten", "",
                                                  "Allow a shorter period than the one in force. "
                                                  "The ledger records that it was shortened",
                                                  &arguments->shorten})}),
      [arguments, commands](const CommonOptions& common) {
        return retain_sites(*arguments, common, commands);
      },
      "The period is an entry of the ledger, and no capture can expire before it has passed. "
      "Without --for, the "
      "command shows the period in force. The key `retention` in a site's settings can also set or "
      "lengthen the period, but only this command can shorten it."};
}

}  // namespace sitekeep::cli
