#include "common/net/response_reader.hpp"

#include <fmt/format.h>

#include <utility>

#include "common/base/text.hpp"
#include "common/net/body_checks.hpp"
#include "common/web/mime/media_type.hpp"

namespace sitekeep::net {

namespace {

bool announces_html(const HeaderFields& headers) {
  return web::is_html(web::compute_media_type(headers.joined("Content-Type"), "").essence);
}

}  // namespace

ResponseReader::ResponseReader(const Request& request, Exchange& exchange, std::uint64_t max_size)
    : request_{request}, exchange_{exchange}, max_size_{max_size} {}

bool ResponseReader::fail(Reason kind, std::string message) {
  exchange_.failure = FetchFailure{kind, std::move(message)};
  return false;
}

bool ResponseReader::expects_body() const {
  return request_.method != Method::head && exchange_.status != 204 && exchange_.status != 304;
}

bool ResponseReader::add_header_line(std::string_view line) {
  // libcurl answers a challenge by itself, and passes over its body.
  if (exchange_.status == 401 && line.starts_with("HTTP/")) exchange_.status = 0;
  head_bytes_ += line.size();
  if (head_bytes_ > kMaxHeadBytes) {
    return fail(Reason::bad_response, "the server sent more than 256 kB of headers");
  }
  lines_ += line;
  const bool blank = line.starts_with('\r') || line.starts_with('\n');
  return !blank || exchange_.status != 0 || end_head();
}

bool ResponseReader::end_head() {
  auto head = std::exchange(lines_, {});
  auto headers = HeaderFields::parse(head);
  const int status = headers.status();
  if (status < 100) return fail(Reason::bad_response, "the server's answer has no HTTP status");
  if (status < 200) return true;
  exchange_.response_head = std::move(head);
  exchange_.headers = std::move(headers);
  exchange_.status = status;

  if (request_.decline_html && status == 200 && announces_html(exchange_.headers)) {
    return fail(Reason::outside_folder,
                "it is a page outside the seed's folder, where only documents are captured");
  }
  if (!expects_body()) return true;
  const auto length = announced_length(exchange_.headers);
  if (length) exchange_.body.expect(*length);
  if (length && *length > max_size_) {
    return fail(Reason::too_large,
                fmt::format("the body has {}, more than the limit of {} (--max-size)",
                            format_count(*length, "byte"), format_count(max_size_, "byte")));
  }
  exchange_.failure = check_framing(exchange_.headers);
  return !exchange_.failure;
}

bool ResponseReader::add_body(std::string_view bytes) {
  if (exchange_.status == 0) {
    return fail(Reason::bad_response, "the server switched to a protocol other than HTTP");
  }
  if (bytes.size() > max_size_ - exchange_.body.size()) {
    return fail(Reason::too_large, fmt::format("the body went on past the limit of {} (--max-size)",
                                               format_count(max_size_, "byte")));
  }
  exchange_.body.append(bytes);
  hasher_.update(bytes);
  return true;
}

void ResponseReader::finish() {
  exchange_.body_sha256 = hasher_.hex();
  if (exchange_.failure || !expects_body()) return;
  const auto trailers =
      lines_.empty() ? HeaderFields{} : HeaderFields::parse("Trailers\n" + lines_);
  exchange_.failure = check_digests(exchange_, trailers);
}

bool ResponseReader::ends_by_closing() const {
  return expects_body() && !announced_length(exchange_.headers) &&
         exchange_.headers.first("Transfer-Encoding").empty();
}

}  // namespace sitekeep::net
