#include "report/send/replica.hpp"

#include <fmt/format.h>

#include <set>

#include "common/base/digest.hpp"
#include "common/base/timestamp.hpp"
#include "report/send/replica_index.hpp"
#include "storage/checks/ledger_check.hpp"
#include "storage/custody/record_files.hpp"
#include "storage/record/snapshot.hpp"
#include "storage/writer/pending_removal.hpp"
#include "storage/writer/upkeep.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::report {
namespace {

constexpr std::string_view kBelowCaptures = "captures/";

std::map<std::string, storage::Rewrite> rewritten_by(const storage::LedgerEntry& entry) {
  const auto* erase = entry.as<storage::action::Erase>();
  return erase == nullptr ? decltype(erase->rewritten){} : erase->rewritten;
}

class Replicator {
 public:
  Replicator(const std::filesystem::path& root, net::Store& store, const ReplicaOptions& options)
      : writer_{storage::Archive{root}}, store_{store}, options_{options} {}

  Replication run() {
    const auto& ledger = snapshot_.ledger();
    for (const auto& entry : ledger.entries) {
      if (entry.removes() && !is_settled(archive_, entry))
        throw storage::ArchiveBusy{fmt::format(
            "entry {} of the ledger was interrupted. Run `sitekeep {}` again, then replicate.",
            entry.sequence, entry.action_name())};
      for (const auto& file : rewritten_by(entry))
        rewritten_.insert(std::string{kBelowCaptures} + file.first);
    }
    if (!ledger.damage.empty() || !snapshot_.is_whole())
      result_.problems.emplace_back(
          "The archive is damaged, so nothing is replaced or deleted in the replica. Run `sitekeep "
          "verify`.");
    is_sound_ = result_.problems.empty();
    try {
      update();
    } catch (const net::RemoteError& error) {
      if (error.kind == net::RemoteError::Kind::transient) result_.down = error.what();
      if (result_.down.empty())
        result_.problems.push_back(fmt::format("{}: {}", store_.name(), error.what()));
    }
    const auto now =
        result_.down.empty() && result_.problems.empty() ? format_time(current_time()) : "";
    note_replica(writer_, {store_.name(), now, options_.check ? now : "", store_.check_place({})});
    return std::move(result_);
  }

 private:
  void update() {
    const auto is_this = [&](const auto& note) {
      return note.destination == store_.name() && !note.replicated_at.empty();
    };
    const auto notes = replica_notes(archive_);
    const auto note = std::ranges::find_if(notes, is_this);
    std::optional<ReplicaIndex> known;
    patiently([&] {
      store_.check_health(note == notes.end());
      if (note != notes.end()) store_.check_place(note->place);
      known = ReplicaIndex::read(store_);
    });
    index_ = known.value_or(ReplicaIndex{});
    const auto files = record_files(snapshot_);
    require_same_archive(files);
    std::string unsent_folder;
    for (const auto& file : files) {
      const auto folder = file.path.substr(0, file.path.rfind('/'));
      // A capture without its capture.json counts as unfinished, where with it it would be damaged.
      if (folder == unsent_folder &&
          (file.path.ends_with("/capture.json") || folder == storage::kLedgerFolder))
        continue;
      if (!attempt(file.path, [&] { send(file); })) unsent_folder = folder;
    }
    if (result_.problems.empty()) follow_ledger();
    if (result_.problems.empty() && index_.files.size() > files.size())
      result_.problems.emplace_back(
          "The replica holds files that the archive has lost. `sitekeep verify --repair --from` "
          "brings them back.");
    if (index_ != known) patiently([&] { index_.write(store_); });
  }

  void require_same_archive(const std::vector<storage::RecordFile>& files) const {
    const auto is_shared = [&](const auto& file) {
      return file.path.ends_with(".json") && index_.files.contains(file.path) &&
             index_.files.at(file.path) == file.sha256;
    };
    if (!index_.files.empty() && std::ranges::none_of(files, is_shared))
      throw net::RemoteError{net::RemoteError::Kind::lasting,
                             "it is the replica of another archive"};
  }

  void patiently(const std::function<void()>& action) const {
    net::retry_remote({options_.attempts, options_.retry_delay}, options_.progress, action);
  }

  /// A refusal concerns one file, and the others go on.
  bool attempt(const std::string& path, const std::function<void()>& action) {
    try {
      patiently(action);
      return true;
    } catch (const net::RemoteError& error) {
      if (error.kind == net::RemoteError::Kind::transient) throw;
      result_.problems.push_back(fmt::format("{}: {}", path, error.what()));
      return false;
    }
  }

  [[nodiscard]] bool reads_back(const storage::RecordFile& file) const {
    Hasher hasher;
    return store_.get(file.path, [&](std::string_view piece) { hasher.update(piece); }) &&
           hasher.hex() == file.sha256;
  }

  void send(const storage::RecordFile& file) {
    const auto refuse = [](const char* why) {
      throw net::RemoteError{net::RemoteError::Kind::lasting, why};
    };
    options_.progress.advance();
    const auto held = index_.files.find(file.path);
    const bool is_listed = held != index_.files.end() && held->second == file.sha256;
    if (is_listed && (!options_.check || reads_back(file))) return;
    const bool by_ledger = is_sound_ && rewritten_.contains(file.path) &&
                           (held == index_.files.end() ||
                            digest_now(snapshot_, file.path.substr(kBelowCaptures.size()),
                                       held->second) == file.sha256);
    if (held != index_.files.end() && !is_listed && !by_ledger)
      refuse("the replica holds other bytes, and no entry of the ledger explains that; they stay");
    const auto path = archive_.root() / file.path;
    if (!is_regular_file(path)) refuse("it is missing from the archive");
    net::OutgoingFile outgoing{.source = File::open_to_read(path),
                               .name = file.path,
                               .size = file_size(path),
                               .replaces = is_listed || by_ledger};
    outgoing.sha256 = digest_of(outgoing.whole(), options_.progress);
    if (to_hex(outgoing.sha256) != file.sha256)
      refuse("it is damaged in the archive, and was not sent");
    const bool was_there = store_.put(outgoing).was_there;
    if (is_listed && !reads_back(file))
      refuse("the replica's copy is damaged, and could not be replaced");
    if (is_listed) result_.mended.push_back(file.path);
    index_.files[file.path] = file.sha256;
    result_.sent += was_there ? 0 : outgoing.size;
    result_.files += was_there ? 0 : 1;
  }

  /// What a store refuses to delete is asked for, and reported, on every run.
  void follow_ledger() {
    for (const auto& entry : snapshot_.ledger().entries) {
      if (entry.sequence <= index_.followed) continue;
      for (const auto& path : files_deleted_by(snapshot_, entry)) {
        result_.removed += index_.files.erase(path);
        attempt(path + " is expired, but stays in the replica", [&] { store_.remove(path); });
      }
      for (const auto& file : rewritten_by(entry)) {
        const auto path = std::string{kBelowCaptures} + file.first;
        attempt(path + " stays in the replica as it was before the erasure",
                [&] { store_.remove_earlier_versions(path); });
      }
      if (result_.problems.empty()) index_.followed = entry.sequence;
    }
  }

  storage::Writer writer_;
  const storage::Archive& archive_ = writer_.archive();
  storage::Snapshot snapshot_ = writer_.lock_replicas();
  net::Store& store_;
  const ReplicaOptions& options_;
  std::set<std::string> rewritten_;
  bool is_sound_ = false;
  ReplicaIndex index_;
  Replication result_{store_.name()};
};

}  // namespace

std::string_view Replication::outcome() const {
  if (!down.empty()) return "target_down";
  if (!problems.empty()) return "failed";
  return files + removed > 0 ? "replicated" : "nothing_to_send";
}

Replication replicate(const std::filesystem::path& root, net::Store& store,
                      const ReplicaOptions& options) {
  return Replicator{root, store, options}.run();
}

}  // namespace sitekeep::report
