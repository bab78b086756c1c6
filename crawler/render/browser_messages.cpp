#include "crawler/render/browser_messages.hpp"

#include <algorithm>

#include "common/base/codec.hpp"
#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "common/net/request_headers.hpp"
#include "common/web/text/ascii.hpp"
#include "crawler/response/body_reader.hpp"
#include "storage/record/stored_bytes.hpp"

namespace sitekeep::crawl {
namespace {

/// A message to Chromium has at most 100 MB, and holds the body in Base64.
constexpr std::size_t kLargestForBrowser = 64'000'000;

bool is_ours_to_set(std::string_view name) {
  return name.starts_with("sec-") || name.starts_with("if-") || name.starts_with("proxy-") ||
         web::ascii::is_one_of(name, {"accept-encoding", "connection", "content-length", "cookie",
                                      "host", "range", "transfer-encoding", "user-agent"});
}

/// The body is decoded, cookies are redacted, and a tab is there to show the page.
bool is_kept_from_browser(std::string_view name) {
  return web::ascii::is_one_of(
      name, {"age", "alt-svc", "cache-control", "clear-site-data", "content-disposition",
             "content-encoding", "content-length", "cross-origin-opener-policy", "date", "expires",
             "location", "pragma", "set-cookie", "strict-transport-security", "transfer-encoding",
             "vary", "www-authenticate"});
}

std::string error_body(const storage::Snapshot& snapshot, const storage::RecordLocation& location,
                       const HeaderFields& head) {
  std::string body;
  try {
    ContentDecoder decoder{head.joined("Content-Encoding"), [&](std::string_view piece) {
                             if (body.append(piece).size() > kLargestForBrowser) {
                               throw DecodeError{"too large"};
                             }
                           }};
    read_record(snapshot, location, [&](std::string_view piece) { decoder.write(piece); });
    decoder.finish();
  } catch (const DecodeError&) {
    body.clear();
  }
  return body;
}

}  // namespace

bool is_scripted(const browser::Request& request) {
  return request.kind == "XHR" || request.kind == "Fetch" || request.method != "GET";
}

bool is_prefetch(const browser::Request& request) {
  return is_scripted(request) && std::ranges::any_of(request.headers.fields, [](const auto& field) {
           const auto name = web::ascii::lowered(field.name);
           return name.ends_with("-prefetch") ||
                  (name.ends_with("purpose") && field.value.starts_with("prefetch"));
         });
}

bool answers_preflight(const browser::Request& request) {
  const auto echo = [&](const char* name) { return std::string{request.headers.first(name)}; };
  if (request.method != "OPTIONS" || echo("Access-Control-Request-Method").empty()) return false;
  const browser::Response leave{
      204,
      {.fields = {{"Access-Control-Allow-Origin", echo("Origin")},
                  {"Access-Control-Allow-Methods", echo("Access-Control-Request-Method")},
                  {"Access-Control-Allow-Headers", echo("Access-Control-Request-Headers")},
                  {"Access-Control-Allow-Credentials", "true"}}}};
  request.answer(&leave);
  return true;
}

HeaderFields fields_for_browser(HeaderFields head) {
  std::erase_if(head.fields, [](const auto& field) {
    return is_kept_from_browser(web::ascii::lowered(field.name));
  });
  return head;
}

std::vector<std::string> forwarded_headers(const browser::Request& request,
                                           const net::Credentials& credentials,
                                           const std::set<std::string>& jar) {
  const auto url = web::Url::parse(request.url);
  const auto is_users = [&](std::string_view name) {
    return url && net::is_for(credentials, *url) &&
           ((name == "authorization" && !credentials.basic_auth.empty()) ||
            std::ranges::any_of(credentials.headers, [&](const std::string& line) {
              return equal_ignoring_case(net::split_header_line(line).name, name);
            }));
  };
  std::vector<std::string> lines;
  for (const auto& field : request.headers.fields) {
    const auto name = web::ascii::lowered(field.name);
    const bool wanted = is_scripted(request) || name == "origin" || name == "referer";
    if (wanted && !is_ours_to_set(name) && !is_users(name)) {
      lines.push_back(field.name + ": " + field.value);
    }
  }
  for (auto pair : split(request.headers.first("Cookie"), ';')) {
    pair = trim(pair);
    if (!pair.empty() && !jar.contains(std::string{pair.substr(0, pair.find('='))})) {
      lines.push_back(std::string{"Cookie: "}.append(pair));
    }
  }
  return lines;
}

std::vector<browser::Cookie> readable_cookies(const std::vector<std::string>& jar,
                                              std::set<std::string>& names) {
  std::vector<browser::Cookie> cookies;
  for (const auto& line : jar) {
    const auto parts = split(line, '\t');
    const std::vector<std::string> fields{parts.begin(), parts.end()};
    if (fields.size() != 7) continue;
    names.insert(fields[5]);
    if (line.starts_with("#HttpOnly_")) continue;
    cookies.push_back({fields[0], fields[2], fields[5], fields[6], fields[3] == "TRUE"});
  }
  return cookies;
}

std::optional<browser::Response> live_response(const net::Exchange& exchange) {
  if (exchange.failure) return std::nullopt;
  browser::Response response{exchange.status, fields_for_browser(exchange.headers),
                             readable_part(exchange, kLargestForBrowser)};
  if (const auto location = exchange.headers.first("Location"); !location.empty())
    response.headers.fields.push_back({"Location", std::string{location}});
  return response;
}

std::optional<browser::Response> recorded_response(const storage::Snapshot& snapshot,
                                                   const storage::ManifestEntry& entry) {
  using storage::State;
  const bool bodiless = entry.reason == Reason::unrequested_status &&
                        (entry.status == 202 || entry.status == 204 || entry.status == 205);
  if (!entry.record || entry.size > kLargestForBrowser || entry.state == State::skipped ||
      (entry.state == State::failed && !bodiless)) {
    return std::nullopt;
  }
  browser::Response response;
  WarcRecord record;
  try {
    if (entry.state == State::stored) {
      record = read_content(snapshot, entry.content_record(), entry.sha256,
                            [&](std::string_view piece) { response.body += piece; });
    } else {
      record = read_record(snapshot, *entry.record);
      response.body = error_body(snapshot, *entry.record, record.http);
    }
  } catch (const DamageError&) {
    return std::nullopt;
  }
  auto& fields = response.headers.fields;
  const bool reused = record.http.start_line.empty();
  response.status = reused ? 200 : record.http.status();
  response.headers = fields_for_browser(std::move(record.http));
  if (reused) fields.push_back({"Content-Type", std::string{record.warc.first("Content-Type")}});
  if (entry.state == State::redirect) fields.push_back({"Location", entry.location});
  // A capture has one answer for each URL, so a tab may keep it.
  fields.push_back({"Cache-Control", "max-age=604800"});
  return response;
}

}  // namespace sitekeep::crawl
