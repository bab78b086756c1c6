#include "crawler/import/readers/foreign_warc.hpp"

#include <fmt/format.h>

#include <re2/re2.h>
#include <algorithm>
#include <charconv>

#include "common/base/digest.hpp"
#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"
#include "crawler/cache/legacy_manifest.hpp"
#include "crawler/import/attempt.hpp"
#include "crawler/import/readers/warc_unpacker.hpp"

namespace sitekeep::ingest {
namespace {

constexpr std::size_t kLongestHead = std::size_t{1} << 20U;

std::string to_base32(std::string_view bytes) {
  constexpr std::string_view kDigits = "abcdefghijklmnopqrstuvwxyz234567";
  std::string text;
  unsigned pending = 0;
  unsigned bits = 0;
  for (const unsigned char byte : bytes) {
    pending = pending << 8U | byte;
    for (bits += 8; bits >= 5; bits -= 5) text += kDigits[(pending >> (bits - 5)) & 31U];
  }
  if (bits > 0) text += kDigits[(pending << (5 - bits)) & 31U];
  return text;
}

/// Moves bytes to `head`, up to its empty line. Returns whether that was reached.
bool take_head(std::string& head, std::string_view& bytes) {
  while (!bytes.empty() && head.size() <= kLongestHead) {
    const auto line = bytes.substr(0, web::ascii::find(bytes, '\n') + 1);
    head += line;
    bytes.remove_prefix(line.size());
    if (head.ends_with("\n\r\n") || head.ends_with("\n\n")) return true;
  }
  return false;
}

/// A compression for the transfer is one more Content-Encoding, once the chunks are gone.
void fold_transfer_coding(std::string& head, std::string_view codings) {
  for (auto coding : split(codings, ',')) {
    coding = trim(coding);
    if (!web::ascii::is_one_of(coding, {"gzip", "x-gzip", "deflate"}) || !head.ends_with('\n'))
      continue;
    head.insert(head.rfind('\n', head.size() - 2) + 1,
                fmt::format("Content-Encoding: {}\r\n", coding));
  }
}

/// Takes a WARC's plain bytes piece by piece.
class ForeignParser {
 public:
  ForeignParser(const std::filesystem::path& spool_folder,
                const std::function<void(ForeignRecord&)>& visit)
      : spool_folder_{spool_folder}, visit_{visit} {}

  void write(std::string_view bytes) {
    while (!bytes.empty()) {
      if (record_) {
        take_block(bytes);
      } else if (head_.empty() && (bytes.front() == '\r' || bytes.front() == '\n')) {
        line_ends_ += bytes.front() == '\n' ? 1 : 0;
        bytes.remove_prefix(1);
      } else if (is_arc_ || (number_ == 0 && bytes.front() == 'f')) {
        take_arc_line(bytes);
      } else {
        take_warc_head(bytes);
      }
      if (record_ && block_left_ == 0) end_record();
    }
  }

  /// The record that is being read, or was read last.
  [[nodiscard]] std::uint64_t number() const { return number_; }
  [[nodiscard]] bool is_between_records() const {
    return !record_ && head_.empty() && line_ends_ >= line_ends_due_;
  }

 private:
  [[noreturn]] void refuse(std::string_view phrase) const {
    throw BadInput{Step::check, fmt::format("record {} {}", number_, phrase)};
  }

  void take_warc_head(std::string_view& bytes) {
    if (head_.empty()) ++number_;
    const bool whole = take_head(head_, bytes);
    if (!std::string_view{"WARC/"}.starts_with(std::string_view{head_}.substr(0, 5))) {
      refuse(
          "does not begin with \"WARC/\": the file is damaged, or the length of the record "
          "before is wrong");
    }
    if (head_.size() > kLongestHead) refuse("has more than 1 MiB of headers");
    if (!whole) return;
    begin_record(HeaderFields::parse(std::exchange(head_, {})));
  }

  /// "URL IP-address date type … length", as the fields of a WARC record.
  void take_arc_line(std::string_view& bytes) {
    is_arc_ = true;
    if (head_.empty()) ++number_;
    const auto piece = bytes.substr(0, web::ascii::find(bytes, '\n') + 1);
    head_ += piece;
    bytes.remove_prefix(piece.size());
    if (head_.size() > kLongestHead) refuse("has more than 1 MiB of headers");
    if (!head_.ends_with('\n')) return;
    static const RE2 kLine{R"((?s)(.+?) (\S+) (\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d) .* (\d+)\r?\n)",
                           RE2::Latin1};
    std::string date = head_;
    std::string url;
    std::string address;
    if (!RE2::FullMatch(head_, kLine, &url, &address))
      refuse("does not begin with the line of an ARC record");
    RE2::Replace(&date, kLine, R"(\3-\4-\5T\6:\7:\8Z)");
    const std::string length{trim(std::string_view{head_}.substr(head_.rfind(' ')))};
    head_.clear();
    begin_record({.fields = {{"WARC-Type", url.starts_with("filedesc:") ? "metadata" : "response"},
                             {"WARC-Target-URI", url},
                             {"WARC-IP-Address", address},
                             {"WARC-Date", date},
                             {"Content-Length", length}}});
  }

  void begin_record(HeaderFields fields) {
    record_.emplace(ForeignRecord{.warc = std::move(fields), .payload = Spool{spool_folder_}});
    const auto& warc = record_->warc;
    const auto length = warc.first("Content-Length");
    const auto parsed = std::from_chars(length.data(), length.data() + length.size(), block_left_);
    if (parsed.ec != std::errc{} || parsed.ptr != length.data() + length.size()) {
      refuse("has no usable Content-Length");
    }
    // Old Heritrix wrote one line end too few after an empty record.
    line_ends_due_ = is_arc_ ? 0 : 2 - static_cast<int>(block_left_ == 0);
    in_http_head_ =
        web::ascii::is_one_of(warc.first("WARC-Type"), {"response", "request", "revisit"}) &&
        web::ascii::starts_with(record_->target(), "http");
  }

  void take_block(std::string_view& bytes) {
    auto block = bytes.substr(0, std::min<std::uint64_t>(bytes.size(), block_left_));
    bytes.remove_prefix(block.size());
    block_left_ -= block.size();
    while (in_http_head_ && !block.empty()) {
      in_http_head_ = !take_head(record_->head, block) && record_->head.size() <= kLongestHead;
      // An interim answer, as 103, comes before the real one.
      if (in_http_head_ || HeaderFields::parse(record_->head).status() / 100 != 1 ||
          (block.empty() && block_left_ == 0) || interim_.size() > kLongestHead)
        continue;
      interim_ += std::exchange(record_->head, {});
      in_http_head_ = true;
    }
    record_->payload.append(block);
  }

  void end_record() {
    auto& record = *record_;
    const ByteSource payload = [&](const auto& sink) { record.payload.read_all(sink); };
    const auto interim = std::exchange(interim_, {});
    auto block_claim = record.warc.first("WARC-Block-Digest");
    const bool revisit = record.warc.first("WARC-Type") == "revisit";
    if (revisit && is_digest_of_nothing(block_claim)) block_claim = {};  // As wget writes them.
    const auto block_holds = has_digest(
        [&](const ByteSink& sink) {
          sink(interim + record.head);
          payload(sink);
        },
        block_claim);
    if (block_holds == false) refuse("does not match its WARC-Block-Digest");

    // In a revisit, a cut record or a segment, this digest is of bytes that are elsewhere.
    const bool whole = !revisit && record.warc.first("WARC-Truncated").empty() &&
                       record.warc.first("WARC-Segment-Number").empty();
    const auto claim = whole ? record.warc.first("WARC-Payload-Digest") : "";
    auto payload_holds = has_digest(payload, claim);
    const auto coding = HeaderFields::parse(record.head).joined("Transfer-Encoding");
    if (web::ascii::ends_with(coding, "chunked")) {
      record.chunks = remove_chunk_framing(record.payload, spool_folder_);
      // Tools disagree on whether the digest covers the framing.
      if (payload_holds == false) payload_holds = has_digest(payload, claim);
    }
    // A tool that took the interim answer for the head has digested the real head too.
    if (payload_holds == false && !interim.empty() && block_holds) payload_holds.reset();
    if (payload_holds == false) refuse("does not match its WARC-Payload-Digest");
    fold_transfer_coding(record.head, coding);
    record.digests = (block_holds ? 1 : 0) + (payload_holds ? 1 : 0);
    visit_(record);
    record_.reset();
    line_ends_ = 0;
  }

  const std::filesystem::path& spool_folder_;
  const std::function<void(ForeignRecord&)>& visit_;
  std::string head_;
  std::string interim_;  ///< The heads of 1xx answers in this record.
  std::optional<ForeignRecord> record_;
  std::uint64_t number_ = 0;
  std::uint64_t block_left_ = 0;
  bool in_http_head_ = false;
  int line_ends_ = 0;
  int line_ends_due_ = 2;  ///< After the last record.
  bool is_arc_ = false;
};

}  // namespace

std::string_view ForeignRecord::target() const {
  auto target = warc.first("WARC-Target-URI");
  if (target.starts_with('<') && target.ends_with('>')) return target.substr(1, target.size() - 2);
  return target;
}

std::uint64_t read_foreign_warc(const ByteSource& source, const std::filesystem::path& spool_folder,
                                const std::function<void(ForeignRecord&)>& visit) {
  ForeignParser parser{spool_folder, visit};
  const ByteSink plain = [&](std::string_view piece) { parser.write(piece); };
  WarcUnpacker unpacker;
  const auto number_at_hand = [&] {
    return std::max<std::uint64_t>(parser.number() + (parser.is_between_records() ? 1 : 0), 1);
  };
  std::uint64_t member_start = 0;  // The first record in this gzip member or frame.
  const auto damaged_number = [&] { return std::max(member_start, parser.number()); };
  try {
    source([&](std::string_view piece) {
      while (!piece.empty()) {
        if (!unpacker.is_within_member()) member_start = number_at_hand();
        unpacker.write(piece, plain);
      }
    });
  } catch (const DecodeError& error) {
    throw BadInput{Step::check, fmt::format("the {} data of record {} is damaged: {}",
                                            unpacker.name(), damaged_number(), error.what())};
  }
  if (unpacker.is_within_member() || !parser.is_between_records()) {
    throw BadInput{Step::complete,
                   fmt::format("the file ends in the middle of record {}", damaged_number())};
  }
  return parser.number();
}

std::string digest_key(std::string_view labelled) {
  auto key = web::ascii::lowered(trim(labelled, " ="));
  std::erase(key, '-');
  return key;
}

std::optional<bool> has_digest(const ByteSource& bytes, std::string_view labelled) {
  const auto label = digest_key(web::ascii::take_until(labelled, ':'));
  std::optional<Hasher> hasher;
  if (label == "sha1") hasher.emplace(Algorithm::sha1);
  if (label == "sha256") hasher.emplace(Algorithm::sha256);
  if (label == "sha512") hasher.emplace(Algorithm::sha512);
  if (label == "md5") hasher.emplace(Algorithm::md5);
  if (!hasher) return std::nullopt;
  bytes([&](std::string_view piece) { hasher->update(piece); });
  const auto digest = hasher->raw();

  std::string written{trim(labelled, " =")};
  if (web::ascii::is_one_of(written, {to_hex(digest), to_base32(digest)})) return true;
  std::ranges::replace(written, '-', '+');
  std::ranges::replace(written, '_', '/');
  return written == trim(to_base64(digest), "=");
}

bool is_digest_of_nothing(std::string_view labelled) {
  return has_digest([](const auto&) {}, labelled) == true;
}

std::optional<Timestamp> parse_warc_date(std::string_view text) {
  constexpr std::string_view kFirstSecond = "0000-01-01T00:00:00Z";
  constexpr std::size_t kMinute = 16;
  std::string full{text};
  if (text.size() == 4 || text.size() == 7 || text.size() == 10)
    full += kFirstSecond.substr(text.size());
  if (text.size() > kMinute && text[kMinute] != ':') full.insert(kMinute, ":00");
  return parse_zoned_time(full);
}

}  // namespace sitekeep::ingest
