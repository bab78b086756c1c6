#include "crawler/response/exchange_records.hpp"

#include <fmt/format.h>

#include "common/base/text.hpp"
#include "storage/record/stored_bytes.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::crawl {
namespace {

void set_redacted_head(RecordDraft& draft, net::RedactedHead redacted) {
  draft.head = std::move(redacted.head);
  if (redacted.fields.empty()) return;
  draft.fields.push_back({"Sitekeep-Redacted", fmt::to_string(fmt::join(redacted.fields, ", "))});
}

/// The body is stored without its chunk framing, so readers must not be told to expect it.
std::string without_transfer_encoding(std::string_view head) {
  constexpr std::string_view kField = "transfer-encoding:";
  std::string result;
  for (const auto line : split(head, '\n')) {
    if (equal_ignoring_case(line.substr(0, kField.size()), kField)) result += "X-Sitekeep-";
    result.append(line).append("\n");
  }
  result.pop_back();
  return result;
}

/// A WARC holds HTTP/1 messages, and readers refuse any other version in them. WARC-Protocol names
/// the real one.
std::string as_http1(std::string head) {
  constexpr std::string_view kHttp2 = "HTTP/2";
  const auto version = head.rfind(kHttp2, head.find('\n'));
  return version == std::string::npos ? head : head.replace(version, kHttp2.size(), "HTTP/1.1");
}

HeaderFields::Field protocol_field(const net::Exchange& exchange, std::string_view head) {
  if (exchange.is_http2()) return {"WARC-Protocol", "h2"};
  return {"WARC-Protocol", head.starts_with("HTTP/1.0") ? "http/1.0" : "http/1.1"};
}

std::string truncation_cause(Reason error) {
  if (error == Reason::too_large) return "length";
  if (error == Reason::timeout) return "time";
  return error == Reason::cut_body ? "disconnect" : "unspecified";
}

RecordDraft response_record(const std::string& url, const net::Exchange& exchange,
                            const net::Redactor& redactor, const WarcRecord* original) {
  RecordDraft response{.type = "response",
                       .id = new_record_id(),
                       .date = format_time(exchange.started_at),
                       .target = url,
                       .content_type = "application/http;msgtype=response"};
  if (!exchange.address.empty()) response.fields.push_back({"WARC-IP-Address", exchange.address});
  auto head = without_transfer_encoding(exchange.response_head);
  response.fields.push_back(protocol_field(exchange, head));
  if (exchange.is_http2()) head = as_http1(std::move(head));
  set_redacted_head(response, redactor.redact(head, exchange.request_head));
  if (original != nullptr) {
    make_revisit(response, original->warc, exchange.status == 304);
  } else {
    response.payload = &exchange.body;
    if (!exchange.body_sha256.empty()) {
      response.fields.push_back({"WARC-Payload-Digest", "sha256:" + exchange.body_sha256});
    }
    if (exchange.failure && exchange.failure->kind != Reason::digest_mismatch) {
      response.fields.push_back({"WARC-Truncated", truncation_cause(exchange.failure->kind)});
    }
  }
  return response;
}

/// `body` is what may be shown of a POST's body, and `altered` whether that is not all of it.
RecordDraft request_record(const RecordDraft& response, const net::Exchange& exchange,
                           const net::Redactor& redactor, std::string_view body, bool altered) {
  RecordDraft request{.type = "request",
                      .id = new_record_id(),
                      .date = response.date,
                      .target = response.target,
                      .content_type = "application/http;msgtype=request",
                      .fields = {{"WARC-Concurrent-To", response.id},
                                 protocol_field(exchange, exchange.request_head)}};
  auto redacted = redactor.redact(exchange.is_http2() ? as_http1(exchange.request_head)
                                                      : exchange.request_head);
  redacted.head += body;
  if (altered) redacted.fields.emplace_back("body");
  set_redacted_head(request, std::move(redacted));
  return request;
}

}  // namespace

void make_revisit(RecordDraft& draft, const HeaderFields& original, bool not_modified) {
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

std::uint64_t record_exchange(const web::Url& url, const net::Exchange& exchange,
                              const net::Redactor& redactor, const WarcRecord* original, Spool& out,
                              WarcRecord* written, const std::string& replay_hint) {
  if (exchange.response_head.empty()) return out.size();
  auto response = response_record(url.href(), exchange, redactor, original);
  if (!replay_hint.empty()) response.fields.push_back({"WARC-JSON-Metadata", replay_hint});
  if (written != nullptr) {
    *written = {{.fields = response.fields}, HeaderFields::parse(response.head)};
    written->warc.fields.insert(written->warc.fields.end(), {{"WARC-Record-ID", response.id},
                                                             {"WARC-Target-URI", response.target},
                                                             {"WARC-Date", response.date}});
  }
  const bool login = exchange.request_head.starts_with("POST ");  // Or a form of a journey.
  encode_record(request_record(response, exchange, redactor, login ? "[redacted]" : "", login),
                out);
  const auto offset = out.size();
  encode_record(response, out);
  return offset;
}

void record_post(const storage::ManifestEntry& entry, std::string_view body,
                 const net::Exchange& exchange, const net::Redactor& redactor, Spool& out) {
  if (exchange.response_head.empty()) return;
  const auto shown = redactor.redact_text(body);
  auto response =
      response_record(std::string{storage::requested_url(entry.url)}, exchange, redactor, nullptr);
  response.fields.push_back({std::string{storage::kVariantField}, storage::post_variant(shown)});
  auto request = request_record(response, exchange, redactor, shown, shown != body);
  for (auto* draft : {&response, &request}) {
    if (storage::is_posted(entry.url))
      draft->fields.push_back({std::string{storage::kPostedField}, storage::record_target(entry)});
    encode_record(*draft, out);
  }
}

void record_resource(const std::string& target, const std::string& content_type, const Spool& bytes,
                     const std::string& sha256, Spool& out, const WarcRecord* original,
                     std::vector<HeaderFields::Field> fields) {
  RecordDraft draft{.type = "resource",
                    .id = new_record_id(),
                    .date = format_time(current_time()),
                    .target = target,
                    .content_type = content_type,
                    .fields = std::move(fields)};
  if (original != nullptr) {
    make_revisit(draft, original->warc, false);
  } else {
    draft.fields.push_back({"WARC-Payload-Digest", "sha256:" + sha256});
    draft.payload = &bytes;
  }
  encode_record(draft, out);
}

}  // namespace sitekeep::crawl
