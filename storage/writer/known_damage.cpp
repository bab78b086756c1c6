#include "storage/writer/known_damage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace sitekeep::storage {

std::string capture_with_lost_entry(const Snapshot& snapshot) {
  std::set<std::string_view> digests{""};
  for (const auto& entry : snapshot.ledger().entries) digests.insert(entry.digest);
  for (const auto* capture : snapshot.chain()) {
    if (!digests.contains(capture->ledger)) return capture->id;
  }
  return {};
}

std::string capture_with_newly_lost_entry(const Snapshot& snapshot) {
  if (snapshot.abridged_ledger().is_as_left && fits_newest_capture(snapshot)) return {};
  return capture_with_lost_entry(snapshot);
}

std::string known_damage(const Snapshot& snapshot, const Ledger& ledger) {
  if (auto noted = noted_damage(snapshot.archive()); !noted.empty()) return noted;
  if (!ledger.damage.empty())
    return fmt::format("{} {}", ledger.damage.begin()->first, ledger.damage.begin()->second);
  for (const auto* capture : snapshot.chain()) {
    if (capture->digest.empty())
      return capture_path(capture->id, "capture.json") + " cannot be read";
  }
  const auto id = ledger.whole_from == 1 ? capture_with_lost_entry(snapshot)
                                         : capture_with_newly_lost_entry(snapshot);
  // A capture that has ended since the ledger was read may remember a later entry.
  if (!id.empty() && !exists(snapshot.archive().root() / ledger_path(ledger.next_sequence())))
    return fmt::format("the ledger lacks the entry that capture {} refers to", id);
  if (snapshot.breaks().empty()) return snapshot.losses().empty() ? "" : snapshot.losses().front();
  return fmt::format("capture {} does not follow from the one before it",
                     *snapshot.breaks().begin());
}

std::string nothing_is_sent(std::string_view damage) {
  return fmt::format(
      "The archive is damaged, so nothing is sent from it until `sitekeep verify` passes: {}. If "
      "you have a replica, `sitekeep verify --repair --from` mends the archive from it, or "
      "`sitekeep restore` builds it anew in an empty folder.",
      damage);
}

}  // namespace sitekeep::storage
