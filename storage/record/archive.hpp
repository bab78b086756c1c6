#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/file.hpp"

namespace sitekeep::storage {

/// Marks a replica, which has no latest files and no catalog.
inline constexpr std::string_view kReplicaIndex = "replica.json";

class ReadCaptures;

/// The layout of one site's archive folder. It only says where things lie: a Snapshot reads
/// them, and a Writer writes them.
class Archive {
 public:
  explicit Archive(const std::filesystem::path& root);

  /// Absolute.
  [[nodiscard]] const std::filesystem::path& root() const { return root_; }
  [[nodiscard]] std::filesystem::path captures() const { return root_ / "captures"; }
  [[nodiscard]] std::filesystem::path capture(std::string_view id) const { return captures() / id; }
  [[nodiscard]] std::filesystem::path manifest(std::string_view id) const {
    return capture(id) / "manifest.jsonl";
  }
  /// Where files go that stood in the way and that the record does not hold.
  [[nodiscard]] std::filesystem::path set_aside() const { return root_ / "set-aside"; }
  [[nodiscard]] std::filesystem::path reports() const { return root_ / "reports"; }
  /// When each replica was last brought up to date.
  [[nodiscard]] std::filesystem::path replicas() const { return root_ / "replicas"; }
  [[nodiscard]] std::filesystem::path catalog() const { return root_ / "catalog.sqlite"; }
  [[nodiscard]] std::filesystem::path tmp() const { return root_ / "tmp"; }

  /// Only `replicate` writes into a replica, since no erasure would reach anything else there.
  [[nodiscard]] bool is_replica() const {
    return exists(root_ / kReplicaIndex) && !exists(catalog());
  }
  /// A new name in tmp/. The next Writer that takes the lock removes a file left under it.
  [[nodiscard]] std::filesystem::path temporary_name() const;

  /// The ids of all captures, by name; a Snapshot has their true order. It opens none.
  [[nodiscard]] std::vector<std::string> begun_ids() const;
  /// Whether the capture has a capture.json.
  [[nodiscard]] bool is_finished(std::string_view id) const;
  [[nodiscard]] std::vector<std::string> finished_ids() const;
  /// An id for a capture that starts at `time`, which has no folder and is not taken otherwise.
  [[nodiscard]] std::string free_id(
      std::string_view time, const std::function<bool(const std::string&)>& is_taken = {}) const;

 private:
  friend class Snapshot;

  std::filesystem::path root_;
  std::shared_ptr<ReadCaptures> read_captures_;  ///< Copies share it.
};

/// "captures/<id>/<name>".
[[nodiscard]] std::string capture_path(std::string_view id, std::string_view name);

/// Visits the names in a folder, which need not exist, in no order. Throws StorageError.
void each_name_in(const std::filesystem::path& folder,
                  const std::function<void(std::string_view)>& visit);

/// The files below a folder of the archive, which need not exist, relative to the archive.
[[nodiscard]] std::vector<std::string> files_below(const Archive& archive,
                                                   const std::filesystem::path& folder);

/// Whether a folder's name has the form of a capture id.
[[nodiscard]] bool is_capture_id(std::string_view name);

}  // namespace sitekeep::storage
