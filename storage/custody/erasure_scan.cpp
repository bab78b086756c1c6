#include "storage/custody/erasure_scan.hpp"

#include <utility>

#include "common/base/codec.hpp"
#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "storage/record/stored_bytes.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::storage {
namespace {

constexpr std::size_t kLargestSearched = 256'000'000;

void read_decoded(const Snapshot& snapshot, const RecordLocation& place, const WarcRecord& record,
                  const ByteSink& sink) {
  try {
    ContentDecoder decoder{record.http.joined("Content-Encoding"), sink};
    read_record(snapshot, place, [&](std::string_view piece) { decoder.write(piece); });
    decoder.finish();
  } catch (const DecodeError&) {
    return;  // What came before the fault is all that anyone can read.
  }
}

std::string digest_of_body(const Snapshot& snapshot, const RecordLocation& place,
                           const WarcRecord& record) {
  Hasher hasher;
  read_decoded(snapshot, place, record, [&](std::string_view piece) { hasher.update(piece); });
  return hasher.hex();
}

bool holds_words(const Snapshot& snapshot, const RecordLocation& place, const WarcRecord& record,
                 bool has_body, const ErasureTarget& target, WarcFindings& findings) {
  const auto url = record_target(record.warc);
  const auto heads = std::string{url} + '\n' + record.http.serialize();
  if (target.redact(heads) != heads) return true;
  if (!has_body) return false;
  const auto body = decoded_body(snapshot, place);
  const auto finding = body ? target.search(content_headers(record).joined("Content-Type"), *body)
                            : ErasureTarget::Finding{.unread = "it is too large"};
  if (!finding.found && !finding.unread.empty()) findings.unread.emplace(url, finding.unread);
  return finding.found;
}

}  // namespace

std::optional<std::string> decoded_body(const Snapshot& snapshot, const RecordLocation& place) {
  std::string body;
  try {
    read_decoded(snapshot, place, read_record(snapshot, place), [&](std::string_view piece) {
      if (body.append(piece).size() > kLargestSearched) throw std::length_error{"too large"};
    });
  } catch (const std::length_error&) {
    return std::nullopt;
  }
  return body;
}

WarcFindings scan_warc(const Snapshot& snapshot, const std::string& file, bool may_be_cut,
                       const ErasureTarget& target, const Progress& progress) {
  const auto warc = File::open_to_read(snapshot.archive().captures() / file);
  const auto size = warc.size();
  WarcFindings findings;
  std::optional<Extent> answer;  // To a POST, whose request comes next. Neither is of use alone.
  try {
    for (std::uint64_t offset = 0; offset < size;) {
      bool has_body = false;
      const auto record = read_record(warc, offset, [&](std::string_view) { has_body = true; });
      const Extent whole{offset, record.end - offset};
      const RecordLocation place{file, std::exchange(offset, record.end)};
      const auto before = std::exchange(answer, {});
      progress.advance(whole.length);
      if (!record.warc.first(kErasedField).empty() ||
          !target.covers(url_of_target(record_target(record.warc))))
        continue;
      if (target.is_words() && !holds_words(snapshot, place, record, has_body, target, findings)) {
        if (!record.warc.first(kVariantField).empty()) answer = whole;
        continue;
      }
      if (before) findings.extents.push_back(*before);
      findings.extents.push_back(whole);
      if (has_body) findings.contents.push_back(digest_of_body(snapshot, place, record));
    }
  } catch (const DamageError&) {
    if (!may_be_cut) throw;
    findings.unread["captures/" + file] = "its end is cut off";
  }
  return findings;
}

}  // namespace sitekeep::storage
