#include "storage/checks/ledger_check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/digest.hpp"
#include "common/base/text.hpp"
#include "storage/record/raw/raw_readers.hpp"
#include "storage/record/witnesses.hpp"
#include "storage/writer/pending_removal.hpp"

namespace sitekeep::storage {

void check_ledger(const Snapshot& snapshot, const Chain& chain, ArchiveVerdict& verdict) {
  const auto& removals = removals_of(snapshot);
  const auto& ledger = snapshot.ledger();
  const auto note = [&](Problem::Kind kind, std::string path, std::string message) {
    verdict.problems.push_back({kind, std::move(path), std::move(message)});
  };
  for (const auto& [path, message] : ledger.damage) note(Problem::Kind::changed, path, message);
  std::set<std::string> digests{""};
  for (const auto& capture : chain.captures) digests.insert(capture.digest);
  for (const auto& entry : ledger.entries) {
    const auto path = ledger_path(entry.sequence);
    if (!digests.contains(entry.capture_digest))
      note(Problem::Kind::missing, path,
           "refers to a capture that is gone or altered, with the digest " + entry.capture_digest);
    digests.insert(entry.digest);
    if (!entry.removes()) continue;
    verdict.removed.push_back(what_was_removed(entry));
    if (!is_settled(snapshot.archive(), entry))
      note(Problem::Kind::unexpected, path, std::string{kWasInterrupted});
  }
  // A capture that has ended since the ledger was read may remember a later entry.
  for (const auto& entry : Ledger::read(snapshot.archive().root()).entries)
    digests.insert(entry.digest);
  const auto unanchored = std::ranges::find_if(
      chain.captures, [&](const auto& capture) { return !digests.contains(capture.ledger); });
  if (unanchored != chain.captures.end()) {
    note(Problem::Kind::missing, std::string{kLedgerFolder},
         fmt::format("has lost or altered the entry that capture {} refers to, with the digest {}",
                     unanchored->id, unanchored->ledger));
  } else if (const auto lost = Ledger::lost_end(snapshot.archive().root());
             !lost.empty() && !ledger.damage.contains(lost)) {
    note(Problem::Kind::missing, lost,
         "was written as the ledger's newest entry, and has been removed or altered since");
  } else if (const auto replica = replica_sent_lost_entry(snapshot);
             !replica.empty() && ledger.damage.empty()) {
    note(Problem::Kind::missing, std::string{kLedgerFolder},
         "has lost or altered an entry that was replicated to " + replica);
  }
  for (const auto& [path, sha256] : removals.kept_files()) {
    if (!is_regular_file(snapshot.archive().captures() / path)) {
      note(Problem::Kind::missing, "captures/" + path, "is listed in the ledger, but not there");
    } else if (sha256_of_file(snapshot.archive().captures() / path) != sha256) {
      note(Problem::Kind::changed, "captures/" + path, "does not match its SHA-256 in the ledger");
    }
  }
  verdict.ledger_digest = ledger.digest();
}

}  // namespace sitekeep::storage
