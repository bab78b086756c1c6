#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/input/typed_period.hpp"
#include "cli/options/archive_choice.hpp"
#include "cli/options/ledger_arguments.hpp"
#include "cli/output/ledger_output.hpp"
#include "cli/output/output.hpp"
#include "storage/custody/ledger_writer.hpp"
#include "storage/custody/retention.hpp"

namespace sitekeep::cli {
namespace {

struct RetainArguments {
  std::string period;
  bool shorten = false;
  LedgerArguments ledger;
};

Exit show_retention(const storage::Archive& archive, bool json) {
  const auto* retention = storage::InForce{archive.removals().ledger()}.retention;
  if (json) {
    print_json(
        {{"retention", retention != nullptr ? entry_json(*retention) : nlohmann::ordered_json{}}});
  } else if (retention != nullptr) {
    print_entry(*retention);
  } else {
    print_line("No retention period is set.");
  }
  return exit_after_reading(archive.removals().ledger());
}

Exit run_retain(const RetainArguments& arguments, const CommonOptions& common) {
  const auto archive = existing_archive(common);
  if (arguments.period.empty() && (arguments.shorten || !arguments.ledger.reason.empty()))
    throw std::invalid_argument{"give the period, as --for 7y"};
  if (arguments.period.empty()) return show_retention(archive, common.json);
  auto entry = arguments.ledger.entry(storage::action::kRetain);
  const auto period = parse_typed_period(arguments.period);
  entry.months = period.months;
  entry.days = period.days;
  storage::LedgerWriter ledger{archive.root()};
  const auto* earlier = storage::InForce{ledger.archive().removals().ledger()}.retention;
  const auto now = current_time();
  entry.shortened =
      earlier != nullptr && start_of_period(entry, now) > start_of_period(*earlier, now);
  if (entry.shortened && !arguments.shorten) {
    throw storage::Forbidden{
        fmt::format("the retention period is {} (entry {}); to make it shorter, add --shorten",
                    period_in_words(*earlier), earlier->sequence)};
  }
  print_new_entry(ledger.append(std::move(entry)), common.json);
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
