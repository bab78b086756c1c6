#include <nlohmann/json.hpp>

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/jobs/many_sites.hpp"
#include "cli/options/archive_choice.hpp"
#include "cli/output/ledger_output.hpp"
#include "cli/output/output.hpp"

namespace sitekeep::cli {
namespace {

Exit run_log(const CommonOptions& common) {
  const storage::Snapshot snapshot{existing_archive(common)};
  const auto& ledger = snapshot.ledger();
  const LedgerDoubts doubts{snapshot, ledger};
  if (common.json) {
    auto entries = nlohmann::ordered_json::array();
    std::ranges::transform(ledger.entries, std::back_inserter(entries), entry_json);
    print_json({{"entries", entries}});
  } else if (ledger.entries.empty()) {
    doubts.print_none("The ledger is empty.");
  } else {
    std::ranges::for_each(ledger.entries, print_entry);
    print_line("Newest entry's digest: " + ledger.digest());
  }
  return doubts.tell();
}

}  // namespace

Command log_command(const CommandTable& commands) {
  const auto places = std::make_shared<std::vector<std::string>>();
  return {"log",
          "Show the ledger: what people did, and each run that failed",
          "sitekeep log /srv/sites",
          {sites_argument(*places)},
          [places, commands](CommonOptions common) {
            const auto sites = several_sites(*places, common, commands);
            return sites.empty() ? run_log(common)
                                 : print_for_each_site(sites, "log", common, "Read the ledger of");
          },
          "The ledger is an archive's permanent list of retention periods, holds, reviews, "
          "removals and failed runs. Each entry says who made it, when and why."};
}

}  // namespace sitekeep::cli
