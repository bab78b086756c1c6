#include <nlohmann/json.hpp>

#include "cli/commands/commands.hpp"
#include "cli/options/archive_choice.hpp"
#include "cli/output/ledger_output.hpp"
#include "cli/output/output.hpp"

namespace sitekeep::cli {
namespace {

Exit run_log(const CommonOptions& common) {
  const storage::Snapshot snapshot{existing_archive(common)};
  const auto& ledger = snapshot.ledger();
  if (common.json) {
    auto entries = nlohmann::ordered_json::array();
    std::ranges::transform(ledger.entries, std::back_inserter(entries), entry_json);
    print_json({{"entries", entries}});
  } else {
    std::ranges::for_each(ledger.entries, print_entry);
    print_line(ledger.entries.empty() ? "The ledger is empty."
                                      : "Newest entry's digest: " + ledger.digest());
  }
  return exit_after_reading(ledger);
}

}  // namespace

Command log_command() {
  return {"log",
          "Show the ledger: what people did, and each run that failed",
          "sitekeep log --archive example.com",
          {},
          run_log};
}

}  // namespace sitekeep::cli
