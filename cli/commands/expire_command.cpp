#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/input/interrupt.hpp"
#include "cli/jobs/removal_run.hpp"
#include "cli/options/archive_choice.hpp"
#include "cli/options/history_choice.hpp"
#include "cli/options/ledger_arguments.hpp"
#include "cli/output/output.hpp"
#include "common/base/text.hpp"
#include "storage/record/retention.hpp"

namespace sitekeep::cli {
namespace {

struct ExpireArguments {
  std::string before;
  Consent consent;
  LedgerArguments ledger;
};

/// To ask for a date, and get nothing because of a hold or the period, is to be refused.
void refuse_if_all_is_kept(const storage::ExpiryPlan& plan) {
  if (!plan.expired.empty() || plan.kept.empty()) return;
  const auto& keeper = plan.kept.front().keeper;
  const auto count = std::ranges::count(plan.kept, keeper, &storage::KeptBecause::keeper);
  throw storage::Forbidden{fmt::format("{} keeps {}, so nothing has expired", keeper,
                                       format_count(static_cast<std::uint64_t>(count), "capture"))};
}

Exit run_expire(const ExpireArguments& arguments, const CommonOptions& common) {
  const auto archive = existing_archive(common);
  auto entry = arguments.consent.dry_run ? storage::LedgerEntry{}
                                         : arguments.ledger.entry(storage::action::Expire{});
  const storage::ExpiryRequest request{period_of(arguments.before, "").first};
  Expiry expiry;
  const bool goes_ahead = arguments.consent.is_given([&] {
    const storage::Snapshot snapshot{archive};
    require_fit_for_removal(snapshot);
    expiry.plan = plan_expiry(snapshot, request, {});
    if (!common.json) print_expiry(expiry);
    return !expiry.plan.expired.empty() || !expiry.plan.unwanted.reports.empty();
  });
  if (goes_ahead) {
    defer_interrupts();
    expiry = run_expiry(archive, request, std::move(entry));
    if (!request.before.empty()) refuse_if_all_is_kept(expiry.plan);
    if (!common.json) print_expiry(expiry);
  }
  if (common.json) print_json(expiry_json(expiry));
  return Exit::done;
}

}  // namespace

Command expire_command() {
  const auto arguments = std::make_shared<ExpireArguments>();
  return {"expire", "Remove the captures that are past the retention period",
          "sitekeep expire --reason 'Records schedule' --archive example.com",
          arguments->ledger.with_options(arguments->consent.with_options(
              {typed_only({"before", "DATE",
                           "Remove only captures that ended before this date began. They must be "
                           "past the retention period too",
                           &arguments->before})})),
          [arguments](const CommonOptions& common) { return run_expire(*arguments, common); }};
}

}  // namespace sitekeep::cli
