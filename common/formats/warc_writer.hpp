#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/digest.hpp"
#include "common/base/file.hpp"
#include "common/base/spool.hpp"
#include "common/formats/header_fields.hpp"

namespace sitekeep {

inline constexpr std::string_view kWarcName = "00000.warc.gz";

/// In a WACZ, marks a copy of the response before it, without the Content-Encoding that the field
/// names.
inline constexpr std::string_view kDecodedField = "Sitekeep-Decoded";

/// A WARC 1.1 record before it is encoded. Its block is `head`, then `payload`.
struct RecordDraft {
  std::string type;
  std::string id;  ///< From new_record_id().
  std::string date;
  std::string target;  ///< May be empty.
  std::string content_type;
  std::vector<HeaderFields::Field> fields;  ///< Any further ones.
  std::string head;
  const Spool* payload = nullptr;
};

/// "<urn:uuid:…>".
[[nodiscard]] std::string new_record_id();

/// Appends the record to `out` as one gzip member, with its length. It gets no WARC-Block-Digest,
/// which would hash each body a second time: the payload has its own digest, and the whole file's
/// covers the heads. Any thread may call. Memory use is bounded.
void encode_record(const RecordDraft& draft, Spool& out);

/// Appends encoded records to one WARC file.
/// Not thread-safe. After a failed write or sync, every later call throws.
class WarcWriter {
 public:
  /// Opens or creates the file, and cuts it to its first `keep` bytes.
  WarcWriter(const std::filesystem::path& path, std::uint64_t keep);

  /// Returns where the bytes start. Refer to them only after sync() returns.
  std::uint64_t append(const Spool& records);

  /// Makes all appended records survive power loss.
  void sync();

  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// The SHA-256 of the file. Nothing may be appended afterwards.
  [[nodiscard]] std::string digest() { return hasher_.hex(); }

 private:
  void guarded(const std::function<void()>& action);

  File file_;
  std::uint64_t size_;
  Hasher hasher_;
  bool failed_ = false;
};

}  // namespace sitekeep
