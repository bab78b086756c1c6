#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "storage/archive.hpp"
#include "storage/capture_info.hpp"
#include "storage/database.hpp"
#include "storage/frontier.hpp"
#include "storage/history.hpp"
#include "storage/latest_files.hpp"
#include "storage/timestamp.hpp"
#include "storage/warc_writer.hpp"

namespace sitekeep::storage {

/// The catalog's note of a capture from its start until its report is packed.
struct Run {
  CaptureInfo info;
  std::string resume_key;  ///< Equal for two commands that would capture the same.
  Timestamp updated_at;
  std::uint64_t warc_size = 0;  ///< The bytes that were synced before the last commit.
  int sweeps = 0;               ///< How many of the crawler's closing sweeps have begun.
  bool listed = false;          ///< Whether the manifest is written.
};

[[nodiscard]] std::optional<Run> unfinished_run(Database& catalog);

/// Commits the start of a capture. Sets the `id` of `info`, from its `started_at`.
[[nodiscard]] Run begin_run(const Archive& archive, Database& catalog, CaptureInfo info,
                            std::string resume_key);

/// A capture being written. It keeps the order that makes a crash harmless: records are synced,
/// then the catalog commits, then files get their names, and capture.json comes last.
/// Only the holder of the ArchiveLock may use it, from one thread. After an exception, drop it
/// and the catalog: a new one takes up from the last commit.
class OpenCapture {
 public:
  /// Cuts the WARC back to its sound, committed records, makes the URLs beyond pending again,
  /// and brings pages/ and assets/ into line. The arguments must outlive the object.
  OpenCapture(const Archive& archive, Database& catalog, Run run);

  [[nodiscard]] const Archive& archive() const { return archive_; }
  /// Changes to it are saved by the next commit.
  [[nodiscard]] Run& run() { return run_; }
  [[nodiscard]] Frontier& frontier() { return frontier_; }
  [[nodiscard]] History& history() { return history_; }
  [[nodiscard]] bool is_closed() const;

  /// Adds a sentence to capture.json, once.
  void warn(const std::string& sentence);

  /// Appends encoded records, and returns where they start.
  RecordLocation append(const Spool& records);
  [[nodiscard]] std::uint64_t warc_size() const { return warc_->size(); }
  /// The file is published by the next commit.
  void stage(StagedFile file);
  void commit();

  /// Writes one of the capture's files whole; `lines` gets a function to call with each line.
  void write_lines(std::string_view name, const std::function<void(const ByteSink&)>& lines);

  /// Writes manifest.jsonl and dead-letters.jsonl, with the entry that `entry_of` gives for each
  /// URL, and counts them. Nothing can be appended afterwards.
  void write_manifest(const std::function<ManifestEntry(const FrontierItem&)>& entry_of);

  /// Writes capture.json unless it is there, indexes the capture, and returns what the file says.
  CaptureInfo close();

  /// Forgets the run, once its capture is closed and packed.
  void finish();
  /// Removes every trace of a capture that never committed a record.
  void discard();

 private:
  void recover();
  void publish_staged();
  void save_run();

  const Archive& archive_;
  Database& catalog_;
  Run run_;
  Frontier frontier_;
  History history_;
  std::optional<WarcWriter> warc_;
  std::vector<StagedFile> staged_;
  std::future<void> flush_;
};

}  // namespace sitekeep::storage
