// Parsers only: nothing here looks up a name or opens a connection.

#include "common/net/address_guard.hpp"
#include "common/net/cookie_file.hpp"
#include "common/net/proxies.hpp"
#include "common/net/redaction.hpp"
#include "common/net/response_reader.hpp"
#include "common/net/retry_hints.hpp"
#include "tests/fuzz/targets.hpp"

namespace sitekeep::fuzz {
namespace {

void check_response(std::string_view input) {
  const net::Request request{*web::Url::parse("http://a.test/")};
  net::Exchange exchange;
  net::ResponseReader reader{request, exchange, 1000};
  bool going = true;
  while (going && exchange.response_head.empty() && input.find('\n') != std::string_view::npos) {
    const std::string_view line = input.substr(0, input.find('\n') + 1);
    going = reader.add_header_line(line);
    input.remove_prefix(line.size());
  }
  if (going && !exchange.response_head.empty()) going = reader.add_body(input);
  reader.finish();
  expect(going || exchange.failure, "a stopped transfer has a cause");
  const auto wait = net::retry_after(exchange.headers, {});
  expect(!wait || wait->count() >= 0, "a wait is not negative");
}

void check_redaction(std::string_view input) {
  static const net::Redactor kRedactor{{.headers = {"X-Key: 12345678"}}, {"swordfish"}};
  const std::string head = kRedactor.redact(input, input).head;
  expect(HeaderFields::parse(head).joined("X-Key").find("12345678") == std::string::npos,
         "the user's header is hidden");
  expect(kRedactor.redact_text(input).find("swordfish") == std::string::npos, "a secret is hidden");
}

void check_cookie_file(std::string_view input) {
  std::vector<net::Cookie> cookies;
  try {
    cookies = net::parse_cookie_file(input);
  } catch (const std::invalid_argument&) {
    return;
  }
  for (const net::Cookie& cookie : cookies) {
    expect(cookie.line().find_first_of("\r\n") == std::string::npos, "a cookie is one line");
  }
}

void check_addresses(std::string_view input) {
  if (const auto address = net::IpAddress::parse(input)) {
    expect(net::IpAddress::parse(address->text()).value().bytes == address->bytes,
           "an address reads back as it was written");
    expect(net::is_private_host(input) == net::is_private_address(*address),
           "a literal host is judged as its address");
  }
  const net::Proxies proxies{"proxy.test", "proxy.test", std::string{input}};
  for (const char* url : {"http://192.0.2.1/", "https://a.test:8/"}) {
    const std::string proxy = proxies.proxy_for(*web::Url::parse(url));
    expect(proxy.empty() || proxy == "proxy.test", "exceptions only turn the proxy off");
  }
}

}  // namespace

std::vector<Target> http_targets() {
  return {
      {"response",
       check_response,
       {"HTTP/1.1 100 Go\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-MD5: "
        "DMF1ucDxtqgxw5niaXcmYQ==\r\nContent-Digest: sha-256=:YQ==:\r\nDigest: md5=YQ==\r\n\r\na",
        "HTTP/1.1 503 No\r\nRetry-After: Thu, 02 Jan 2020 03:04:05 GMT\r\nDate: 1\r\n"
        "Transfer-Encoding: chunked\r\n\r\n"}},
      {"redaction",
       check_redaction,
       {"GET /?swordfish HTTP/1.1\r\nX-Key: 12345678\r\nCookie: a=0123456789abcdef0; b\r\n"
        "Set-Cookie: c=d;\r\n Path=/\r\nAuthorization: Basic YQ==\r\n\r\n"}},
      {"cookie_file",
       check_cookie_file,
       {"# Netscape HTTP Cookie File\r\n#HttpOnly_.a.test\tTRUE\t/\tFALSE\t1.5\tn\tv\n"
        "a.test FALSE / TRUE 0 n v\n"}},
      {"addresses", check_addresses, {"[2001:db8::192.0.2.1]", "192.0.2.0/24, .a.test:8 [::1]:9"}},
  };
}

}  // namespace sitekeep::fuzz
