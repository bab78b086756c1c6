#pragma once

#include <cstdint>

#include "common/base/spool.hpp"
#include "common/formats/warc_reader.hpp"
#include "common/formats/warc_writer.hpp"
#include "common/net/redaction.hpp"
#include "common/net/transfer.hpp"

namespace sitekeep::crawl {

// Each request and response has WARC-Protocol: "h2", "http/1.1" or "http/1.0". WARC readers know
// only HTTP/1 messages, so the heads of an HTTP/2 exchange have "HTTP/1.1" in their first line, as
// other archivers write them. Field names keep their lower case, and the status has no reason
// phrase.

/// Appends an exchange to `out` as WARC records, with its secrets redacted: the request, then the
/// response; or nothing, if no head came back. With `original`, the record that holds the same
/// content, the response is a revisit. Returns the response's offset in `out`, and gives its heads
/// to any `written`. A `replay_hint` becomes its WARC-JSON-Metadata, which ReplayWeb.page reads.
std::uint64_t record_exchange(const web::Url& url, const net::Exchange& exchange,
                              const net::Redactor& redactor, const WarcRecord* original, Spool& out,
                              WarcRecord* written = nullptr, const std::string& replay_hint = {});

/// The same for a POST that a page made, whose `entry` names its URL and variant. The response
/// comes first, and then the request with its `body`, which a replay needs.
void record_post(const storage::ManifestEntry& entry, std::string_view body,
                 const net::Exchange& exchange, const net::Redactor& redactor, Spool& out);

/// In the record of a reused file: when that was fetched, or "unknown". WARC-Date is the reuse.
inline constexpr std::string_view kFetchedAtField = "Sitekeep-Fetched-At";

/// Appends a file from a reused cache, or from the browser, as a resource record. `target` is its
/// URL or a URN. With `original`, the record that holds the same bytes, it is a revisit.
/// `fields` are added to the record's WARC head.
void record_resource(const std::string& target, const std::string& content_type, const Spool& bytes,
                     const std::string& sha256, Spool& out, const WarcRecord* original = nullptr,
                     std::vector<HeaderFields::Field> fields = {});

/// Turns a response without a payload into a revisit of the record whose WARC head is `original`.
void make_revisit(RecordDraft& draft, const HeaderFields& original, bool not_modified);

}  // namespace sitekeep::crawl
