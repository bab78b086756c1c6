#include "report/contents/bagged_ledger.hpp"

#include <fmt/format.h>
#include <set>

namespace sitekeep::report {

storage::Ledger read_bagged_ledger(Audit& audit, std::string_view folder) {
  storage::Ledger ledger;
  const auto start = fmt::format("{}{}/", folder, storage::kLedgerFolder);
  std::set<std::string> paths;
  audit.each_path([&](std::string_view path) {
    if (path.starts_with(start)) paths.emplace(path);
  });
  for (const auto& path : paths) {
    const auto text = audit.read_text(path);
    try {
      if (text) ledger.entries.push_back(storage::parse_ledger_entry(*text));
    } catch (const std::invalid_argument& error) {
      audit.note(Problem::Kind::malformed, path, error.what());
    }
  }
  return ledger;
}

}  // namespace sitekeep::report
