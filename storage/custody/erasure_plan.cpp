#include <algorithm>
#include <mutex>
#include <tuple>
#include <utility>

#include "common/base/parallel.hpp"
#include "common/formats/warc_writer.hpp"
#include "common/web/url/tokens.hpp"
#include "storage/custody/erasure.hpp"
#include "storage/custody/erasure_alerts.hpp"
#include "storage/custody/erasure_details.hpp"
#include "storage/custody/erasure_sweep.hpp"
#include "storage/custody/film_parts.hpp"
#include "storage/record/raw/raw_readers.hpp"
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
    plan_.unwanted.despite_retention = request.despite_retention;
  }

  ErasurePlan run() {
    scan_warcs();
    each_capture(&ErasurePlanner::add_dependent_records);
    for (const auto& [listed, url] : further_) add_record(parse_location(listed).value(), url);
    if (request_.address_too || request_.phrase) each_capture(&ErasurePlanner::read_lists_of);
    if (request_.address_too && !request_.phrase) each_capture(&ErasurePlanner::note_spelt_out);
    each_capture(&ErasurePlanner::read_details_of);
    if (request_.phrase) each_capture(&ErasurePlanner::note_shared_captions);
    spare_held();
    std::ignore = require_removable(snapshot_, plan_.unwanted);  // Early, to spare the rest.

    for (const auto& [listed, record] : plan_.unwanted.records) {
      if (const auto& sha256 = found_.at(listed).sha256; !sha256.empty())
        contents_.erased.insert(sha256);
    }
    each_capture(&ErasurePlanner::list_versions_of);
    each_capture(&ErasurePlanner::note_if_quoting);
    decide_on_copies();
    for (const auto& [url, versions] : plan_.versions) plan_.same_bytes.erase(url);
    note_unlisted_records();
    for (const auto& [path, urls] : plan_.unwanted.lists)
      plan_.captures.insert(path.substr(0, path.find('/')));
    plan_.alerts = alerts_to_clean(archive_, request_, plan_);
    sweep_other_files(snapshot_, request_, contents_, progress_, plan_);
    spare_held();
    std::ignore = require_removable(snapshot_, plan_.unwanted);
    return std::move(plan_);
  }

 private:
  void each_capture(void (ErasurePlanner::*read)(const CaptureInfo&)) {
    for_each_parallel(snapshot_.captures().size(), [&](std::size_t index) {
      progress_.advance();
      (this->*read)(snapshot_.captures()[index]);
    });
  }

  /// A file whose address holds a new token each night has its bytes on record under the first.
  [[nodiscard]] ErasureRequest with_first_addresses() const {
    auto request = request_;
    const auto has_token = [](const std::string& url) { return web::masked_address(url) != url; };
    if (std::ranges::none_of(request_.urls, has_token)) return request;
    for (const auto& capture : snapshot_.captures()) {
      snapshot_.exact().each_entry(capture, [&](const ManifestEntry& entry) {
        if (entry.original && request_.covers(entry.url))
          request.urls.emplace(
              url_of_target(record_target(read_record(snapshot_, *entry.original).warc)));
      });
    }
    return request;
  }

  void scan_warcs() {
    const auto request = with_first_addresses();
    auto warcs = files_below(archive_, archive_.captures());
    std::erase_if(warcs, [](const std::string& path) { return !path.ends_with(kWarcName); });
    for_each_parallel(warcs.size(), [&](std::size_t index) {
      const auto file = warcs[index].substr(warcs[index].find('/') + 1);
      const auto folder = file.substr(0, file.find('/'));
      const bool may_be_cut = is_capture_id(folder) && !archive_.is_finished(folder);
      const auto found = scan_warc(archive_.captures() / file, may_be_cut, request, progress_);
      const std::scoped_lock lock{mutex_};
      for (const auto& record : found.records) add_found(file, record);
      plan_.words.add(found.words);
      if (found.broken_at) plan_.words.unsearched[warcs[index]].insert("its end is cut off");
    });
  }

  /// What the manifests call the record that lies there.
  [[nodiscard]] std::string listed_name(const std::string& file, std::uint64_t offset) const {
    const auto place = to_string(RecordLocation{file, offset});
    const auto moved = listed_as_.find(place);
    return moved == listed_as_.end() ? place : moved->second;
  }

  void add_found(const std::string& file, const FoundRecord& record) {
    const auto listed = listed_name(file, record.extent.offset);
    plan_.unwanted.records.emplace(listed, Unwanted::Record{file, record.extent});
    found_.emplace(listed, record);
  }

  void add_record(const RecordLocation& listed, const std::string& url) {
    const auto place = removals_of(snapshot_).place_of(listed);
    add_found(place.file, {{place.offset, read_record(snapshot_, place).end - place.offset}, url});
  }

  [[nodiscard]] bool goes(const RecordLocation& record) const {
    return plan_.unwanted.records.contains(to_string(record));
  }

  /// Finds the records that only the lists lead to: the pictures of a page, which show its words
  /// too, what a journey saw at an address, and an import's further copies of a URL.
  void add_dependent_records(const CaptureInfo& capture) {
    const auto add = [&](const RecordLocation& record, const std::string& url) {
      const std::scoped_lock lock{mutex_};
      further_.emplace(to_string(record), url);
    };
    std::string last_gone;
    ManifestEntry clicks;  // That line comes before its DOM's.
    snapshot_.exact().each_entry(capture, [&](const ManifestEntry& entry) {
      if (!entry.record) return;
      if (!request_.phrase && is_journey_page(entry.url) &&
          request_.erases_address(entry.location)) {
        add(entry.content_record(), entry.url);
        if (clicks.url == entry.url) add(clicks.content_record(), entry.url);
        last_gone = entry.url;
      }
      if (entry.variant == kClicksVariant) clicks = entry;
      if (goes(entry.content_record())) last_gone = entry.url;
      if (entry.state == State::stored && entry.url == last_gone && is_page_picture(entry.variant))
        add(entry.content_record(), entry.url);
    });
    for (const auto& file : snapshot_.legacy_files(capture)) {
      if (!request_.phrase && !file.adopted && !file.record.file.empty() &&
          request_.erases_address(file.url))
        add(file.record, file.url);
    }
  }

  /// Each version of a film is looked at once, in the first capture to come to it.
  void note_shared_captions(const CaptureInfo& capture) {
    const auto exact = snapshot_.exact();
    exact.each_entry(capture, [&](const ManifestEntry& entry) {
      if (entry.film_sha256.empty() || entry.state != State::stored || !request_.covers(entry.url))
        return;
      std::unique_lock lock{mutex_};
      if (!read_films_.insert(entry.url + entry.film_sha256.str()).second) return;
      lock.unlock();
      if (!runs_across_captions(request_.phrase.value(), exact, capture, entry)) return;
      lock.lock();
      plan_.left[entry.url] =
          "the words run from one file of the film's captions into the next. Erase a part of them "
          "that stands in one caption, or the whole film";
    });
  }

  void read_lists_of(const CaptureInfo& capture) {
    for (const auto& [name, sha256] : capture.files) {
      if (!name.ends_with(".jsonl")) continue;
      snapshot_.check_file(capture, name);
      const auto path = capture.id + '/' + name;
      read_lines(archive_.captures() / path, [&](std::string_view line) {
        const auto cleaned = clean_line(line, request_);
        if (!cleaned) return;
        const std::scoped_lock lock{mutex_};
        if (cleaned->keeps_words)
          plan_.left["captures/" + path] = "the words stand in a field that cannot be rewritten";
        if (cleaned->text == line) return;
        plan_.lists[path].insert(cleaned->url);
        if (request_.address_too) plan_.unwanted.lists[path].insert(cleaned->url);
      });
    }
  }

  void note_spelt_out(const CaptureInfo& capture) {
    snapshot_.exact().each_entry(capture, [&](const ManifestEntry& entry) {
      if (!request_.is_spelt_out_in(entry.url)) return;
      const std::scoped_lock lock{mutex_};
      plan_.left[entry.url] =
          "this other address has the erased one in it. Erase it with --address-too as well";
    });
  }

  void read_details_of(const CaptureInfo& capture) {
    const std::string name{kDetailsFile};
    if (!capture.files.contains(name)) return;
    snapshot_.check_file(capture, name);
    std::set<std::string> erased;
    if (!request_.phrase) erased.insert(request_.urls.begin(), request_.urls.end());
    if (!capture.warnings.empty()) {
      snapshot_.exact().each_entry(capture, [&](const ManifestEntry& entry) {
        if (entry.record && goes(entry.content_record())) erased.insert(entry.url);
      });
    }
    const auto path = capture.id + '/' + name;
    const auto cleaned = clean_details(read_file(archive_.captures() / path), request_, erased);
    const std::scoped_lock lock{mutex_};
    if (cleaned.keeps_words)
      plan_.left["captures/" + path] = "the words stand in a field that cannot be rewritten";
    if (cleaned.needs_address_too) plan_.lists[path].emplace();
    if (!cleaned.urls.empty()) plan_.unwanted.lists[path] = cleaned.urls;
  }

  /// With --except-held, takes what a hold keeps out of the plan.
  void spare_held() {
    if (!request_.except_held) return;
    std::map<std::string, KeptBecause> held;
    for (auto& kept : why_kept(snapshot_, plan_.unwanted).kept) {
      if (kept.rule == KeptBecause::Rule::hold) held.emplace(kept.item, std::move(kept));
    }
    for (const auto& [listed, record] : plan_.unwanted.records) {
      const auto answer = found_.at(listed).answer;
      const auto kept = answer ? held.find(listed_name(record.file, *answer)) : held.end();
      if (kept != held.end()) held.emplace(listed, kept->second).first->second.item = listed;
    }
    for (auto& [item, kept] : held) {
      plan_.unwanted.keep(item);
      plan_.held.push_back(std::move(kept));
    }
  }

  void list_versions_of(const CaptureInfo& capture) {
    const bool searches_all = request_.phrase && request_.urls.empty();
    snapshot_.exact().each_entry(capture, [&](const ManifestEntry& entry) {
      if (!entry.record) return;
      const bool gone = goes(entry.content_record());
      const bool touched = gone || goes(*entry.record);
      const bool is_twin = !gone && contents_.erased.contains(entry.sha256);
      if (!touched && !is_twin && !searches_all) return;
      const std::scoped_lock lock{mutex_};
      if (searches_all) contents_.searched.insert(entry.sha256);
      if (touched) plan_.captures.insert(capture.id);
      if (is_twin) plan_.same_bytes.insert(entry.url);
      if (!gone) return;
      if (entry.secret && !entry.secret->shown_url.empty())
        shown_urls_.insert(entry.secret->shown_url);
      auto& versions = plan_.versions[entry.url];
      if (entry.state != State::stored) return;
      if (request_.phrase && !is_page_picture(entry.variant)) {
        plan_.copies.emplace(to_string(entry.content_record()), entry);
        awaiting_copy_.emplace(to_string(entry.content_record()), entry.url);
      } else {
        versions.destroyed.insert(entry.sha256);
      }
    });
    for (const auto& file : snapshot_.legacy_files(capture)) {
      if (file.record.file.empty() || !goes(file.record)) continue;
      const std::scoped_lock lock{mutex_};
      plan_.captures.insert(capture.id);
      auto& versions = plan_.versions[file.url.empty() ? file.path : file.url];
      if (!file.adopted) versions.destroyed.insert(file.sha256);
    }
  }

  /// A capture's report holds the earlier version of each page that it found changed.
  void note_if_quoting(const CaptureInfo& capture) {
    bool quotes = false;
    snapshot_.exact().each_change(capture, [&](const Change& change) {
      for (const auto* url : {&change.url, &change.same_as})
        quotes |= plan_.versions.contains(*url) || shown_urls_.contains(*url);
    });
    const std::scoped_lock lock{mutex_};
    if (quotes) plan_.captures.insert(capture.id);
  }

  /// The copies are made again when they are written, so that only one is in memory at a time.
  void decide_on_copies() {
    std::map<std::string, bool> is_extracted;  // By record, of each that has a copy.
    for (const auto& [listed, line] : plan_.copies) {
      progress_.advance();
      const auto copy = redacted_copy(archive_, request_, plan_.unwanted.records.at(listed), line);
      if (!copy) continue;
      is_extracted[listed] = copy->is_extracted;
      plan_.words.add(line.url, search_file(*request_.phrase,
                                            type_of_copy(line, copy->is_extracted), copy->bytes));
    }
    for (const auto& [listed, url] : awaiting_copy_) {
      auto& versions = plan_.versions[url];
      const auto copy = is_extracted.find(listed);
      const auto& sha256 = plan_.copies.at(listed).sha256;
      if (copy == is_extracted.end()) {
        versions.destroyed.insert(sha256);
      } else {
        (copy->second ? versions.extracted : versions.redacted).insert(sha256);
      }
    }
    std::erase_if(plan_.copies,
                  [&](const auto& copy) { return !is_extracted.contains(copy.first); });
  }

  /// No manifest names a request or a failed attempt, but the capture's WACZ may hold it.
  void note_unlisted_records() {
    for (const auto& [listed, record] : plan_.unwanted.records) {
      const auto& url = found_.at(listed).url;
      const auto id = record.file.substr(0, record.file.find('/'));
      if (snapshot_.capture(id) != nullptr) plan_.captures.insert(id);
      const auto next = plan_.versions.lower_bound(url);
      // The manifest adds a fragment to the URL of a page that is reached by POST.
      if (next == plan_.versions.end() || !next->first.starts_with(url + '#'))
        plan_.versions.try_emplace(url.empty() ? "captures/" + record.file : url);
    }
  }

  const Snapshot& snapshot_;
  const Archive& archive_ = snapshot_.archive();
  const ErasureRequest& request_;
  const Progress& progress_;
  std::map<std::string, std::string> listed_as_;  ///< By where a moved record lies.
  std::mutex mutex_;
  ErasurePlan plan_;
  KnownContents contents_;
  std::set<std::string> read_films_;
  std::set<std::string> shown_urls_;  ///< Of the versions that go, where an address is redacted.
  // These three go by what the manifests call a record. The last two give its URL.
  std::map<std::string, FoundRecord> found_;
  std::map<std::string, std::string> further_;
  std::set<std::pair<std::string, std::string>> awaiting_copy_;
};

}  // namespace

std::set<std::string> ErasurePlan::holds() const {
  std::set<std::string> names;
  for (const auto& kept : held) names.insert(kept.hold);
  return names;
}

ErasurePlan plan_erasure(const Snapshot& snapshot, const ErasureRequest& request,
                         const Progress& progress) {
  return ErasurePlanner{snapshot, request, progress}.run();
}

}  // namespace sitekeep::storage
