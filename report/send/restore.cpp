#include "report/send/restore.hpp"

#include <fmt/format.h>

#include <set>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "report/send/replica_index.hpp"
#include "storage/custody/record_files.hpp"
#include "storage/writer/latest_files.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::report {
namespace {

/// A capture.json or an entry: one of the files that say what all others should hold.
bool is_link_of_chain(std::string_view path) { return path.ends_with(".json"); }

class Restorer {
 public:
  Restorer(const std::filesystem::path& root, net::Store& store, const Progress& progress)
      : archive_{root}, store_{store}, progress_{progress} {}

  std::vector<Problem> run() {
    store_.check_health(false);
    const auto index = ReplicaIndex::read(store_);
    if (!index) throw std::runtime_error{store_.name() + " holds no replica"};
    writer_.emplace(archive_, "restore");
    const auto vouched = digests_remembered(*index);
    for (const auto& [path, sha256] : index->files) {
      // Of two sound files, the archive's own stands if another of its files remembers it.
      if (is_link_of_chain(path) && (!is_regular_file(archive_.root() / path) ||
                                     !vouched.contains(sha256_of_file(archive_.root() / path))))
        fetch(path, sha256);
    }
    const storage::Snapshot mended{archive_};
    for (const auto& file : record_files(mended)) {
      const auto held = index->files.find(file.path);
      if (!is_link_of_chain(file.path) && held != index->files.end() && held->second == file.sha256)
        fetch(file.path, file.sha256);
    }
    make_folders(archive_.captures());
    return std::move(fetched_);
  }

 private:
  /// Throws unless the archive is empty, or shares a file or a digest with the replica.
  [[nodiscard]] std::set<std::string> digests_remembered(const ReplicaIndex& index) const {
    const storage::Snapshot snapshot{archive_};
    std::set<std::string> remembered;
    std::set<std::string> own;
    for (const auto& file : record_files(snapshot)) own.insert(file.sha256);
    for (const auto& entry : snapshot.ledger().entries)
      remembered.insert({entry.previous, entry.capture_digest});
    for (const auto& id : archive_.finished_ids()) {
      try {
        const auto info = snapshot.read_info(id);
        remembered.insert({info.previous, info.ledger});
      } catch (const DamageError&) {
        continue;
      }
    }
    own.erase("");
    own.erase(sha256_hex(""));
    const auto is_known = [&](const auto& file) {
      return own.contains(file.second) || remembered.contains(file.second);
    };
    if (!own.empty() && std::ranges::none_of(index.files, is_known))
      throw std::runtime_error{store_.name() + " is the replica of another archive"};
    return remembered;
  }

  /// A copy that fails its digest is passed over, for `verify` to name what is still wrong.
  void fetch(const std::string& path, const std::string& sha256) {
    const auto target = archive_.root() / path;
    const bool is_there = is_regular_file(target);
    progress_.advance();
    if (is_there && sha256_of_file(target) == sha256) return;
    make_folders(target.parent_path());
    AtomicFile file{target, archive_.temporary_name()};
    Hasher hasher;
    const bool found = store_.get(path, [&](std::string_view piece) {
      hasher.update(piece);
      file.write(piece);
      progress_.advance(piece.size());
    });
    if (!found || hasher.hex() != sha256) {
      if (!is_there)
        fetched_.push_back({Problem::Kind::unexpected, path,
                            "is missing here, and missing or damaged in the replica"});
      return;
    }
    const auto aside = is_there && is_link_of_chain(path)
                           ? "; the damaged file is " + set_file_aside(*writer_, path)
                           : "";
    file.commit();
    fetched_.push_back({is_there ? Problem::Kind::changed : Problem::Kind::missing, path,
                        "fetched from the replica" + aside});
  }

  storage::Archive archive_;
  std::optional<storage::Writer> writer_;
  net::Store& store_;
  const Progress& progress_;
  std::vector<Problem> fetched_;
};

}  // namespace

std::vector<Problem> fetch_from_replica(const std::filesystem::path& root, net::Store& store,
                                        const Progress& progress) {
  return Restorer{root, store, progress}.run();
}

}  // namespace sitekeep::report
