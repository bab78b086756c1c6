#pragma once

#include <cstdint>
#include <string>

#include "common/base/file.hpp"
#include "common/formats/header_fields.hpp"

namespace sitekeep {

/// A record that was read to its end, and passed its gzip checksum and digest.
struct WarcRecord {
  HeaderFields warc;
  HeaderFields http;      ///< Empty unless the block is an HTTP message.
  std::uint64_t end = 0;  ///< The offset of the next record.
};

/// Reads the record whose gzip member starts at `offset`, and streams its payload (still
/// content-encoded) to `payload`, if given. The payload is unproven until the call returns.
/// Memory use is bounded. Any thread may call. Throws DamageError.
WarcRecord read_record(const File& warc, std::uint64_t offset, const ByteSink& payload = {});

/// Reads each record of a WARC whose bytes `source` sends to a sink. `payload` gets the pieces of
/// a record's payload, still unproven; `done` gets the proven record and its offset. Memory use is
/// bounded. Throws DecodeError, naming the record.
void read_records(const std::function<void(const ByteSink&)>& source,
                  const std::function<void(const WarcRecord&, std::string_view)>& payload,
                  const std::function<void(const WarcRecord&, std::uint64_t)>& done);

/// What is done with a WARC-Block-Digest, which the records of format 1 have. Where the content's
/// own digest is checked, the block's adds only the HTTP head to gzip's checksum.
enum class BlockDigest {
  passed_over,
  checked,
  or_payload_digest,  ///< It is checked and, where there is none, the WARC-Payload-Digest.
};

/// Streams the stored bytes of the record at `offset`, with Content-Encoding removed, and throws
/// DamageError at the end unless their SHA-256 is `sha256`.
WarcRecord read_content(const File& warc, std::uint64_t offset, const std::string& sha256,
                        const ByteSink& sink, BlockDigest digest = BlockDigest::passed_over);

}  // namespace sitekeep
