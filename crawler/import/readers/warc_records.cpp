#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "common/base/text.hpp"
#include "common/net/redaction.hpp"
#include "common/web/text/ascii.hpp"
#include "crawler/cache/legacy_manifest.hpp"
#include "crawler/import/readers/foreign_warc.hpp"
#include "crawler/import/readers/readers.hpp"
#include "crawler/import/readers/revisits.hpp"
#include "crawler/response/exchange_records.hpp"
#include "storage/record/manifest.hpp"

namespace sitekeep::ingest {
namespace {

/// We do not know which fields the other tool was given, so their names have to tell.
bool is_named_like_a_secret(std::string_view name) {
  const auto lowered = web::ascii::lowered(name);
  return std::ranges::any_of(
      std::array{"token", "secret", "passw", "api-key", "api_key", "apikey", "access-key",
                 "x-auth"},
      [&](const char* word) { return lowered.find(word) != std::string::npos; });
}

net::RedactedHead redact_foreign(const std::string& head, const std::string& request_head) {
  net::Credentials credentials;
  for (const auto& [name, value] : HeaderFields::parse(head).fields) {
    if (is_named_like_a_secret(name)) credentials.headers.push_back(name + ": -");
  }
  return net::Redactor{credentials, {}}.redact(head, request_head);
}

bool is_kept_field(std::string_view name) {
  return web::ascii::is_one_of(name, {"warc-concurrent-to", "warc-ip-address", "warc-truncated",
                                      "warc-protocol", "warc-cipher-suite", "sitekeep-redacted",
                                      "sitekeep-fetched-at", "sitekeep-source-payload-digest"});
}

class WarcConverter {
 public:
  WarcConverter(const storage::Snapshot& snapshot, Collector& collector)
      : collector_{collector}, revisits_{snapshot, collector} {}

  void take(ForeignRecord& record) {
    digests_ += static_cast<std::uint64_t>(record.digests);
    const auto type = web::ascii::lowered(record.warc.first("WARC-Type"));
    const auto url = collector_.address(record.target());
    if (!record.warc.first(kDecodedField).empty()) return;  // Our own copy, for replay.
    if (url && type == "request") {
      take_request(*url, record);
    } else if (url && (type == "response" || type == "resource" || type == "revisit")) {
      take_answer(*url, type, record);
    } else if (type == "warcinfo") {
      note_software(record);
    } else if (web::ascii::is_one_of(type,
                                     {"response", "resource", "conversion", "continuation"}) &&
               !record.target().starts_with("dns:") && !record.target().starts_with("metadata:")) {
      // The other records describe the crawl, and may hold its command line with a password.
      collector_.add_unadopted(
          {.path = "records/" + std::string{cut_text(record.target(), 300)},
           .reason = Reason::no_address,
           .message =
               fmt::format("This {} record does not hold the content of a web address.", type)},
          record.payload);
    }
  }

  void finish() {
    revisits_.resolve();
    auto& collected = collector_.collected;
    for (auto& entry : collected.entries) {
      if (!entry.record || !answers_a_form(entry)) continue;
      constexpr std::string_view kCause = "it answered a request other than GET";
      if (entry.state == storage::State::stored && entry.size > 0) {
        collected.unadopted.push_back(
            Collector::as_unadopted(entry, Reason::not_get, as_sentence(kCause)));
      }
      auto time = std::move(entry.fetched_at);
      entry = storage::skipped_entry(entry.url, Reason::not_get, kCause);
      entry.fetched_at = std::move(time);
    }
  }

  [[nodiscard]] std::uint64_t digests() const { return digests_; }

 private:
  /// What ties a request to its response: record ids or, failing those, the address and date.
  static std::vector<std::string> ties_of(const ForeignRecord& record) {
    std::vector<std::string> ties{std::string{record.warc.first("WARC-Record-ID")}};
    for (const auto id : record.warc.all("WARC-Concurrent-To")) ties.emplace_back(id);
    if (ties.size() == 1) {
      ties.push_back(fmt::format("{} {}", record.target(), record.warc.first("WARC-Date")));
    }
    std::erase(ties, "");
    return ties;
  }

  [[nodiscard]] bool answers_a_form(const storage::ManifestEntry& entry) const {
    const auto ties = ties_.find(revisits_.record_id(*entry.record));
    return ties != ties_.end() && std::ranges::any_of(ties->second, [&](const auto& tie) {
             return not_get_.contains(tie);
           });
  }

  void note_software(const ForeignRecord& record) {
    auto& software = collector_.collected.info.software;
    if (!software.empty()) return;
    const auto fields = HeaderFields::parse("\n" + record.payload.read(0, 8192));
    software = cut_text(fields.first("software"), 200);
  }

  /// A record that is in our form already comes out as it went in.
  RecordDraft draft_of(const web::Url& url, const std::string& type, const ForeignRecord& record) {
    RecordDraft draft{.type = type,
                      .id = std::string{record.warc.first("WARC-Record-ID")},
                      .date = std::string{record.warc.first("WARC-Date")},
                      .target = url.href(),
                      .content_type = type == "request" ? "application/http;msgtype=request"
                                                        : "application/http;msgtype=response"};
    if (draft.id.empty()) draft.id = new_record_id();
    if (type == "resource") draft.content_type = record.warc.first("Content-Type");
    std::ranges::copy_if(record.warc.fields, std::back_inserter(draft.fields),
                         [](const auto& field) { return is_kept_field(field.name); });
    auto redacted = redact_foreign(record.head, last_request_);
    draft.head = std::move(redacted.head);
    retire_field(draft.head, "transfer-encoding");
    if (type == "request" && record.payload.size() > 0) {
      draft.head += "[redacted]";
      if (record.payload.read(0, 11) != "[redacted]") redacted.fields.emplace_back("body");
    }
    if (!redacted.fields.empty()) {
      draft.fields.push_back(
          {"Sitekeep-Redacted", fmt::to_string(fmt::join(redacted.fields, ", "))});
    }
    return draft;
  }

  void take_request(const web::Url& url, const ForeignRecord& record) {
    last_request_ = record.head;
    collector_.append(draft_of(url, "request", record));
    if (web::ascii::is_one_of(record.head.substr(0, record.head.find(' ')),
                              {"post", "head", "put", "patch", "delete", "options"})) {
      for (auto& tie : ties_of(record)) not_get_.insert(std::move(tie));
    }
  }

  std::string time_of(const ForeignRecord& record) {
    if (const auto fetched = record.warc.first(crawl::kFetchedAtField); !fetched.empty())
      return collector_.date(parse_warc_date(fetched));
    const auto time = parse_warc_date(record.warc.first("WARC-Date"));
    if (!time) collector_.warn("Some records have no usable WARC-Date.");
    return collector_.date(time);
  }

  static std::string_view cause_of_cut(const ForeignRecord& record) {
    if (!record.warc.first("WARC-Truncated").empty()) return "its record is marked as truncated";
    if (!record.warc.first("WARC-Segment-Number").empty()) return "its record is only a segment";
    return record.chunks == Chunks::cut ? "its record lacks the last chunk" : "";
  }

  void take_answer(const web::Url& url, const std::string& type, const ForeignRecord& record) {
    auto draft = draft_of(url, type, record);
    const auto time = time_of(record);
    ties_[draft.id] = ties_of(record);
    if (type == "revisit") {
      revisits_.add_revisit(url, time, std::move(draft), record.warc);
      return;
    }
    const auto digest = record.warc.first("WARC-Payload-Digest");
    if (!digest.empty() && !digest.starts_with("sha256:")) {
      draft.fields.push_back({std::string{kSourceDigestField}, std::string{digest}});
    }
    auto head = HeaderFields::parse(record.head);
    if (type == "resource") {
      head.fields = {{"Content-Type", draft.content_type}};
    } else if (head.start_line.empty() || record.head.size() > (std::size_t{1} << 20U)) {
      head.start_line = "unreadable";
    }
    auto entry = collector_.describe(url, time, head, record.payload, cause_of_cut(record));
    if (record.chunks == Chunks::doubtful && entry.state == storage::State::stored) {
      add_warning(entry,
                  "Its first line was kept as content, but may be a chunk size left over from a "
                  "transfer that broke off.");
    }
    if (draft.content_type.empty()) draft.content_type = entry.media_type;
    draft.payload = &record.payload;
    const auto id = draft.id;
    entry.record = collector_.append(std::move(draft));
    revisits_.add_original(entry, id, record.warc);
    collector_.collected.entries.push_back(std::move(entry));
  }

  Collector& collector_;
  Revisits revisits_;
  std::uint64_t digests_ = 0;
  std::string last_request_;
  std::map<std::string, std::vector<std::string>> ties_;  ///< By the response's record id.
  std::set<std::string> not_get_;
};

}  // namespace

Reading read_warcs(const std::vector<NamedWarc>& warcs, const storage::Snapshot& snapshot,
                   Collector& collector) {
  WarcConverter converter{snapshot, collector};
  std::uint64_t records = 0;
  for (const auto& [name, bytes] : warcs) {
    try {
      records += read_foreign_warc(bytes, collector.staging().archive().root(),
                                   [&](ForeignRecord& record) { converter.take(record); });
    } catch (const BadInput& error) {
      if (name.empty()) throw;
      throw BadInput{error.step, fmt::format("in {}, {}", name, error.what())};
    }
  }
  converter.finish();
  return {fmt::format("it ends after {}", format_count(records, "whole record")),
          converter.digests() == 0 ? "its records carry no digests"
                                   : fmt::format("its records match their {}",
                                                 format_count(converter.digests(), "digest"))};
}

}  // namespace sitekeep::ingest
