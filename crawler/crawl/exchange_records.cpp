#include "crawler/crawl/exchange_records.hpp"

#include <fmt/format.h>

#include "storage/text.hpp"
#include "storage/warc_writer.hpp"

namespace sitekeep::crawl {
namespace {

void set_redacted_head(storage::RecordDraft& draft, const http::Redactor& redactor,
                       std::string_view head, std::string_view request_head) {
  auto redacted = redactor.redact(head, request_head);
  draft.head = std::move(redacted.head);
  if (head.starts_with("POST ")) {  // The only body that we ever send is a login.
    draft.head += "[redacted]";
    redacted.fields.emplace_back("body");
  }
  if (redacted.fields.empty()) return;
  draft.fields.push_back({"Sitekeep-Redacted", fmt::to_string(fmt::join(redacted.fields, ", "))});
}

/// The body is stored without its chunk framing, so readers must not be told to expect it.
std::string without_transfer_encoding(std::string_view head) {
  constexpr std::string_view kField = "transfer-encoding:";
  std::string result;
  for (const auto line : storage::split(head, '\n')) {
    if (storage::equal_ignoring_case(line.substr(0, kField.size()), kField))
      result += "X-Sitekeep-";
    result.append(line).append("\n");
  }
  result.pop_back();
  return result;
}

std::string truncation_cause(http::FetchError error) {
  if (error == http::FetchError::too_large) return "length";
  if (error == http::FetchError::timeout) return "time";
  return error == http::FetchError::cut_body ? "disconnect" : "unspecified";
}

void make_revisit(storage::RecordDraft& draft, const storage::HeaderFields& original,
                  bool not_modified) {
  draft.type = "revisit";
  const auto copy = [&](const char* name, std::string_view from) {
    draft.fields.push_back({name, std::string{original.first(from)}});
  };
  draft.fields.push_back(
      {"WARC-Profile", std::string{"http://netpreserve.org/warc/1.1/revisit/"} +
                           (not_modified ? "server-not-modified" : "identical-payload-digest")});
  copy("WARC-Refers-To", "WARC-Record-ID");
  copy("WARC-Refers-To-Target-URI", "WARC-Target-URI");
  copy("WARC-Refers-To-Date", "WARC-Date");
  copy("WARC-Payload-Digest", "WARC-Payload-Digest");
  if (!not_modified) draft.fields.push_back({"WARC-Truncated", "length"});
}

}  // namespace

std::uint64_t record_exchange(const web::Url& url, const http::Exchange& exchange,
                              const http::Redactor& redactor, const storage::WarcRecord* original,
                              storage::Spool& out) {
  if (exchange.response_head.empty()) return out.size();
  storage::RecordDraft response{.type = "response",
                                .id = storage::new_record_id(),
                                .date = storage::format_time(exchange.started_at),
                                .target = url.href(),
                                .content_type = "application/http;msgtype=response"};
  storage::RecordDraft request{.type = "request",
                               .id = storage::new_record_id(),
                               .date = response.date,
                               .target = url.href(),
                               .content_type = "application/http;msgtype=request",
                               .fields = {{"WARC-Concurrent-To", response.id}}};
  set_redacted_head(request, redactor, exchange.request_head, {});
  storage::encode_record(request, out);

  if (!exchange.address.empty()) response.fields.push_back({"WARC-IP-Address", exchange.address});
  set_redacted_head(response, redactor, without_transfer_encoding(exchange.response_head),
                    exchange.request_head);
  if (original != nullptr) {
    make_revisit(response, original->warc, exchange.status == 304);
  } else {
    response.payload = &exchange.body;
    if (!exchange.body_sha256.empty()) {
      response.fields.push_back({"WARC-Payload-Digest", "sha256:" + exchange.body_sha256});
    }
    if (exchange.failure && exchange.failure->kind != http::FetchError::digest_mismatch) {
      response.fields.push_back({"WARC-Truncated", truncation_cause(exchange.failure->kind)});
    }
  }
  const auto offset = out.size();
  storage::encode_record(response, out);
  return offset;
}

void record_resource(const std::string& target, const std::string& content_type,
                     const storage::Spool& bytes, const std::string& sha256, storage::Spool& out) {
  storage::encode_record({.type = "resource",
                          .id = storage::new_record_id(),
                          .date = storage::format_time(storage::current_time()),
                          .target = target,
                          .content_type = content_type,
                          .fields = {{"WARC-Payload-Digest", "sha256:" + sha256}},
                          .payload = &bytes},
                         out);
}

}  // namespace sitekeep::crawl
