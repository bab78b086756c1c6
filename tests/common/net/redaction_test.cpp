#include "common/net/redaction.hpp"

#include "tests/common/net/fetching.hpp"

namespace sitekeep::net {

namespace {

Redactor signed_in_redactor() {
  return {{.headers = {"X-Api-Key: key-12345678", "Authorization: Bearer tok3n-abcdef",
                       "Accept-Language: english"},
           .basic_auth = "ann:basic-pass"},
          {"p@ss word&1"}};
}

bool finds_in(const std::string& body, std::string_view request = {},
              std::string_view response = {}) {
  Spool spool{std::filesystem::temp_directory_path()};
  spool.append(body);
  return signed_in_redactor().finds_secret(spool, request, response);
}

}  // namespace

TEST_CASE("a request loses its secret values and nothing else") {
  const auto redacted = signed_in_redactor().redact(
      "GET /a HTTP/1.1\r\nHost: a.test\r\ncookie: a=1; b=x=y; bare; none=\r\nx-api-key:  other \r\n"
      "Proxy-Authorization: Basic eDp5\r\nAccept: */*\r\n\r\n");
  CHECK(
      redacted.head ==
      "GET /a HTTP/1.1\r\nHost: a.test\r\ncookie: a=[redacted]; b=[redacted]; [redacted]; none=\r\n"
      "x-api-key:  [redacted] \r\nProxy-Authorization: [redacted]\r\nAccept: */*\r\n\r\n");
  CHECK(redacted.fields == std::vector<std::string>{"cookie", "x-api-key", "Proxy-Authorization"});
}

TEST_CASE("a secret is hidden in a malformed line of a head, even before its colon") {
  const std::string lines =
      GENERATE("junk\n key-12345678 and: b", "your key key-12345678 is wrong: b",
               "=key-12345678;: b", "key-12345678 has no colon", "\"key-12345678\": key-12345678");

  const auto redacted = signed_in_redactor().redact("HTTP/1.1 200 OK\n" + lines + "\n\n");

  CHECK_THAT(redacted.head, Catch::Contains("[redacted]") && !Catch::Contains("12345678"));
  CHECK(redacted.fields == std::vector<std::string>{"malformed-line"});
}

TEST_CASE("a secret is hidden where it stands as a field's name, or in one") {
  const std::string name = GENERATE("key-12345678", "X-Seen-key-12345678", "tok3n-abcdef");

  const auto redacted = signed_in_redactor().redact("HTTP/1.1 200 OK\n" + name + ": yes\n\n");

  CHECK_THAT(redacted.head, Catch::EndsWith("[redacted]: yes\n\n"));
  CHECK(redacted.fields == std::vector<std::string>{"malformed-line"});
}

TEST_CASE("a password that is a word of a field's name leaves that name readable") {
  const std::string head = "HTTP/1.1 200 OK\nContent-Encoding: gzip\n\n";

  CHECK(Redactor{{}, {"Encoding"}}.redact(head).head == head);
}

TEST_CASE("Set-Cookie keeps names and attributes, also when folded or joined") {
  const auto redacted = signed_in_redactor().redact(
      "HTTP/1.1 200 OK\nSet-Cookie: id=abc; Expires=Fri, 25 Dec 2026 19:00:00 GMT; Secure\n"
      "SET-COOKIE : folded=ab\n\tcd; Path=/\nSet-Cookie: a=1; Path=/, b=2; HttpOnly\n\n");
  CHECK(
      redacted.head ==
      "HTTP/1.1 200 OK\nSet-Cookie: id=[redacted]; Expires=Fri, 25 Dec 2026 19:00:00 GMT; Secure\n"
      "SET-COOKIE : folded=[redacted]; Path=/\n"
      "Set-Cookie: a=[redacted]; Path=/, b=[redacted]; HttpOnly\n\n");
  CHECK(redacted.fields == std::vector<std::string>{"Set-Cookie"});
}

TEST_CASE("a secret that a server echoes in another field is redacted there") {
  const auto redacted = signed_in_redactor().redact(
      "HTTP/1.1 302 Found\r\nLocation: "
      "/in?p=p%40ss+word%261&t=tok3n-abcdef&s=sent4567&n=new45678\r\n"
      "Set-Cookie: n=new45678; Comment=basic-pass\r\nAccept-Language: english\r\n\r\n",
      "GET / HTTP/1.1\r\nCookie: s=sent4567\r\n\r\n");
  CHECK(
      redacted.head ==
      "HTTP/1.1 302 Found\r\nLocation: /in?p=[redacted]&t=[redacted]&s=[redacted]&n=[redacted]\r\n"
      "Set-Cookie: n=[redacted]; Comment=[redacted]\r\nAccept-Language: english\r\n\r\n");
  CHECK(signed_in_redactor().redact_text("/x?k=key-12345678") == "/x?k=[redacted]");
}

TEST_CASE("a head without secrets stays byte for byte") {
  const std::string head = "HTTP/1.0 200\nA:\xff \r\n folded\r\nno colon\r\n\r\n";
  const auto redacted = signed_in_redactor().redact(head);
  CHECK(redacted.head == head);
  CHECK(redacted.fields.empty());
}

TEST_CASE("secrets are found in a body, and ordinary values are not") {
  CHECK(finds_in("<input value=\"p@ss word&amp;1\">"));
  CHECK(finds_in("Basic YW5uOmJhc2ljLXBhc3M="));
  CHECK(
      finds_in("id 4f9a8b7c6d", "", "HTTP/1.1 200 OK\r\nSet-Cookie: s=4f9a8b7c6d; Path=/\r\n\r\n"));
  CHECK_FALSE(finds_in("english, dark", "GET / HTTP/1.1\r\nCookie: theme=dark\r\n\r\n"));
}

TEST_CASE("a secret is found where it straddles two reads of a large body") {
  std::string body(3U << 20U, '.');
  CHECK_FALSE(finds_in(body));
  CHECK(finds_in(body.replace((2U << 20U) - 5, 12, "key-12345678")));
}

}  // namespace sitekeep::net
