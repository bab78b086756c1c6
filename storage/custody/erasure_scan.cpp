#include "storage/custody/erasure_scan.hpp"

#include <stdexcept>
#include <utility>

#include "common/base/codec.hpp"
#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "common/content/phrase/containers.hpp"
#include "storage/record/stored_bytes.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::storage {
namespace {

using Spellings = content::FileFindings::Spellings;

/// The example is the first by its place, so that threads do not decide it.
void add_spellings(Spellings& into, const Spellings& from, const std::string& where = {}) {
  for (auto [words, spelling] : from) {
    if (!where.empty())
      spelling.member = spelling.member.empty() ? where : where + " > " + spelling.member;
    auto& known = into[words];
    const auto count = known.count + spelling.count;
    if (known.count == 0 || spelling.member < known.member) known = std::move(spelling);
    known.count = count;
  }
}

/// Returns false if the Content-Encoding breaks off.
bool read_decoded(const File& warc, std::uint64_t offset, const ByteSink& sink) {
  try {
    ContentDecoder decoder{read_record(warc, offset).http.joined("Content-Encoding"), sink};
    read_record(warc, offset, [&](std::string_view piece) { decoder.write(piece); });
    decoder.finish();
    return true;
  } catch (const DecodeError&) {
    return false;
  }
}

std::string digest_of_body(const File& warc, std::uint64_t offset) {
  Hasher hasher;
  read_decoded(warc, offset, [&](std::string_view piece) { hasher.update(piece); });
  return hasher.hex();
}

content::FileFindings search_record(const content::Phrase& phrase, const File& warc,
                                    std::uint64_t offset, const WarcRecord& record, bool has_body) {
  content::FileFindings findings;
  if (has_body) {
    const auto body = decoded_body(warc, offset);
    findings = search_file(phrase, content_headers(record).joined("Content-Type"), body.bytes);
    if (!body.fault.empty()) findings.unsearched.insert(body.fault);
  }
  const auto heads =
      std::string{record_target(record.warc)} + '\n' + content_headers(record).serialize();
  auto in_heads = search_file(phrase, "text/plain", heads);
  for (auto* spellings : {&in_heads.matches, &in_heads.doubts}) {
    for (auto& [words, spelling] : *spellings) spelling.member = "its address or headers";
  }
  add_spellings(findings.matches, in_heads.matches);
  add_spellings(findings.doubts, in_heads.doubts);
  return findings;
}

}  // namespace

void WordFindings::add(const std::string& where, const content::FileFindings& file) {
  add_spellings(matches, file.matches, where);
  if (!file.matches.empty()) return;
  add_spellings(doubts, file.doubts, where);
  for (const auto& why : file.unsearched) unsearched[where].insert(why);
}

void WordFindings::add(const WordFindings& other) {
  add_spellings(matches, other.matches);
  add_spellings(doubts, other.doubts);
  for (const auto& [where, reasons] : other.unsearched)
    unsearched[where].insert(reasons.begin(), reasons.end());
}

DecodedBody decoded_body(const File& warc, std::uint64_t offset) {
  DecodedBody body;
  try {
    const bool is_whole = read_decoded(warc, offset, [&](std::string_view piece) {
      if (body.bytes.append(piece).size() > content::kLargestUnpacked)
        throw std::length_error{"too large"};
    });
    if (!is_whole) body.fault = "its compression is broken";
  } catch (const std::length_error&) {
    body.fault = content::kTooLarge;
  }
  return body;
}

WarcFindings scan_warc(const std::filesystem::path& path, bool may_be_cut,
                       const ErasureRequest& request, const Progress& progress) {
  const auto warc = File::open_to_read(path);
  const auto size = warc.size();
  WarcFindings findings;
  std::optional<FoundRecord> answer;  // To a POST, if its request comes next.
  std::uint64_t offset = 0;
  try {
    while (offset < size) {
      bool has_body = false;
      const auto record = read_record(warc, offset, [&](std::string_view) { has_body = true; });
      FoundRecord found{{offset, record.end - offset},
                        std::string{url_of_target(record_target(record.warc))}};
      const auto before = std::exchange(answer, {});
      if (before && record.warc.first("WARC-Type") == "request")
        found.answer = before->extent.offset;
      if (!record.warc.first(kVariantField).empty() && !found.answer) answer = found;
      progress.advance(found.extent.length);
      bool goes = record.warc.first(kErasedField).empty() && request.covers(found.url);
      if (goes && request.phrase) {
        const auto own = search_record(*request.phrase, warc, offset, record, has_body);
        findings.words.add(found.url.empty() ? path.string() : found.url, own);
        goes = !own.matches.empty();
      }
      if (goes && has_body) found.sha256 = digest_of_body(warc, offset);
      auto& records = findings.records;
      if (goes && found.answer && (records.empty() || records.back().extent != before->extent))
        records.push_back(*before);
      if (goes) records.push_back(std::move(found));
      offset = record.end;
    }
  } catch (const DamageError&) {
    if (!may_be_cut) throw;
    findings.broken_at = offset;
  }
  return findings;
}

}  // namespace sitekeep::storage
