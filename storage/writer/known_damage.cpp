#include "storage/writer/known_damage.hpp"

#include <fmt/format.h>

#include <set>

#include "storage/writer/upkeep.hpp"

namespace sitekeep::storage {

std::string known_damage(const Snapshot& snapshot) {
  if (auto noted = noted_damage(snapshot.archive()); !noted.empty()) return noted;
  const auto& ledger = snapshot.ledger();
  if (!ledger.damage.empty())
    return fmt::format("{} {}", ledger.damage.begin()->first, ledger.damage.begin()->second);
  std::set<std::string_view> entries{""};
  for (const auto& entry : ledger.entries) entries.insert(entry.digest);
  // A capture that has ended since the ledger was read may remember a later entry.
  const bool has_grown = exists(snapshot.archive().root() / ledger_path(ledger.next_sequence()));
  for (const auto* capture : snapshot.chain()) {
    if (capture->digest.empty())
      return capture_path(capture->id, "capture.json") + " cannot be read";
    if (!has_grown && !entries.contains(capture->ledger))
      return fmt::format("the ledger lacks the entry that capture {} remembers", capture->id);
  }
  if (snapshot.breaks().empty()) return {};
  return fmt::format("capture {} does not follow from the one before it",
                     *snapshot.breaks().begin());
}

std::string nothing_is_sent(std::string_view damage) {
  return fmt::format(
      "The archive is damaged, so nothing is sent from it until `sitekeep verify` passes: {}. "
      "`sitekeep verify --repair --from` mends it from a replica, and `sitekeep restore` builds it "
      "anew in an empty folder.",
      damage);
}

}  // namespace sitekeep::storage
