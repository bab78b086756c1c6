#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "common/base/digest.hpp"
#include "common/base/json.hpp"
#include "common/base/parallel.hpp"
#include "common/formats/warc_writer.hpp"
#include "storage/custody/erasure.hpp"
#include "storage/custody/erasure_scan.hpp"
#include "storage/record/raw/raw_readers.hpp"
#include "storage/record/snapshot.hpp"
#include "storage/record/stored_bytes.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::storage {
namespace {

class ErasurePlanner {
 public:
  ErasurePlanner(const Snapshot& snapshot, const ErasureRequest& request, const Progress& progress)
      : snapshot_{snapshot}, request_{request}, progress_{progress} {
    for (const auto& [listed, place] : removals_of(snapshot).moved())
      listed_as_[to_string(place)] = listed;
  }

  ErasurePlan run() {
    scan_warcs();
    // A picture of a page shows its words too, and other captures may rest on that picture.
    for (std::size_t known = SIZE_MAX;
         std::exchange(known, plan_.unwanted.records.size()) != plan_.unwanted.records.size();) {
      for_each_parallel(snapshot_.captures().size(),
                        [&](std::size_t index) { read_manifest_of(snapshot_.captures()[index]); });
      for (const auto& record : std::exchange(further_, {}))
        add_record(parse_location(record).value());
    }
    for_each_parallel(snapshot_.captures().size(),
                      [&](std::size_t index) { read_lists_of(snapshot_.captures()[index]); });

    for (const auto& [url, digests] : plan_.versions) plan_.same_bytes.erase(url);
    list_copies();
    plan_.unwanted.despite_retention = request_.despite_retention;
    if (request_.address_too) plan_.unwanted.lists = plan_.lists;
    std::ignore = require_removable(snapshot_, plan_.unwanted);
    return std::move(plan_);
  }

 private:
  void scan_warcs() {
    auto warcs = files_below(snapshot_.archive(), snapshot_.archive().captures());
    std::erase_if(warcs, [](const std::string& path) { return !path.ends_with(kWarcName); });
    for_each_parallel(warcs.size(), [&](std::size_t index) {
      const auto file = warcs[index].substr(warcs[index].find('/') + 1);
      const auto folder = file.substr(0, file.find('/'));
      auto found = scan_warc(snapshot_, file,
                             is_capture_id(folder) && !snapshot_.archive().is_finished(folder),
                             request_.target, progress_);
      const std::scoped_lock lock{mutex_};
      for (const auto& extent : found.extents) add_extent(file, extent);
      contents_.insert(found.contents.begin(), found.contents.end());
      plan_.unread.merge(found.unread);
    });
  }

  void add_extent(const std::string& file, const Extent& extent) {
    const RecordLocation place{file, extent.offset};
    const auto moved = listed_as_.find(to_string(place));
    plan_.unwanted.records.emplace(moved == listed_as_.end() ? to_string(place) : moved->second,
                                   Unwanted::Record{file, extent});
  }

  void add_record(const RecordLocation& listed) {
    const auto place = removals_of(snapshot_).place_of(listed);
    add_extent(place.file, {place.offset, read_record(snapshot_, place).end - place.offset});
  }

  [[nodiscard]] bool goes(const RecordLocation& record) const {
    return plan_.unwanted.records.contains(to_string(record));
  }

  void read_manifest_of(const CaptureInfo& capture) {
    std::string last_gone;
    progress_.advance();
    snapshot_.each_entry(capture, [&](const ManifestEntry& entry) {
      const bool stored = entry.state == State::stored;
      const bool gone = entry.record && goes(entry.content_record());
      const bool touched = gone || (entry.record && goes(*entry.record));
      const bool pictured = stored && entry.url == last_gone &&
                            (entry.variant == kScreenshotVariant || entry.variant == kPdfVariant ||
                             entry.variant == kUnclickedVariant);
      if (!touched && !pictured && !contents_.contains(entry.sha256)) return;

      const std::scoped_lock lock{mutex_};
      if (pictured) further_.insert(to_string(entry.content_record()));
      if (touched) plan_.captures.insert(capture.id);
      if (!gone && !pictured) plan_.same_bytes.insert(entry.url);
      if (!gone) return;
      last_gone = entry.url;
      auto& digests = plan_.versions[entry.url];
      if (!stored) return;
      digests.insert(entry.sha256);
      if (request_.target.is_words()) plan_.texts.emplace(to_string(entry.content_record()), entry);
    });
    for (const auto& file : snapshot_.legacy_files(capture)) {
      const bool is_copy = !request_.target.is_words() && !file.adopted && !file.url.empty() &&
                           request_.target.covers(file.url);
      if (file.record.file.empty() || (!goes(file.record) && !is_copy)) continue;

      const std::scoped_lock lock{mutex_};
      further_.insert(to_string(file.record));
      plan_.captures.insert(capture.id);
      plan_.versions[file.url.empty() ? file.path : file.url].insert(file.sha256);
    }
  }

  /// Also finds the captures whose reports hold an erased version as the earlier one.
  void read_lists_of(const CaptureInfo& capture) {
    bool quotes = false;
    snapshot_.each_change(
        capture, [&](const Change& change) { quotes |= plan_.versions.contains(change.url); });
    decltype(plan_.lists) lists;
    for (const auto& [name, sha256] : capture.files) {
      if (!name.ends_with(".jsonl") || (!request_.address_too && !request_.target.is_words()))
        continue;
      snapshot_.check_file(capture, name);
      const auto path = capture.id + '/' + name;
      read_lines(snapshot_.archive().captures() / path, [&](std::string_view line) {
        if (line_without_addresses(line, request_) != line)
          lists[path].insert(Json::parse(line).value("url", ""));
      });
    }
    const std::scoped_lock lock{mutex_};
    if (quotes || (!lists.empty() && request_.address_too)) plan_.captures.insert(capture.id);
    plan_.lists.merge(lists);
  }

  [[nodiscard]] bool is_trace(const std::string& path) const {
    constexpr std::uintmax_t kLargestRead = 256'000'000;
    const auto file = snapshot_.archive().root() / path;
    const auto is_named = [&](const auto& version) {
      return path.find(sha256_hex(version.first)) != std::string::npos;
    };
    if (std::ranges::any_of(plan_.versions, is_named) || contents_.contains(sha256_of_file(file)))
      return true;
    if (file_size(file) > kLargestRead) return false;
    const auto bytes = read_file(file);
    const auto is_held = [&](const std::string& url) {
      return bytes.find(url) != std::string::npos;
    };
    return request_.target.is_words()
               ? request_.target.search("", bytes).found
               : request_.address_too && std::ranges::any_of(request_.urls, is_held);
  }

  void list_copies() {
    for (const auto& report : files_below(snapshot_.archive(), snapshot_.archive().reports())) {
      const auto is_touched = [&](const std::string& id) { return plan_.captures.contains(id); };
      if (std::ranges::any_of(captures_in_report(snapshot_.archive(), report), is_touched))
        plan_.unwanted.reports.insert(report);
    }
    auto& remove = plan_.unwanted.files;
    for (const auto& sha256 : contents_) remove.insert("texts/" + sha256);
    for (const auto& path : files_below(snapshot_.archive(), snapshot_.archive().set_aside())) {
      if (is_trace(path)) remove.insert(path);
    }
    // A capture that was never finished leaves files that no catalog knows.
    std::set<std::string> fingerprints;
    for (const auto& url : request_.urls) fingerprints.insert(sha256_hex(url));
    for (const auto* folder : {"pages", "assets"}) {
      for (const auto& path :
           files_below(snapshot_.archive(), snapshot_.archive().root() / folder)) {
        const auto mark = path.rfind("__");
        if (mark != std::string::npos && fingerprints.contains(path.substr(mark + 2, 64)))
          remove.insert(path);
      }
    }
  }

  const Snapshot& snapshot_;
  const ErasureRequest& request_;
  const Progress& progress_;

  std::map<std::string, std::string> listed_as_;  ///< By where a moved record lies.
  std::mutex mutex_;
  ErasurePlan plan_;
  std::set<std::string> contents_;
  std::set<std::string> further_;  ///< Records that only the lists lead to.
};

}  // namespace

ErasurePlan plan_erasure(const Snapshot& snapshot, const ErasureRequest& request,
                         const Progress& progress) {
  return ErasurePlanner{snapshot, request, progress}.run();
}

}  // namespace sitekeep::storage
