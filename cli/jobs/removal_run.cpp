#include "cli/jobs/removal_run.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <iostream>

#include "cli/input/interrupt.hpp"
#include "cli/options/history_choice.hpp"
#include "cli/output/ledger_output.hpp"
#include "cli/output/output.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"

namespace sitekeep::cli {

std::vector<Option> Consent::with_options(std::vector<Option> options) {
  options.push_back(typed_only({"dry-run", "", "Only show what would be removed", &dry_run}));
  options.push_back(typed_only(
      {"yes", "",
       "Remove without asking first. A script needs this flag, since a removal cannot be undone",
       &yes}));
  return options;
}

bool Consent::is_given(const std::function<bool()>& show) const {
  if (yes && !dry_run) return true;
  if (!dry_run && ::isatty(STDIN_FILENO) == 0)
    throw std::invalid_argument{
        "this cannot be undone. See what would be removed with --dry-run, and add --yes only if "
        "that is right"};
  if (!show() || dry_run) return false;
  std::cerr << "This cannot be undone. Type yes to go on: ";
  std::string answer;
  std::getline(std::cin, answer);
  if (!equal_ignoring_case(trim(answer), "yes")) throw std::runtime_error{"nothing was removed"};
  return true;
}

storage::Snapshot begin_removal(storage::Writer& writer) {
  if (const auto earlier = writer.finished_earlier())
    print_notes({fmt::format(
        "The removal in entry {} of the ledger was interrupted, and is now done.", earlier)});
  return writer.begin_removal();
}

Expiry run_expiry(const storage::Archive& archive, const storage::ExpiryRequest& request,
                  storage::LedgerEntry entry) {
  storage::Writer writer{archive, "expire"};
  Expiry expiry{plan_expiry(begin_removal(writer), request, interruptible())};
  expiry.entry = expire(writer, expiry.plan, std::move(entry));
  expiry.is_done = true;
  return expiry;
}

nlohmann::ordered_json expiry_json(const Expiry& expiry) {
  const auto& plan = expiry.plan;
  auto held = nlohmann::ordered_json::array();
  auto retained = Json::array();
  for (const auto& kept : plan.kept) {
    if (kept.rule == storage::KeptBecause::Rule::retention) retained.push_back(kept.item);
    if (!kept.hold.empty()) held.push_back({{"capture_id", kept.item}, {"hold", kept.hold}});
  }
  auto reports_kept = Json::array();
  for (const auto& kept : plan.kept_reports)
    reports_kept.push_back({{"report", kept.item}, {"kept_by", kept.keeper}});
  return {{"expired", plan.expired},
          {"held", held},
          {"retained", retained},
          {"freed", plan.freed},
          {"not_yet_freed", plan.waiting},
          {"reports_removed", plan.unwanted.reports},
          {"reports_kept", reports_kept},
          {"entry", expiry.entry ? entry_json(*expiry.entry) : nlohmann::ordered_json{}}};
}

void print_expiry(const Expiry& expiry) {
  const auto& plan = expiry.plan;
  if (plan.expired.empty()) {
    print_line(plan.kept.empty() ? "No capture is due to expire." : "No capture can expire.");
    for (const auto& report : plan.unwanted.reports)
      print_line(fmt::format("{} {}, which holds what expired earlier.",
                             expiry.is_done ? "Removed" : "Would remove", report));
  } else {
    print_line(fmt::format(
        "{} {}, {} to {}, and {}: {}.", expiry.entry ? "Expired" : "Would expire",
        format_count(plan.expired.size(), "capture"), plan.expired.front(), plan.expired.back(),
        format_count(plan.unwanted.reports.size(), "report"), format_size(plan.freed)));
  }
  std::map<std::string, std::size_t> by_keeper;
  for (const auto& kept : plan.kept) ++by_keeper[kept.keeper];
  for (const auto& [keeper, count] : by_keeper)
    print_line(as_sentence(fmt::format("{} keeps {}", keeper, format_count(count, "capture"))));
  for (const auto& kept : plan.kept_reports)
    print_line(fmt::format(
        "{} holds what has expired, but {} keeps it for now. A later expiry removes it.", kept.item,
        kept.keeper));
  if (plan.waiting > 0)
    print_line(
        fmt::format("{} of expired records stay on the disk for now, since they share files with "
                    "records that are kept. A later expiry removes them.",
                    format_size(plan.waiting)));
  if (expiry.entry)
    print_line(fmt::format("Entry {} of the ledger has the digest {}", expiry.entry->sequence,
                           expiry.entry->digest));
}

}  // namespace sitekeep::cli
