#include "report/pack.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <numeric>

#include "report/contents.hpp"
#include "report/headers_file.hpp"
#include "report/layout.hpp"
#include "report/pages/pages.hpp"
#include "report/report_names.hpp"
#include "report/signing/attestation.hpp"
#include "report/spreadsheet.hpp"
#include "report/verify.hpp"
#include "report/view/viewing_copies.hpp"
#include "report/wacz/wacz_writer.hpp"
#include "storage/bag.hpp"
#include "storage/bag_check.hpp"
#include "storage/error.hpp"
#include "storage/history.hpp"
#include "storage/names.hpp"
#include "storage/reservation.hpp"
#include "storage/warc_reader.hpp"

namespace sitekeep::report {
namespace {

using storage::ByteSink;
using storage::Reservation;

/// Fills a bag from one capture. The jobs are independent, and run on all cores.
class BagFiller {
 public:
  BagFiller(const storage::Archive& archive, std::string_view id, const Contents& contents,
            std::string_view language, storage::BagWriter& bag, const storage::Advance& advance)
      : archive_{archive},
        id_{id},
        contents_{contents},
        bag_{bag},
        advance_{advance},
        site_{contents.entries,
              [&archive](const auto& entry) { return storage::read_content(archive, entry); },
              language} {}

  void fill(PageOptions pages) {
    const std::vector<std::function<void()>> documents{
        [&] {
          bag_.add(std::string{kSpreadsheet},
                   [&](const ByteSink& sink) { write_spreadsheet(contents_.entries, sink); });
        },
        [&] { add_capture_files(); }};
    bag_.add_text(kBannerStyle, banner_style());
    const auto order = largest_first();
    storage::for_each_parallel(documents.size() + order.size(), [&](std::size_t job) {
      if (job < documents.size()) {
        documents[job]();
      } else {
        add_entry(order[job - documents.size()]);
      }
    });
    storage::for_each_parallel(contents_.legacy.size(), [&](std::size_t index) {
      const auto& file = contents_.legacy[index];
      if (!file.report_path.empty()) add_content(file.report_path, file.record, file.sha256);
    });
    contents_.earlier.add_to(bag_, archive_, contents_.changes, advance_);
    pages.read_entry = [this](std::size_t index) { return add_entry(index); };
    add_pages(bag_, archive_, contents_, pages, advance_);
    bag_.add(std::string{kHeadersFile}, [&](const ByteSink& sink) {
      header_lines_.visit([&](std::string_view, std::string_view line) { sink(line); });
    });
  }

 private:
  /// The entries that add_pages does not ask for, so ordered that no core is left with a large file
  /// at the end.
  std::vector<std::size_t> largest_first() const {
    std::vector<std::size_t> order(contents_.entries.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order,
                  [&](std::size_t index) { return is_read_for_pages(contents_.entries[index]); });
    std::ranges::sort(order, std::greater{},
                      [&](std::size_t index) { return contents_.entries[index].size; });
    return order;
  }

  void add_capture_files() {
    auto files = contents_.info.files;
    files["capture.json"] = contents_.info.digest;
    for (const auto& [name, sha256] : files) {
      if (!travels_in_report(name)) continue;
      const auto file = storage::File::open_to_read(archive_.capture(id_) / name);
      bag_.add(payload_path(name), sha256, [&](const ByteSink& sink) { file.read_all(sink); });
    }
  }

  storage::WarcRecord add_content(const std::string& path, const storage::RecordLocation& location,
                                  const std::string& sha256, std::string* copy = nullptr) {
    storage::WarcRecord record;
    bag_.add(payload_path(path), sha256, [&](const ByteSink& sink) {
      record = storage::read_content(archive_, location, sha256, [&](std::string_view piece) {
        sink(piece);
        if (copy) *copy += piece;
        advance_(piece.size());
      });
    });
    return record;
  }

  /// Returns the entry's bytes, if they were held whole.
  std::string add_entry(std::size_t index) {
    const auto& entry = contents_.entries[index];
    const bool stored = entry.state == storage::State::stored;
    std::string body;
    if (!entry.record) return body;
    storage::WarcRecord record;
    if (stored) {
      const bool whole = is_viewed_from_bytes(entry) || is_read_for_pages(entry);
      record =
          add_content(entry.path, entry.content_record(), entry.sha256, whole ? &body : nullptr);
      make_viewing_copies(site_, entry, body,
                          [&](const auto& path, auto bytes) { bag_.add_text(path, bytes); });
    }
    if (!stored || entry.original) record = storage::read_record(archive_, *entry.record);
    // A reused file had no response in this capture, wherever its bytes came from.
    if (!storage::is_from_cache(entry)) {
      header_lines_.add(fmt::format("{:012}", index), headers_line(entry, record.http));
    }
    return body;
  }

  const storage::Archive& archive_;
  std::string_view id_;
  const Contents& contents_;
  storage::BagWriter& bag_;
  const storage::Advance& advance_;
  storage::SortedSpool header_lines_{bag_.spool_folder()};  ///< By the entry's number.
  CapturedSite site_;
};

Reservation reserve_report(const storage::Archive& archive, const std::string& name,
                           const PackOptions& options) {
  if (options.output.empty()) return {archive.reports() / name, Reservation::IfTaken::renumber};
  const auto inside = weakly_canonical(absolute(options.output))
                          .lexically_relative(weakly_canonical(archive.captures()));
  if (*inside.begin() != "..") {
    throw storage::StorageError{options.output,
                                "lies in the archive's captures/, which never changes"};
  }
  return {options.output,
          options.overwrite ? Reservation::IfTaken::overwrite : Reservation::IfTaken::refuse};
}

/// Returns the seal.
std::string write_report_zip(const storage::Archive& archive, std::string_view id,
                             const storage::CaptureInfo& info, const PackOptions& options,
                             const AttestationClaim& claim, storage::File& target,
                             const storage::Advance& advance) {
  constexpr std::size_t kSiteBytes = 20;
  storage::ZipWriter zip{target.path().parent_path()};
  storage::BagWriter bag{zip, fmt::format("{}-{}", storage::safe_name(info.site, kSiteBytes), id)};
  const auto contents = read_contents(archive, id, info, advance);
  BagFiller{archive, id, contents, options.language, bag, advance}.fill({options.language, claim});
  storage::BagWriter::Fields fields{{"Bag-Software-Agent", storage::software_name()},
                                    {"External-Description", "Capture of the website " + info.site},
                                    {"External-Identifier", info.id},
                                    {"Capture-Digest", info.digest}};
  std::ranges::copy(claim_fields(claim), std::back_inserter(fields));
  auto seal = bag.seal(fields);
  if (options.attestors) attest(bag, *options.attestors, claim);
  // Copying is quick beside the rest, and counts as no progress; it can still be aborted.
  zip.write(target, storage::parse_time(info.finished_at).value_or(storage::Timestamp{}),
            [&](std::uint64_t) { advance(0); });
  return seal;
}

/// A stamp is asked for once the bag is sealed, so a bag that must say it has none is made anew.
Packed write_attested_zip(const storage::Archive& archive, std::string_view id,
                          const storage::CaptureInfo& info, const PackOptions& options,
                          storage::File& target, const storage::Advance& advance) {
  auto claim = claim_of(options.attestors.get());
  try {
    return {.seal = write_report_zip(archive, id, info, options, claim, target, advance)};
  } catch (const http::ServiceError& error) {
    claim.stamp = AttestationClaim::Stamp::not_obtained;
    return {.seal = write_report_zip(archive, id, info, options, claim, target, advance),
            .stamp_failure = error.what()};
  }
}

Packed write_unattested_wacz(const storage::Archive& archive, std::string_view id,
                             const storage::CaptureInfo& info, const PackOptions& options,
                             storage::File& target, const storage::Advance& advance) {
  if (options.attestors && (options.attestors->signer || options.attestors->authority)) {
    throw std::invalid_argument{"a WACZ cannot be signed or time-stamped; use --format zip"};
  }
  return {.seal = write_wacz(archive, id, info, read_contents(archive, id, info, advance).entries,
                             target, advance)};
}

}  // namespace

Packed pack_report(const storage::Archive& archive, std::string_view id,
                   const PackOptions& options) {
  const auto info = archive.read_info(id);
  auto reservation = reserve_report(archive, report_file_name(info, id, options.format), options);

  // The capture's folder is checked once; the content is read to pack it, and again from the ZIP.
  const std::uint64_t total = capture_size(archive, id, info) + 2 * info.counts.bytes;
  std::uint64_t done = 0;
  std::mutex mutex;
  const storage::Advance advance = [&](std::uint64_t bytes) {
    if (!options.progress) return;
    const std::scoped_lock lock{mutex};
    done = std::min(done + bytes, total);
    options.progress(done, total);
  };

  auto packed = (options.format == "wacz" ? write_unattested_wacz : write_attested_zip)(
      archive, id, info, options, reservation.file(), advance);
  const auto verdict =
      verify_report(reservation.file().path(), {packed.seal, info.digest}, advance);
  if (!verdict.problems.empty()) {
    const auto& problem = verdict.problems.front();
    throw storage::DamageError{problem.path,
                               problem.message + " (found on reading the new ZIP back)"};
  }
  advance(total);
  packed.path = reservation.commit();
  return packed;
}

std::vector<Packed> find_reports(const storage::Archive& archive, std::string_view id) {
  std::vector<Packed> found;
  const auto info = archive.read_info(id);
  const auto name = report_file_name(info, id);
  std::error_code absent;
  for (const auto& file : std::filesystem::directory_iterator{archive.reports(), absent}) {
    if (!storage::is_numbered_name(file.path().filename(), name) ||
        !is_regular_file(file.symlink_status())) {
      continue;
    }
    try {
      const auto zip = storage::open_zip(file.path());
      storage::Audit audit{*zip, storage::find_bag(*zip).value_or("")};
      if (audit.read_text(kCaptureFile) && audit.digest(kCaptureFile) == info.digest &&
          audit.read_text(storage::kTagManifest)) {
        found.push_back({file.path(), audit.digest(storage::kTagManifest)});
      }
    } catch (const storage::StorageError&) {
      continue;  // Something else under a report's name.
    }
  }
  std::ranges::sort(found, {}, [](const Packed& report) {
    return std::pair{report.path.native().size(), report.path};
  });
  return found;
}

std::optional<Packed> find_report(const storage::Archive& archive, std::string_view id) {
  const auto found = find_reports(archive, id);
  return found.empty() ? std::nullopt : std::optional{found.front()};
}

}  // namespace sitekeep::report
