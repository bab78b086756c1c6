#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "common/base/digest.hpp"
#include "common/base/parallel.hpp"
#include "common/formats/warc_writer.hpp"
#include "storage/custody/erasure.hpp"
#include "storage/custody/erasure_scan.hpp"
#include "storage/custody/retention.hpp"
#include "storage/record/history.hpp"
#include "storage/record/stored_bytes.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::storage {
namespace {

class ErasurePlanner {
 public:
  ErasurePlanner(const Archive& archive, const ErasureRequest& request, const Progress& progress)
      : archive_{archive}, request_{request}, progress_{progress} {
    for (const auto& [listed, place] : archive.removals().moved())
      listed_as_[to_string(place)] = listed;
  }

  ErasurePlan run() {
    scan_warcs();
    // A picture of a page shows its words too, and other captures may rest on that picture.
    for (std::size_t known = SIZE_MAX;
         std::exchange(known, plan_.records.size()) != plan_.records.size();) {
      for_each_parallel(history_.captures().size(),
                        [&](std::size_t index) { read_manifest_of(history_.captures()[index]); });
      for (const auto& record : std::exchange(further_, {}))
        add_record(parse_location(record).value());
    }
    for_each_parallel(history_.captures().size(),
                      [&](std::size_t index) { read_lists_of(history_.captures()[index]); });
    for (auto& [file, extents] : plan_.chores.fill) std::ranges::sort(extents);
    for (const auto& [url, digests] : plan_.versions) plan_.same_bytes.erase(url);
    list_chores();
    return std::move(plan_);
  }

 private:
  void scan_warcs() {
    auto warcs = files_below(archive_, archive_.captures());
    std::erase_if(warcs, [](const std::string& path) { return !path.ends_with(kWarcName); });
    for_each_parallel(warcs.size(), [&](std::size_t index) {
      const auto file = warcs[index].substr(warcs[index].find('/') + 1);
      const auto folder = file.substr(0, file.find('/'));
      auto found = scan_warc(archive_, file, is_capture_id(folder) && !archive_.is_finished(folder),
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
    if (plan_.records.emplace(moved == listed_as_.end() ? to_string(place) : moved->second, place)
            .second)
      plan_.chores.fill[file].push_back(extent);
  }

  void add_record(const RecordLocation& listed) {
    const auto place = archive_.removals().place_of(listed);
    add_extent(place.file, {place.offset, read_record(archive_, place).end - place.offset});
  }

  [[nodiscard]] bool goes(const RecordLocation& record) const {
    return plan_.records.contains(to_string(record));
  }

  void require_permitted(const CaptureInfo& capture, const std::string& url) const {
    for (const auto* hold : in_force_.holds_on(capture)) {
      if (holds_url(*hold, url))
        throw Forbidden{
            fmt::format("the hold \"{}\" (entry {}) covers {} in capture {}; nothing is erased",
                        hold->name, hold->sequence, url, capture.id)};
    }
    if (request_.despite_retention || !in_force_.retains(capture, current_time())) return;
    throw Forbidden{fmt::format(
        "{} was seen in capture {}, inside the retention period of {} (entry {}); "
        "--despite-retention erases it even so",
        url, capture.id, period_in_words(*in_force_.retention), in_force_.retention->sequence)};
  }

  void read_manifest_of(const CaptureInfo& capture) {
    std::string last_gone;
    read_manifest(checked(capture, "manifest.jsonl"), archive_.removals(),
                  [&](const ManifestEntry& entry) {
                    const bool stored = entry.state == State::stored;
                    const bool gone = entry.record && goes(entry.content_record());
                    const bool touched = gone || (entry.record && goes(*entry.record));
                    const bool pictured =
                        stored && entry.url == last_gone &&
                        (entry.variant == kScreenshotVariant || entry.variant == kPdfVariant ||
                         entry.variant == kUnclickedVariant);
                    if (!touched && !pictured && !contents_.contains(entry.sha256)) return;
                    if (touched) require_permitted(capture, entry.url);
                    const std::scoped_lock lock{mutex_};
                    if (pictured) further_.insert(to_string(entry.content_record()));
                    if (touched) plan_.captures.insert(capture.id);
                    if (!gone && !pictured) plan_.same_bytes.insert(entry.url);
                    if (!gone) return;
                    last_gone = entry.url;
                    auto& digests = plan_.versions[entry.url];
                    if (!stored) return;
                    digests.insert(entry.sha256);
                    if (request_.target.is_words())
                      plan_.texts.emplace(to_string(entry.content_record()), entry);
                  });
    read_lines(checked(capture, "legacy.jsonl"), [&](std::string_view line) {
      const auto file = parse_legacy_line(line);
      const bool is_copy = !request_.target.is_words() && !file.adopted && !file.url.empty() &&
                           request_.target.covers(file.url);
      if (archive_.removals().erasure_of(file.record) || file.record.file.empty() ||
          (!goes(file.record) && !is_copy))
        return;
      require_permitted(capture, file.url);
      const std::scoped_lock lock{mutex_};
      further_.insert(to_string(file.record));
      plan_.captures.insert(capture.id);
      plan_.versions[file.url.empty() ? file.path : file.url].insert(file.sha256);
    });
  }

  /// Also finds the captures whose reports hold an erased version as the earlier one.
  void read_lists_of(const CaptureInfo& capture) {
    for (const auto& [name, sha256] : capture.files) {
      const bool is_read =
          request_.address_too || request_.target.is_words() || name == "changes.jsonl";
      if (!name.ends_with(".jsonl") || !is_read) continue;
      bool quotes = false;
      bool names = false;
      read_lines(checked(capture, name), [&](std::string_view line) {
        constexpr std::string_view kStart = R"({"url":")";
        const auto url = line.substr(std::min(kStart.size(), line.size()));
        quotes |= name == "changes.jsonl" &&
                  plan_.versions.contains(std::string{url.substr(0, url.find('"'))});
        names = names || line_without_addresses(line, request_) != line;
      });
      if (names && request_.address_too)
        require_permitted(capture, request_.urls.empty() ? "" : request_.urls.front());
      const std::scoped_lock lock{mutex_};
      if (names) plan_.lists.insert(capture.id + '/' + name);
      if (quotes || (names && request_.address_too)) plan_.captures.insert(capture.id);
    }
  }

  [[nodiscard]] bool is_trace(const std::string& path) const {
    constexpr std::uintmax_t kLargestRead = 256'000'000;
    const auto file = archive_.root() / path;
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

  void list_chores() {
    auto& remove = plan_.chores.remove;
    plan_.reports = reports_holding(archive_, plan_.captures);
    remove.insert(plan_.reports.begin(), plan_.reports.end());
    for (const auto& sha256 : contents_) remove.insert("texts/" + sha256);
    for (const auto& path : files_below(archive_, archive_.set_aside())) {
      if (is_trace(path)) remove.insert(path);
    }
    // A capture that was never finished leaves files that no catalog knows.
    std::set<std::string> fingerprints;
    for (const auto& url : request_.urls) fingerprints.insert(sha256_hex(url));
    for (const auto* folder : {"pages", "assets"}) {
      for (const auto& path : files_below(archive_, archive_.root() / folder)) {
        const auto mark = path.rfind("__");
        if (mark != std::string::npos && fingerprints.contains(path.substr(mark + 2, 64)))
          remove.insert(path);
      }
    }
  }

  std::filesystem::path checked(const CaptureInfo& capture, const std::string& name) {
    progress_.advance();
    return history_.checked_file(capture, name);
  }

  const Archive& archive_;
  const ErasureRequest& request_;
  const Progress& progress_;
  History history_{archive_};
  InForce in_force_{archive_.removals().ledger()};
  std::map<std::string, std::string> listed_as_;  ///< By where a moved record lies.
  std::mutex mutex_;
  ErasurePlan plan_;
  std::set<std::string> contents_;
  std::set<std::string> further_;  ///< Records that only the lists lead to.
};

}  // namespace

ErasurePlan plan_erasure(const Archive& archive, const ErasureRequest& request,
                         const Progress& progress) {
  return ErasurePlanner{archive, request, progress}.run();
}

}  // namespace sitekeep::storage
