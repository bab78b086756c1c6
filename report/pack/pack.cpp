#include "report/pack/pack.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/error.hpp"
#include "common/base/parallel.hpp"
#include "common/base/reservation.hpp"
#include "common/formats/bag.hpp"
#include "common/formats/bag_check.hpp"
#include "report/contents/contents.hpp"
#include "report/contents/layout.hpp"
#include "report/pack/attested_bag.hpp"
#include "report/pack/bagged_films.hpp"
#include "report/pack/batch_packer.hpp"
#include "report/pack/capture_proof.hpp"
#include "report/pack/exhibit/exhibit_bag.hpp"
#include "report/pack/headers_file.hpp"
#include "report/pack/last_versions.hpp"
#include "report/pack/result_file.hpp"
#include "report/pack/spreadsheet.hpp"
#include "report/pack/wacz_writer.hpp"
#include "report/pages/pages.hpp"
#include "report/signing/attestation.hpp"
#include "report/verify/verify.hpp"
#include "report/view/bag_resolver.hpp"
#include "report/view/copy_dates.hpp"
#include "report/view/viewing_copies.hpp"
#include "storage/record/latest.hpp"
#include "storage/record/names.hpp"
#include "storage/record/stored_bytes.hpp"
#include "storage/writer/report_names.hpp"

namespace sitekeep::report {
namespace {

/// Fills a bag from one capture. The jobs are independent, and run on all cores.
class BagFiller {
 public:
  BagFiller(const storage::Snapshot& snapshot, const Contents& contents, std::string_view language,
            BagWriter& bag, const Progress& progress)
      : snapshot_{snapshot},
        contents_{contents},
        bag_{bag},
        progress_{progress},
        site_{contents.entries,
              [&snapshot](const auto& entry) { return read_content(snapshot, entry); }, language} {}

  /// `last` may be null.
  void fill(const PageOptions& options, LastReport* last) {
    add_joined_films(bag_, snapshot_, contents_.entries, site_, progress_);
    add_last_versions(site_, snapshot_, contents_);
    site_.with_date_sheets = true;
    const PageWriter writer{bag_, snapshot_, contents_, options, progress_};
    PageScanner scanner{writer, site_};
    add_entries(writer, scanner, last);
    for_each_parallel(contents_.legacy.size(), [&](std::size_t index) {
      const auto& file = contents_.legacy[index];
      if (!file.report_path.empty()) add_legacy_file(file);
    });
    contents_.earlier.add_to(bag_, snapshot_, contents_.changes, progress_);
    add_earlier_views(scanner, options.language);
    add_pages(writer, scanner.finish());
    bag_.add(std::string{kHeadersFile}, [&](const ByteSink& sink) {
      header_lines_.visit([&](std::string_view, std::string_view line) { sink(line); });
    });
  }

 private:
  void add_entries(const PageWriter& writer, PageScanner& scanner, LastReport* last) {
    std::optional<Reuse> reuse;
    if (last != nullptr) {
      last->begin(writer.options.language, bag_.spool_folder());
      reuse.emplace(Reuse{*last, {site_, contents_.entries}});
    }
    auto batches = scanner.batches();
    const std::vector<std::function<void()>> documents{
        [&] {
          bag_.add(std::string{kSpreadsheet},
                   [&](const ByteSink& sink) { write_spreadsheet(contents_.entries, sink); });
        },
        [&] { add_capture_files(); }, [&] { make_date_sheets(site_, contents_.entries, to_bag_); }};
    bag_.add_text(kBannerStyle, banner_style());
    for_each_parallel(documents.size() + batches.size(), [&](std::size_t job) {
      if (job < documents.size()) {
        documents[job]();
        return;
      }
      auto batch = std::move(batches[job - documents.size()]);
      BatchPacker packer{writer, site_, scanner, batch, reuse ? &*reuse : nullptr};
      for (const auto number : batch.entries) add_entry(number, packer);
      packer.finish();
    });
  }

  void add_capture_files() {
    for (const auto* entry : contents_.ledger)
      bag_.add_text(payload_path(storage::ledger_path(entry->sequence)), entry->text);
    add_capture_proof(bag_, snapshot_, contents_.info, std::string{kPayloadFolder});
    for (const auto& [name, sha256] : shown_lists(contents_.info)) {
      bag_.add(payload_path(name), sha256,
               [&](const ByteSink& sink) { snapshot_.copy_list(contents_.info, name, sink); });
    }
  }

  void add_legacy_file(const storage::LegacyEntry& file) {
    bag_.add(payload_path(file.report_path), file.sha256, [&](const ByteSink& sink) {
      read_content(snapshot_, file.record, file.sha256, [&](std::string_view piece) {
        sink(piece);
        progress_.advance(piece.size());
      });
    });
  }

  /// An earlier page gets the earlier versions of its styles and pictures, where those changed too.
  void add_earlier_views(PageScanner& scanner, std::string_view language) {
    std::vector<storage::ManifestEntry> entries;
    for (const auto& change : contents_.changes) {
      if (contents_.earlier.has(change)) entries.push_back(earlier_entry(change));
    }
    const BagResolver then{entries, [&](const auto& entry) { return site_.read(entry); }, language,
                           &site_};
    for_each_parallel(entries.size(), [&](std::size_t index) {
      const auto& entry = entries[index];
      const auto body =
          is_viewed_from_bytes(entry) || PageScanner::reads(entry) ? site_.read(entry) : "";
      make_viewing_copies(then, entry, body, scanner.add_earlier(entry, body), to_bag_);
      progress_.advance();
    });
  }

  void add_entry(std::size_t number, BatchPacker& packer) {
    const auto& entry = contents_.entries[number];
    if (!entry.record) return;
    auto record = entry.state == storage::State::stored ? packer.add(number) : std::nullopt;
    // A reused file had no response in this capture, wherever its bytes came from.
    if (storage::is_from_cache(entry)) return;
    if (!record || entry.original) record = read_record(snapshot_, *entry.record);
    header_lines_.add(fmt::format("{:012}", number), headers_line(entry, record->http));
  }

  const storage::Snapshot& snapshot_;
  const Contents& contents_;
  BagWriter& bag_;
  const Progress& progress_;
  SortedSpool header_lines_{bag_.spool_folder()};  ///< By the entry's number.
  BagResolver site_;
  ViewSink to_bag_ = [this](const auto& path, auto bytes) { bag_.add_text(path, bytes); };
};

std::string bag_folder(std::string_view site, std::string_view suffix) {
  constexpr std::size_t kSiteBytes = 20;
  return fmt::format("{}-{}", storage::safe_name(site, kSiteBytes), suffix);
}

Timestamp end_of(const storage::CaptureInfo& info) {
  return parse_time(info.finished_at).value_or(Timestamp{});
}

Packed write_attested_zip(const storage::Snapshot& snapshot, std::string_view id,
                          const storage::CaptureInfo& info, const PackOptions& options,
                          File& target, LastReport* last) {
  const auto& progress = options.progress;
  // The contents are gone before libzip takes its memory.
  const auto fill = [&](BagWriter& bag, const PageOptions& pages) {
    auto contents = read_contents(snapshot, info, progress);
    compare_again(contents, snapshot, options.ignore, progress);
    BagFiller{snapshot, contents, options.language, bag, progress}.fill(pages, last);
    if (last != nullptr) last->end();
  };
  return write_attested_bag({bag_folder(info.site, id),
                             {{"External-Description", "Capture of the website " + info.site},
                              {"External-Identifier", info.id},
                              {"Capture-Digest", info.digest}},
                             end_of(info),
                             fill},
                            options, target);
}

void read_back(const File& file, const std::vector<std::string>& expected,
               const Progress& progress) {
  const auto verdict = verify_report(file.path(), expected, progress);
  if (verdict.problems.empty()) return;
  const auto& problem = verdict.problems.front();
  throw DamageError{problem.path, problem.message + " (found on reading the new ZIP back)"};
}

Packed pack_capture(const storage::Snapshot& snapshot, std::string_view id,
                    const PackOptions& options, LastReport* last) {
  const auto info = snapshot.read_info(id);
  // The capture's folder is checked once; the content is read to pack it, and again from the ZIP.
  const std::uint64_t total = capture_size(snapshot, id, info) + 2 * info.counts.bytes;
  const auto& progress = options.progress;
  const auto usual =
      snapshot.archive().reports() / storage::report_file_name(info, id, options.format);
  Packed packed;
  packed.path = write_result(snapshot, usual, options, [&](File& file) {
    progress.begin("Packing and checking the report", total);
    packed = options.format == "wacz" ? write_wacz(snapshot, info, options, file)
                                      : write_attested_zip(snapshot, id, info, options, file, last);
    read_back(file, {packed.seal, info.digest}, progress);
    progress.advance(total);
  });
  return packed;
}

}  // namespace

Packed pack_report(const storage::Snapshot& snapshot, std::string_view id,
                   const PackOptions& options) {
  // A few pages have little to take from a whole report, and less to give to the next.
  if (!options.follows_capture || snapshot.read_info(id).is_partial)
    return pack_capture(snapshot, id, options, nullptr);
  LastReport last{snapshot};
  try {
    auto packed = pack_capture(snapshot, id, options, &last);
    last.remember(packed.path);
    return packed;
  } catch (const DamageError&) {
    if (!last.has_served()) throw;
  }
  last.forget();  // The damage may be its own.
  return pack_capture(snapshot, id, options, nullptr);
}

Packed pack_exhibit(const Exhibit& exhibit, const std::filesystem::path& browser,
                    const PackOptions& options) {
  const auto& sites = exhibit.sites;
  std::vector<storage::Snapshot> snapshots;
  snapshots.reserve(sites.size());
  for (const auto& site : sites) snapshots.push_back(site.snapshot);
  const auto name =
      bag_folder(sites.size() == 1 ? sites.front().recorded_name : "sites", "exhibit");
  BagPlan plan{name,
               {{"External-Description",
                 sites.size() == 1 ? "Exhibit from the website " + sites.front().recorded_name
                                   : "Exhibit from several websites"}},
               {},
               [&](BagWriter& bag, const PageOptions& pages) {
                 fill_exhibit_bag(bag, exhibit, browser, pages, options.progress);
               }};
  for (const auto& source : exhibit.sources())
    plan.time = std::max(plan.time, end_of(*source.capture));
  Packed packed;
  packed.path =
      write_result(snapshots, std::filesystem::absolute(name + days_in_name(exhibit) + ".zip"),
                   options, [&](File& file) {
                     packed = write_attested_bag(plan, options, file);
                     read_back(file, {packed.seal}, options.progress);
                   });
  return packed;
}

std::vector<Packed> find_reports(const storage::Snapshot& snapshot, std::string_view id) {
  std::vector<Packed> found;
  const auto info = snapshot.read_info(id);
  const auto name = storage::report_file_name(info, id);
  std::error_code absent;
  for (const auto& file :
       std::filesystem::directory_iterator{snapshot.archive().reports(), absent}) {
    if (!is_numbered_name(file.path().filename(), name) ||
        !is_regular_file(file.symlink_status())) {
      continue;
    }
    try {
      const auto zip = open_zip(file.path());
      Audit audit{*zip, find_bag(*zip).value_or("")};
      if (audit.read_text(kCaptureFile) && audit.digest(kCaptureFile) == info.digest &&
          audit.read_text(kTagManifest)) {
        found.push_back({file.path(), audit.digest(kTagManifest)});
      }
    } catch (const StorageError&) {
      continue;  // Something else under a report's name.
    }
  }
  std::ranges::sort(found, {}, [](const Packed& report) {
    return std::pair{report.path.native().size(), report.path};
  });
  return found;
}

std::optional<Packed> find_report(const storage::Snapshot& snapshot, std::string_view id) {
  const auto found = find_reports(snapshot, id);
  return found.empty() ? std::nullopt : std::optional{found.front()};
}

}  // namespace sitekeep::report
