#include "report/verify/wacz_records.hpp"

#include <fmt/format.h>

#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "common/base/codec.hpp"
#include "common/base/digest.hpp"
#include "common/formats/warc_writer.hpp"
#include "report/wacz/cdxj.hpp"
#include "report/wacz/post_query.hpp"
#include "report/wacz/wacz_layout.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {
namespace {

using Kind = Problem::Kind;

constexpr std::size_t kLargestPost = 256'000'000;  // More than the browser's pipe carries.

/// The digests of one record's payload, as it lies there and as the manifest has it.
class PayloadDigests {
 public:
  /// Decodes no further than `size` bytes.
  PayloadDigests(const WarcRecord& record, std::uint64_t size)
      : decoder_{record.http.joined("Content-Encoding"),
                 [this, size](std::string_view piece) mutable {
                   if (piece.size() > size) throw DecodeError{"too long"};
                   size -= piece.size();
                   decoded_.update(piece);
                 }} {}

  void write(std::string_view piece) {
    encoded_.update(piece);
    decode([&] { decoder_.write(piece); });
  }
  std::string encoded() { return "sha256:" + encoded_.hex(); }
  /// Empty if the payload does not decode.
  std::string decoded() {
    decode([&] { decoder_.finish(); });
    return failed_ ? "" : decoded_.hex();
  }

 private:
  void decode(const std::function<void()>& step) {
    try {
      if (!failed_) step();
    } catch (const DecodeError&) {
      failed_ = true;
    }
  }

  Hasher encoded_;
  Hasher decoded_;
  ContentDecoder decoder_;
  bool failed_ = false;
};

class RecordCheck {
 public:
  RecordCheck(Audit& audit, const std::vector<storage::ManifestEntry>& entries) : audit_{audit} {
    storage::PagesWithSecrets warned;  // Only an earlier release's manifest has such lines.
    for (const auto& entry : entries) {
      const bool may_be_withheld = warned.cover(entry);
      if (is_replayed(entry)) {
        expected_.emplace(storage::is_post(entry.variant) ? storage::entry_key(entry)
                                                          : storage::record_target(entry),
                          Expected{&entry, may_be_withheld});
      }
    }
  }

  void read(const ByteSource& warc) {
    read_records(
        warc,
        [&](const WarcRecord& record, std::string_view piece) {
          if (!answer_) {
            payload(record).write(piece);
            return;
          }
          if (posted_.size() + piece.size() > kLargestPost)
            throw DecodeError{"a request is too long"};
          posted_ += piece;
        },
        [&](const WarcRecord& record, std::uint64_t offset) {
          if (answer_) {
            take_request(record);
            return;
          }
          if (record.warc.first(storage::kVariantField).empty()) {
            (misleads_replay(record) ? optional_ : index_)
                .insert(cdxj_line(record, offset, record.end - offset));
          } else {
            answer_ = {record, offset};
          }
          judge(record);
          payload_.reset();
        });
    if (answer_) note(Kind::changed, key_of(answer_->first), "is not followed by its request");
    for (const auto& [url, expected] : expected_) {
      if (!expected.content_id && !expected.may_be_withheld)
        note(Kind::missing, url, "has no record in the WARC");
    }
  }

  [[nodiscard]] std::vector<std::string> withheld() const {
    std::vector<std::string> keys;
    for (const auto& [url, expected] : expected_) {
      if (!expected.content_id && expected.may_be_withheld)
        keys.push_back(entry_key(*expected.entry));
    }
    std::ranges::sort(keys);
    return keys;
  }

  void compare_index() {
    std::string previous;
    const bool whole = audit_.read_lines(kWaczIndex, [&](std::string_view line) {
      if (line < previous) throw std::invalid_argument{"it is out of order"};
      previous = line;
      const auto older = older_spellings_.find(previous);
      if (older != older_spellings_.end() && index_.erase(older->second) > 0) return;
      if (index_.erase(previous) + optional_.erase(previous) == 0)
        throw std::invalid_argument{"it describes no record"};
    });
    if (whole && !index_.empty()) {
      audit_.note(Kind::changed, kWaczIndex, "lacks the line " + *index_.begin());
    }
  }

 private:
  struct Expected {
    const storage::ManifestEntry* entry;
    bool may_be_withheld = false;
    std::optional<std::string> content_id;  ///< Of the record with the payload, once met.
    std::string payload_digest;
  };

  void note(Kind kind, std::string_view url, std::string_view message) {
    audit_.note(kind, fmt::format("{}: {}", kWaczWarc, url), message);
  }

  static std::string key_of(const WarcRecord& record) {
    if (const auto page = record.warc.first(storage::kPostedField); !page.empty())
      return std::string{page};
    return storage::entry_key(record.warc.first("WARC-Target-URI"),
                              record.warc.first(storage::kVariantField));
  }

  /// The response to a POST is indexed by its request, which follows it.
  void take_request(const WarcRecord& request) {
    const auto [response, offset] = *std::exchange(answer_, {});
    const auto body = std::exchange(posted_, {});
    if (request.warc.first("WARC-Type") != "request" ||
        storage::post_variant(body) != response.warc.first(storage::kVariantField)) {
      note(Kind::changed, key_of(response), "is not followed by its request");
    }
    const auto post = post_query(request.http.first("Content-Type"), body);
    const auto line = [&](const std::string& query) {
      return cdxj_line(response, offset, response.end - offset, &query);
    };
    index_.insert(line(post));
    // The first release gave plain text an empty query.
    if (request.http.first("Content-Type").starts_with("text/plain"))
      older_spellings_[line("")] = line(post);
  }

  PayloadDigests& payload(const WarcRecord& record) {
    if (!payload_) {
      const auto found = expected_.find(key_of(record));
      payload_.emplace(record, found == expected_.end() ? 0 : found->second.entry->size);
    }
    return *payload_;
  }

  void judge(const WarcRecord& record) {
    const auto url = record.warc.first("WARC-Target-URI");
    const auto found = expected_.find(key_of(record));
    if (found == expected_.end()) {
      note(Kind::added, url, "is not part of the capture");
    } else if (!record.warc.first(kDecodedField).empty()) {
      if (record.warc.first("WARC-Refers-To") != found->second.content_id ||
          payload(record).decoded() != found->second.entry->sha256) {
        note(Kind::changed, url, "is not a decoded copy of the record before it");
      }
    } else if (record.warc.first("WARC-Type") != "revisit") {
      judge_content(record, found->second);
    } else if (record.warc.first("WARC-Refers-To") != found->second.content_id ||
               record.warc.first("WARC-Refers-To-Target-URI") != url ||
               record.warc.first("WARC-Payload-Digest") != found->second.payload_digest) {
      note(Kind::changed, url, "is a revisit of another record than the one before it");
    }
  }

  void judge_content(const WarcRecord& record, Expected& expected) {
    const auto& entry = *expected.entry;
    if (expected.content_id) note(Kind::duplicated, entry.url, "has more than one record");
    expected.content_id = record.warc.first("WARC-Record-ID");
    expected.payload_digest = record.warc.first("WARC-Payload-Digest");
    if (!expected.payload_digest.empty() && payload(record).encoded() != expected.payload_digest) {
      note(Kind::changed, entry.url, "does not match its record's payload digest");
    }
    const bool as_listed = entry.state == storage::State::stored
                               ? payload(record).decoded() == entry.sha256
                               : record.http.status() == entry.status;
    if (!as_listed) note(Kind::changed, entry.url, "is not the response in manifest.jsonl");
  }

  Audit& audit_;
  std::unordered_map<std::string, Expected> expected_;
  std::optional<std::pair<WarcRecord, std::uint64_t>> answer_;  ///< To a POST, and where.
  std::string posted_;
  std::optional<PayloadDigests> payload_;
  std::set<std::string> index_;
  std::set<std::string> optional_;  ///< Lines that the index may lack.
  std::map<std::string, std::string> older_spellings_;
};

}  // namespace

std::vector<std::string> audit_wacz_records(Audit& audit, const ByteSource& warc,
                                            const std::vector<storage::ManifestEntry>& entries) {
  RecordCheck check{audit, entries};
  try {
    check.read(warc);
    check.compare_index();
  } catch (const DecodeError& error) {
    audit.note(Kind::malformed, kWaczWarc, error.what());
  } catch (const BadMember& error) {
    audit.note(error.kind, kWaczWarc, error.what());
  }
  return check.withheld();
}

}  // namespace sitekeep::report
