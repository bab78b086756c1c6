#include "storage/replica/restore_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "common/base/error.hpp"
#include "storage/checks/catalog_check.hpp"
#include "storage/replica/replica_index.hpp"
#include "storage/writer/upkeep.hpp"

namespace sitekeep::storage {
namespace {

class RestorePlanner {
 public:
  RestorePlanner(const Snapshot& snapshot, const std::map<std::string, ReplicaLink>& links,
                 const std::string& replica)
      : archive_{snapshot.archive()}, links_{links}, replica_{replica} {
    for (const auto& entry : snapshot.ledger().entries) {
      own_[ledger_path(entry.sequence)] = entry.digest;
      remembered_.insert({entry.previous, entry.capture_digest});
      has_own_removal_ |= entry.removes() && !links.contains(ledger_path(entry.sequence));
    }
    for (const auto& id : archive_.finished_ids()) read_own_capture(snapshot, id);
    for (const auto& [id, known] : read_catalog_facts(snapshot).captures)
      remembered_.insert(known.digest);
    for (const auto& note : replica_notes(archive_)) remembered_.insert(note.ledger_digest);
    remembered_.erase("");
  }

  std::vector<std::string> run() {
    require_related();
    std::vector<std::string> taken;
    std::set<std::string> sound{""};
    for (const auto& [path, sha256] : own_) sound.insert(sha256);
    for (const auto& [path, link] : links_) {
      if (link.text.empty()) continue;
      const auto conflict = conflict_over(path, link);
      if (conflict && link.is_listed) refuse(*conflict);
      const auto own = own_.find(path);
      if (conflict || (own != own_.end() && remembered_.contains(own->second)) ||
          (!link.is_listed && !is_safe_unlisted(path, link, sound)))
        continue;
      taken.push_back(path);
      sound.insert(link.sha256);
    }
    return taken;
  }

 private:
  void read_own_capture(const Snapshot& snapshot, const std::string& id) {
    try {
      const auto info = snapshot.read_facts(id);
      const auto path = capture_path(id, "capture.json");
      own_[path] = info.digest;
      remembered_.insert({info.previous, info.ledger});
      if (!links_.contains(path)) unsent_captures_[info.sequence] = id;
    } catch (const DamageError&) {
      return;
    }
  }

  [[noreturn]] void refuse(const std::string& why) const {
    throw std::runtime_error{fmt::format(
        "{} Nothing was restored, since two histories are never merged. Rename the folder {} and "
        "keep it, and restore into an empty folder. Compare `sitekeep log` of the two, and repeat "
        "each hold and erasure that the restored archive lacks. `sitekeep import` can then add the "
        "WARCs of the captures that were made meanwhile. That can bring erased words back, so "
        "repeat each `sitekeep erase --containing` afterwards.",
        why, archive_.root().string())};
  }

  void require_related() const {
    const auto is_known = [&](const auto& link) {
      const auto own = own_.find(link.first);
      if (remembered_.contains(link.second.sha256)) return true;
      if (own != own_.end()) return own->second == link.second.sha256;
      // Its capture.json may be the very file that is damaged.
      const auto id = folder_below_captures(link.first);
      return !id.empty() && exists(archive_.capture(id));
    };
    if ((own_.empty() && archive_.begun_ids().empty()) || std::ranges::any_of(links_, is_known))
      return;
    refuse(fmt::format(
        "{} is the replica of another archive, or this one began anew after a lost disk.",
        replica_));
  }

  /// False in a new folder, also if a restore was interrupted there while it fetched the chains.
  [[nodiscard]] bool has_content() const {
    const auto has_manifest = [&](const std::string& id) { return exists(archive_.manifest(id)); };
    return !unsent_captures_.empty() || std::ranges::any_of(archive_.begun_ids(), has_manifest) ||
           exists(archive_.catalog()) || exists(archive_.root() / "pages") ||
           exists(archive_.reports());
  }

  /// Why the archive cannot have this link beside its own, if so. One that it remembers is its own.
  [[nodiscard]] std::optional<std::string> conflict_over(const std::string& path,
                                                         const ReplicaLink& link) const {
    if (remembered_.contains(link.sha256)) return std::nullopt;
    const auto own = own_.find(path);
    const bool is_entry = path.starts_with(kLedgerFolder);
    if (own != own_.end()) {
      if (!is_entry && !remembered_.contains(own->second)) return std::nullopt;
      return fmt::format(
          "The archive and {} each have their own {}. If `sitekeep verify` finds the archive's "
          "damaged, move that file out of the archive, keep it, and try again.",
          replica_, path);
    }
    if (is_entry) {
      if (!parse_ledger_entry(link.text).removes() || !has_content()) return std::nullopt;
      // Its reports, its latest files and its catalog would keep what was removed.
      if (unsent_captures_.empty())
        return fmt::format(
            "The archive is from before the removal that {} holds as {}, and may still have what "
            "was removed. Limit who can read it.",
            replica_, path);
      return fmt::format("Capture {} was made without the removal that {} holds as {}.",
                         unsent_captures_.begin()->second, replica_, path);
    }
    const auto info = parse_capture_info(link.text, path);
    if (unsent_captures_.contains(info.sequence)) {
      return fmt::format("The archive's capture number {} is {}, but that of {} is {}.",
                         info.sequence, unsent_captures_.at(info.sequence), replica_, info.id);
    }
    if (!has_own_removal_ || exists(archive_.capture(info.id))) return std::nullopt;
    return fmt::format(
        "Records were removed from the archive at a time when it lacked capture {} of {}.", info.id,
        replica_);
  }

  /// It must follow from what is taken, and an archive in use takes no removal that it never made.
  [[nodiscard]] bool is_safe_unlisted(const std::string& path, const ReplicaLink& link,
                                      const std::set<std::string>& sound) const {
    if (remembered_.contains(link.sha256)) return true;
    if (!path.starts_with(kLedgerFolder)) return !own_.contains(path);
    const auto entry = parse_ledger_entry(link.text);
    return sound.contains(entry.previous) && sound.contains(entry.capture_digest) &&
           (!entry.removes() || !exists(archive_.catalog()));
  }

  const Archive& archive_;
  const std::map<std::string, ReplicaLink>& links_;
  const std::string& replica_;
  std::map<std::string, std::string> own_;  ///< The digest of each link that can be read, by path.
  std::set<std::string> remembered_;        ///< The digests that the archive's files name.
  std::map<std::uint64_t, std::string> unsent_captures_;  ///< Ids by their number.
  bool has_own_removal_ = false;
};

}  // namespace

std::vector<std::string> links_to_take(const Snapshot& snapshot,
                                       const std::map<std::string, ReplicaLink>& links,
                                       const std::string& replica) {
  return RestorePlanner{snapshot, links, replica}.run();
}

}  // namespace sitekeep::storage
