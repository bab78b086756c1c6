#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "common/base/sorted_spool.hpp"
#include "common/formats/warc_writer.hpp"
#include "storage/catalog/frontier.hpp"
#include "storage/catalog/history_index.hpp"
#include "storage/catalog/run.hpp"
#include "storage/writer/capture_facts.hpp"
#include "storage/writer/latest_files.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::storage {

/// A capture being written. It keeps the order that makes a crash harmless: records are synced,
/// then the catalog commits, then files get their names, and capture.json comes last.
/// It needs a Writer with a job, and is for one thread. After an exception, drop it
/// and the catalog: a new one takes up from the last commit.
class OpenCapture {
 public:
  /// Cuts the WARC back to its sound, committed records, makes the URLs beyond pending again,
  /// and brings pages/ and assets/ into line. The arguments must outlive the object.
  OpenCapture(const Writer& writer, Database& catalog, Run run);

  [[nodiscard]] const Archive& archive() const { return archive_; }
  /// The archive without this capture, but for its records.
  [[nodiscard]] const Snapshot& snapshot() const { return snapshot_; }
  [[nodiscard]] const Writer& writer() const { return writer_; }
  /// Changes to it are saved by the next commit.
  [[nodiscard]] Run& run() { return run_; }
  [[nodiscard]] Frontier& frontier() { return frontier_; }
  [[nodiscard]] HistoryIndex& index() { return index_; }
  [[nodiscard]] bool is_closed() const;

  /// Adds a sentence to details.json, once.
  void warn(std::string sentence);

  /// Appends encoded records, and returns where they start.
  RecordLocation append(const Spool& records);
  [[nodiscard]] std::uint64_t warc_size() const { return warc_->size(); }
  /// The file is published by the next commit.
  void stage(StagedFile file);
  /// For a URL that is to be fetched again: its file goes back to what it was before this capture,
  /// so that the next answer, whatever it is, does not meet a file that no manifest will name.
  void withdraw_file(const FrontierItem& item);
  void commit();
  /// For the end of the crawl. The disk then takes the captured files while the last checks are
  /// made, which leaves little for close() to wait for.
  void commit_and_flush();

  /// Writes one of the capture's files whole; `lines` gets a function to call with each line.
  void write_lines(std::string_view name, const std::function<void(const ByteSink&)>& lines);

  /// Writes manifest.jsonl and dead-letters.jsonl, with the entry that `entry_of` gives for each
  /// URL, and counts them; and kShownManifest, if an entry holds a secret. Each dead letter passes
  /// through `hide_secrets`. Nothing can be appended afterwards.
  void write_manifest(const std::function<ManifestEntry(const FrontierItem&)>& entry_of,
                      const std::function<std::string(std::string_view)>& hide_secrets);

  /// The entries of that manifest.
  void each_entry(const std::function<void(ManifestEntry)>& visit);

  /// Writes capture.json unless it is there, indexes the capture, and returns what the file says.
  CaptureInfo close(const Witnesses& witnesses = {});

  /// Forgets the run, once its capture is closed and packed.
  void finish();
  /// Removes every trace of a capture that never committed a record.
  void discard();

 private:
  void recover();
  void list_hosts();
  void write_shown_manifest();
  void publish_staged();
  void save_run();

  const Writer& writer_;
  const Archive& archive_ = writer_.archive();
  Snapshot snapshot_ = Snapshot{archive_}.exact();
  Database& catalog_;
  Run run_;
  Frontier frontier_;
  HistoryIndex index_;
  std::optional<WarcWriter> warc_;
  std::vector<StagedFile> staged_;
  std::future<void> flush_;
  /// The manifest as rows, which need no parsing. A resumed run has only the file.
  std::optional<SortedSpool> listed_;
};

}  // namespace sitekeep::storage
