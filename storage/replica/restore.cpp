#include "storage/replica/restore.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "common/formats/warc_reader.hpp"
#include "storage/custody/record_files.hpp"
#include "storage/record/raw/raw_readers.hpp"
#include "storage/replica/agreement.hpp"
#include "storage/replica/replica_index.hpp"
#include "storage/replica/replica_listing.hpp"
#include "storage/replica/restore_plan.hpp"
#include "storage/writer/filler.hpp"
#include "storage/writer/latest_files.hpp"
#include "storage/writer/upkeep.hpp"

namespace sitekeep::storage {
namespace {

/// Streams one version of a file, or returns false if that is not there.
using VersionReader = std::function<bool(const ByteSink&)>;

/// Offers the present version and then the earlier ones, until `take` accepts one. So a locked file
/// is found after someone has deleted or overwritten it.
bool take_a_version(net::Store& store, const std::string& path,
                    const std::function<bool(const VersionReader&)>& take) {
  if (take([&](const ByteSink& sink) { return store.get(path, sink); })) return true;
  return std::ranges::any_of(store.earlier_versions(path), [&](const std::string& id) {
    return take([&](const ByteSink& sink) { return store.get_version(path, id, sink); });
  });
}

bool can_be_parsed(const std::string& path, const std::string& text) {
  try {
    return path.starts_with(kLedgerFolder)
               ? ledger_path(parse_ledger_entry(text).sequence) == path
               : parse_capture_info(text, path).id == folder_below_captures(path);
  } catch (const std::invalid_argument&) {
    return false;
  } catch (const DamageError&) {
    return false;
  }
}

/// A replica that is behind still has a WARC as it was before an erasure. The same records, filled
/// in the same way, give the archive's bytes. Returns the copy's digest after that.
std::string repeat_erasures(const Snapshot& snapshot, const std::string& path,
                            const std::filesystem::path& copy, std::string sha256) {
  const auto warc = path.substr(path.find('/') + 1);
  for (const auto& entry : snapshot.ledger().entries) {
    const auto* erase = entry.as<action::Erase>();
    if (erase == nullptr || !erase->rewritten.contains(warc) ||
        erase->rewritten.at(warc).before != sha256)
      continue;
    const auto file = File::open_to_read(copy);
    std::vector<Extent> extents;
    for (const auto& listed : erase->records) {
      const auto place =
          removals_of(snapshot).place_of(parse_location(listed).value_or(RecordLocation{}));
      if (place.file == warc)
        extents.push_back({place.offset, read_record(file, place.offset).end - place.offset});
    }
    fill_extents(copy, extents);
    sha256 = sha256_of_file(copy);
  }
  return sha256;
}

/// A file in tmp/, which is removed unless it gets a name.
struct Download {
  explicit Download(const Archive& archive) : file{File::create(archive.temporary_name())} {}
  ~Download() {
    std::error_code has_a_name;
    std::filesystem::remove(file.path(), has_a_name);
  }
  Download(const Download&) = delete;
  Download& operator=(const Download&) = delete;

  File file;
};

class Restorer {
 public:
  Restorer(const Archive& archive, net::Store& store, const Progress& progress)
      : archive_{archive}, store_{store}, progress_{progress} {}

  std::vector<Problem> run() {
    store_.check_health(false);
    auto links = find_links();
    if (links.empty())
      throw std::runtime_error{store_.name() + " holds no replica. Check the address"};
    const Writer writer{archive_, "restore"};
    for (auto& [path, link] : links) read_link(path, link);
    std::erase_if(links, [](const auto& link) { return link.second.sha256.empty(); });
    for (const auto& path : links_to_take(Snapshot{archive_}, links, store_.name())) {
      Download download{archive_};
      download.file.write(links.at(path).text);
      place(writer, download, path);
    }
    // The lists come first, since one of them says where erased records lay in a WARC.
    for (const bool warcs : {false, true}) {
      const Snapshot snapshot{archive_};
      for (const auto& file : record_files(snapshot)) {
        if (is_link_of_chain(file.path) || file.path.ends_with(".warc.gz") != warcs) continue;
        fetch(writer, snapshot, is_kept_for_ever(file.path) ? as_replicated(file) : file);
      }
    }
    make_folders(archive_.captures());
    remember_replica(writer, links);
    return std::move(fetched_);
  }

 private:
  /// Either the index or the store's listing is enough, since a disaster may have cost the other.
  std::map<std::string, ReplicaLink> find_links() {
    try {
      index_ = ReplicaIndex::read(store_);
    } catch (const DamagedIndex&) {
      index_.reset();
    }
    std::map<std::string, ReplicaLink> links;
    for (const auto& [path, sha256] : index_ ? index_->files : decltype(index_->files){}) {
      if (is_link_of_chain(path)) links[path].sha256 = sha256;
    }
    try {
      for (const auto& path : ReplicaListing::read(store_).links_of_chain(true))
        links.try_emplace(path, ReplicaLink{.is_listed = !index_});
    } catch (const net::RemoteError& error) {
      if (!index_ || error.kind == net::RemoteError::Kind::transient) throw;
    }
    return links;
  }

  void read_link(const std::string& path, ReplicaLink& link) {
    progress_.advance();
    const auto own =
        is_regular_file(archive_.root() / path) ? sha256_of_file(archive_.root() / path) : "";
    if (!own.empty() && own == link.sha256) return;
    const bool found = take_a_version(store_, path, [&](const VersionReader& read) {
      link.text.clear();
      return read([&](std::string_view piece) { link.text += piece; }) &&
             (link.sha256.empty() || sha256_hex(link.text) == link.sha256) &&
             can_be_parsed(path, link.text);
    });
    if (found) link.sha256 = sha256_hex(link.text);
    if (!found || link.sha256 == own) link.text.clear();
    // A capture's folder without its capture.json is one that was never finished there.
    if (!found && own.empty() && (!link.sha256.empty() || path.starts_with(kLedgerFolder)))
      note_lost(path);
  }

  /// Only the replica's index knows the digest of a signature or a time-stamp. Without one, the
  /// archive's own file stands, or else the replica's. `verify` then checks it.
  [[nodiscard]] RecordFile as_replicated(RecordFile proof) const {
    if (index_ && index_->files.contains(proof.path)) proof.sha256 = index_->files.at(proof.path);
    if (proof.sha256.empty()) proof.sha256 = digest_in_store(store_, proof.path);
    return proof;
  }

  /// A copy that fails its digest is passed over, for `verify` to name what is still wrong.
  void fetch(const Writer& writer, const Snapshot& snapshot, const RecordFile& file) {
    const auto target = archive_.root() / file.path;
    progress_.advance();
    if (is_regular_file(target) && sha256_of_file(target) == file.sha256) return;
    const bool found = take_a_version(store_, file.path, [&](const VersionReader& read) {
      Download download{archive_};
      Hasher hasher;
      const ByteSink keep = [&](std::string_view piece) {
        hasher.update(piece);
        download.file.write(piece);
        progress_.advance(piece.size());
      };
      if (!read(keep) ||
          repeat_erasures(snapshot, file.path, download.file.path(), hasher.hex()) != file.sha256)
        return false;
      place(writer, download, file.path);
      return true;
    });
    if (!found && !is_regular_file(target)) note_lost(file.path);
  }

  void place(const Writer& writer, Download& download, const std::string& path) {
    const auto target = archive_.root() / path;
    const bool is_there = is_regular_file(target);
    make_folders(target.parent_path());
    download.file.sync();
    const auto aside = is_there && (is_link_of_chain(path) || is_kept_for_ever(path))
                           ? "; the damaged file is " + set_file_aside(writer, path)
                           : "";
    rename_over(download.file.path(), target);
    sync_folder(target.parent_path());
    fetched_.push_back({is_there ? Problem::Kind::changed : Problem::Kind::missing, path,
                        "fetched from the replica" + aside});
  }

  /// So that `status` shows when the replica falls behind the restored archive.
  void remember_replica(const Writer& writer,
                        const std::map<std::string, ReplicaLink>& links) const {
    if (std::ranges::count(replica_notes(archive_), store_.name(), &ReplicaNote::destination) > 0)
      return;
    ReplicaNote note{.destination = store_.name(),
                     .replicated_at = format_time(current_time()),
                     .place = store_.check_place({})};
    for (const auto& file : record_files(Snapshot{archive_})) {
      const auto link = links.find(file.path);
      if (link == links.end() || link->second.sha256 != file.sha256) continue;
      if (file.path.starts_with(kLedgerFolder)) {
        note.ledger_digest = file.sha256;
      } else {
        ++note.captures;
      }
    }
    note_replica(writer, note);
  }

  void note_lost(const std::string& path) {
    fetched_.push_back({Problem::Kind::unexpected, path,
                        "is missing here, and missing or damaged in the replica"});
  }

  const Archive& archive_;
  net::Store& store_;
  const Progress& progress_;
  std::optional<ReplicaIndex> index_;
  std::vector<Problem> fetched_;
};

}  // namespace

std::vector<Problem> fetch_from_replica(const Archive& archive, net::Store& store,
                                        const Progress& progress) {
  return Restorer{archive, store, progress}.run();
}

}  // namespace sitekeep::storage
