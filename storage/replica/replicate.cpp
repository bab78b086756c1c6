#include "storage/replica/replicate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "storage/replica/agreement.hpp"
#include "storage/replica/replica_removals.hpp"
#include "storage/writer/known_damage.hpp"
#include "storage/writer/pending_removal.hpp"
#include "storage/writer/upkeep.hpp"

namespace sitekeep::storage {
namespace {

/// A file of the record that the replica lacks.
struct Unsent {
  const RecordFile* file = nullptr;
  bool replaces = false;
  bool is_mending = false;
  std::string sha256;  ///< Raw, once the file is checked.
};

/// Returns whether the archive has been replicated there before.
bool require_reachable(const Archive& archive, net::Store& store) {
  const auto notes = replica_notes(archive);
  const auto note = std::ranges::find(notes, store.name(), &ReplicaNote::destination);
  const bool is_new = note == notes.end() || note->replicated_at.empty();
  store.check_health(is_new);
  if (!is_new) store.check_place(note->place);
  return !is_new;
}

class Replicator {
 public:
  Replicator(const Archive& archive, net::Store& store, ReplicaOptions options, Replication& result)
      : writer_{archive}, store_{store}, options_{std::move(options)}, result_{result} {}

  /// Returns whether the ledger has grown meanwhile.
  bool run() {
    require_settled_removals();
    needs_mending_ = std::ranges::any_of(replica_notes(snapshot_.archive()), [&](const auto& note) {
      return note.needs_mending && note.destination == store_.name();
    });
    if (needs_mending_) options_.check = true;  // Only reading back finds that file again.
    try {
      if (const auto damage = known_damage(snapshot_, snapshot_.ledger()); damage.empty()) {
        update();
      } else {
        result_.problems.push_back(nothing_is_sent(damage));
      }
    } catch (const net::RemoteError& error) {
      if (error.kind == net::RemoteError::Kind::transient) result_.down = error.what();
      if (result_.down.empty()) refuse(error.what());
    } catch (const DamagedIndex& error) {
      refuse(
          fmt::format("{}. Move that file out of the replica and keep it. `sitekeep replicate` "
                      "then writes it anew.",
                      error.what()));
    } catch (const DamageError& error) {
      result_.problems.push_back(nothing_is_sent(error.what()));
    }
    write_note();
    return exists(snapshot_.archive().root() / ledger_path(snapshot_.ledger().next_sequence()));
  }

 private:
  void require_settled_removals() const {
    for (const auto& entry : snapshot_.ledger().entries) {
      if (!entry.removes() || is_settled(snapshot_.archive(), entry)) continue;
      throw ArchiveBusy{fmt::format(
          "entry {} of the ledger was interrupted. Run `sitekeep {}` again, then replicate.",
          entry.sequence, entry.action_name())};
    }
  }

  void refuse(std::string_view why) {
    result_.problems.push_back(fmt::format("{}: {}", store_.name(), why));
  }

  void patiently(const std::function<void()>& action) const {
    net::retry_remote(options_.retry, options_.progress, action);
  }

  void update() {
    files_ = record_files(snapshot_);
    std::string difference;
    patiently([&] {
      look_at_replica();
      difference =
          why_histories_differ(snapshot_, files_, store_, index_, listing_, !options_.check);
    });
    if (!difference.empty()) {
      refuse("nothing was changed there, since " + difference);
      return;
    }
    auto unsent = find_unsent();
    if (std::ranges::any_of(unsent, &Unsent::is_mending)) {
      needs_mending_ = true;  // Noted at once, in case this run is stopped.
      note_replica(writer_, {.destination = store_.name(), .needs_mending = true});
    }
    for (auto& each : unsent) each.sha256 = checked_digest(*each.file);
    ReplicaLocks locks{snapshot_, store_, options_, index_, result_};
    const auto save_index = [&] {
      if (index_ == saved_) return;
      patiently([&] { index_.write(store_, locks.lock_for(std::string{kReplicaIndex})); });
      saved_ = index_;
    };
    if (!saved_) save_index();  // It is what tells a replica from an archive, so it comes first.
    const bool is_all_sent = send_all(unsent, locks);
    locks.strengthen(save_index);
    if (is_all_sent) {
      needs_mending_ = false;
      locks.release();
      note_owed_deletions(snapshot_, files_, store_, listing_, options_, index_, result_);
      delete_what_is_owed(files_, store_, locks, options_, index_, result_);
    }
    save_index();
  }

  void look_at_replica() {
    require_reachable(snapshot_.archive(), store_);
    listing_ = ReplicaListing::read(store_);
    saved_ = ReplicaIndex::read(store_);
    index_ = saved_.value_or(ReplicaIndex{});
    if (saved_ && !listing_.has(kReplicaIndex)) {
      options_.check = true;  // Whoever has deleted the index may have deleted more.
      saved_.reset();
    }
  }

  /// In the order in which to send them. A file comes before the link of the chain that names it,
  /// but an erasure's entry comes before what it rewrites, since `restore` can repeat an erasure.
  std::vector<Unsent> find_unsent() {
    std::set<std::string> rewritten;
    for (const auto& entry : snapshot_.ledger().entries) {
      if (const auto* erase = entry.as<action::Erase>()) {
        for (const auto& file : erase->rewritten) rewritten.insert("captures/" + file.first);
      }
    }
    const auto links = listing_.links_of_chain(false);
    std::vector<Unsent> unsent;
    std::vector<Unsent> replacements;
    for (const auto& file : files_) {
      const auto held = index_.files.find(file.path);
      const auto folder = folder_below_captures(file.path);
      if (held == index_.files.end()) {
        // A kept folder may be the leftover of an entry that never arrived.
        unsent.push_back({&file, rewritten.contains(file.path) || folder.starts_with("entry-")});
      } else if (held->second != file.sha256) {
        replacements.push_back({&file, true});
      } else if (!(folder.empty() ? links.contains(file.path)
                                  : listing_.folders.contains(folder)) ||
                 (options_.check && !reads_back(file))) {
        unsent.push_back({&file, true, true});
      } else if (options_.check) {
        ++result_.read_back;
      }
    }
    unsent.insert(unsent.end(), replacements.begin(), replacements.end());
    return unsent;
  }

  [[nodiscard]] bool reads_back(const RecordFile& file) const {
    options_.progress.advance();
    std::string sha256;
    patiently([&] { sha256 = digest_in_store(store_, file.path); });
    return sha256 == file.sha256;
  }

  [[nodiscard]] std::string checked_digest(const RecordFile& file) const {
    const auto path = snapshot_.archive().root() / file.path;
    if (!is_regular_file(path)) throw DamageError{file.path, "is missing from the archive"};
    const auto source = File::open_to_read(path);
    auto sha256 = net::digest_of({.file = &source, .size = source.size()}, options_.progress);
    if (to_hex(sha256) != file.sha256) throw DamageError{file.path, "is damaged in the archive"};
    return sha256;
  }

  /// A refusal concerns one folder, and the others go on.
  bool send_all(const std::vector<Unsent>& unsent, ReplicaLocks& locks) {
    std::set<std::string> refused_folders;
    for (const auto& each : unsent) {
      const auto& path = each.file->path;
      const auto folder = path.substr(0, path.rfind('/'));
      // A capture without its capture.json counts as unfinished, where with it it would be damaged.
      if (refused_folders.contains(folder) && is_link_of_chain(path)) continue;
      if (const auto why = refusal_of(options_, [&] { send(each, locks); })) {
        result_.problems.push_back(fmt::format("{}: {}", path, *why));
        refused_folders.insert(folder);
      }
    }
    return refused_folders.empty();
  }

  /// The store compares its copy with the record's digest, so a file that changes now is caught
  /// too.
  void send(const Unsent& unsent, ReplicaLocks& locks) {
    const auto& [path, sha256] = *unsent.file;
    options_.progress.advance();
    net::OutgoingFile file{.source = File::open_to_read(snapshot_.archive().root() / path),
                           .name = path,
                           .sha256 = unsent.sha256,
                           .replaces = unsent.replaces,
                           .lock = locks.lock_for(path)};
    file.size = file.source.size();
    locks.prepare_to_send(path);
    const bool was_there = store_.put(file).was_there;
    if (unsent.is_mending && !reads_back(*unsent.file)) {
      throw net::RemoteError{net::RemoteError::Kind::lasting,
                             "the replica's copy is damaged, and could not be replaced"};
    }
    if (unsent.is_mending) result_.mended.push_back(path);
    index_.files[path] = sha256;
    result_.sent += was_there ? 0 : file.size;
    result_.files += was_there ? 0 : 1;
  }

  void write_note() {
    ReplicaNote note{
        .destination = store_.name(), .problem = result_.down, .needs_mending = needs_mending_};
    if (!result_.problems.empty()) note.problem = result_.problems.front();
    if (result_.down.empty() && result_.problems.empty()) {
      note.replicated_at = format_time(current_time());
      if (options_.check) note.read_back_at = note.replicated_at;
      note.place = store_.check_place({});
      note.captures = static_cast<std::uint64_t>(std::ranges::count_if(
          files_, [](const auto& file) { return file.path.ends_with("/capture.json"); }));
      note.ledger_digest = snapshot_.ledger().digest();
    }
    note_replica(writer_, note);
  }

  Writer writer_;
  Snapshot snapshot_ = writer_.lock_replicas();
  net::Store& store_;
  ReplicaOptions options_;
  Replication& result_;
  std::vector<RecordFile> files_;
  ReplicaListing listing_;
  ReplicaIndex index_;
  std::optional<ReplicaIndex> saved_;  ///< As the store has it.
  bool needs_mending_ = false;
};

}  // namespace

std::string_view Replication::outcome() const {
  if (!down.empty()) return "target_down";
  if (!problems.empty()) return "failed";
  return files + removed > 0 ? "replicated" : "nothing_to_send";
}

Replication replicate(const Archive& archive, net::Store& store, const ReplicaOptions& options) {
  Replication result{store.name()};
  // Whoever wrote an entry meanwhile found the replica busy, so this run sends that too.
  for (auto round = options; Replicator{archive, store, round, result}.run(); round.check = false) {
    if (!result.down.empty() || !result.problems.empty()) break;
  }
  return result;
}

std::string obstacle_to_replicating(const Snapshot& snapshot, net::Store& store) {
  require_reachable(snapshot.archive(), store);
  const auto listing = ReplicaListing::read(store);
  const auto index = ReplicaIndex::read(store).value_or(ReplicaIndex{});
  return why_histories_differ(snapshot, record_files(snapshot), store, index, listing, true);
}

std::string entry_only_in_replica(const Archive& archive, net::Store& store) {
  const bool is_known = require_reachable(archive, store);
  const auto index = ReplicaIndex::read(store);
  if (is_known && !index) throw DamagedIndex{"it no longer holds the copy that was made there"};
  auto files = index.value_or(ReplicaIndex{}).files;
  for (const auto& entry : Ledger::read(archive.root()).entries) {
    const auto sent = files.find(ledger_path(entry.sequence));
    if (sent != files.end() && sent->second == entry.digest) files.erase(sent);
  }
  const auto first = files.lower_bound(std::string{kLedgerFolder});
  return first != files.end() && first->first.starts_with(kLedgerFolder) ? first->first : "";
}

std::optional<std::string> refusal_of(const ReplicaOptions& options,
                                      const std::function<void()>& action) {
  try {
    net::retry_remote(options.retry, options.progress, action);
    return std::nullopt;
  } catch (const net::RemoteError& error) {
    if (error.kind == net::RemoteError::Kind::transient) throw;
    return error.what();
  }
}

}  // namespace sitekeep::storage
