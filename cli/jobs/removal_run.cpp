#include "cli/jobs/removal_run.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <iostream>

#include "cli/input/interrupt.hpp"
#include "cli/options/history_choice.hpp"
#include "cli/output/ledger_output.hpp"
#include "cli/output/output.hpp"
#include "common/base/text.hpp"

namespace sitekeep::cli {

std::vector<Option> Consent::with_options(std::vector<Option> options) {
  options.push_back(typed_only({"dry-run", "", "Only show what would go", &dry_run}));
  options.push_back(typed_only({"yes", "", "Do not ask", &yes}));
  return options;
}

bool Consent::is_given(const std::function<bool()>& show) const {
  if (yes && !dry_run) return true;
  if (!dry_run && ::isatty(STDIN_FILENO) == 0)
    throw std::invalid_argument{
        "this cannot be undone. See what would go with --dry-run, then add --yes"};
  if (!show() || dry_run) return false;
  std::cerr << "This cannot be undone. Type yes to go on: ";
  std::string answer;
  std::getline(std::cin, answer);
  if (!equal_ignoring_case(trim(answer), "yes")) throw std::runtime_error{"nothing was removed"};
  return true;
}

Expiry run_expiry(const std::filesystem::path& root, const std::string& before,
                  storage::LedgerEntry entry) {
  storage::Removal removal{root, "expire"};
  if (const auto earlier = removal.finished_earlier())
    print_notes({fmt::format("Entry {} was interrupted, and is now done.", earlier)});
  Expiry expiry{plan_expiry(removal.archive(), before, interruptible())};
  if (!expiry.plan.expired.empty()) expiry.entry = expire(removal, expiry.plan, std::move(entry));
  return expiry;
}

nlohmann::ordered_json expiry_json(const Expiry& expiry) {
  const auto& plan = expiry.plan;
  auto held = nlohmann::ordered_json::array();
  for (const auto& [id, hold] : plan.held) held.push_back({{"capture_id", id}, {"hold", hold}});
  return {{"expired", plan.expired},
          {"held", held},
          {"retained", plan.retained},
          {"freed", plan.freed},
          {"reports_removed", plan.reports},
          {"entry", expiry.entry ? entry_json(*expiry.entry) : nlohmann::ordered_json{}}};
}

void print_expiry(const Expiry& expiry) {
  const auto& plan = expiry.plan;
  if (plan.expired.empty()) {
    print_line("No capture is due to expire.");
  } else {
    print_line(fmt::format(
        "{} {}, {} to {}, and {}: {}.", expiry.entry ? "Expired" : "Would expire",
        format_count(plan.expired.size(), "capture"), plan.expired.front(), plan.expired.back(),
        format_count(plan.reports.size(), "report"), format_size(plan.freed)));
  }
  std::map<std::string, std::size_t> by_hold;
  for (const auto& [id, hold] : plan.held) ++by_hold[hold];
  for (const auto& [hold, count] : by_hold)
    print_line(fmt::format("The hold \"{}\" keeps {}.", hold, format_count(count, "capture")));
  if (!plan.retained.empty())
    print_line(fmt::format("The retention period keeps {} from before that date.",
                           format_count(plan.retained.size(), "capture")));
  if (expiry.entry)
    print_line(fmt::format("Entry {} of the ledger has the digest {}", expiry.entry->sequence,
                           expiry.entry->digest));
}

}  // namespace sitekeep::cli
