#include "common/net/cookie_file.hpp"
#include "common/net/credential_file.hpp"
#include "common/net/request_headers.hpp"
#include "tests/common/net/fetching.hpp"

namespace sitekeep::net {

using namespace std::literals;

TEST_CASE("headers and Basic go to their origin, and not to another host or port") {
  const FixtureServer site;
  const FixtureServer other_port;
  const FixtureServer other_host{{.address = "127.0.0.2"}};
  auto options = loopback_options();
  options.allow_private = true;
  options.credentials = {.origins = {site.origin()},
                         .headers = {"X-Key: sesame", "Cookie: c=sesame", "User-Agent: sesame"},
                         .basic_auth = "ann:pass"};
  Client client{options};
  for (const auto* server : {&site, &other_port, &site, &other_host}) {
    REQUIRE(client.fetch(get(server->url())).status == 404);
  }

  for (const auto& request : site.requests()) {
    CHECK(request.header("X-Key") == "sesame");
    CHECK(request.header("Cookie") == "c=sesame");
    CHECK(request.header("User-Agent") == "sesame");
    CHECK(request.header("Authorization") == "Basic YW5uOnBhc3M=");
  }
  for (const auto* server : {&other_port, &other_host}) {
    CHECK_THAT(server->requests().at(0).head, !Contains("sesame") && !Contains("Authorization"));
  }
}

TEST_CASE("credentials follow an upgrade to HTTPS, never a downgrade") {
  const Credentials credentials{.origins = {"http://a.test", "https://b.test", "http://c.test:81"}};
  CHECK(is_for(credentials, get("https://a.test/x").url));
  for (const auto* url : {"http://b.test", "https://a.test:444", "https://c.test:81",
                          "http://www.a.test", "http://a.test.other.test"}) {
    CHECK_FALSE(is_for(credentials, get(url).url));
  }
}

TEST_CASE("a malformed header is refused without showing it") {
  auto options = loopback_options();
  options.credentials.headers = {"X-Fine: 1", GENERATE("sesame", "X: a\nsesame", "X Y: sesame")};
  CHECK_THROWS_WITH(Client{options}, Contains("header 2") && !Contains("sesame"));
}

TEST_CASE("cookies from the file, the server and a header share one field, on their host only") {
  FixtureServer site;
  const FixtureServer other{{.address = "127.0.0.2"}};
  site.serve("/gate", Reply{200, {"Set-Cookie: fresh=2; Path=/"}, ""});
  const test::TempDir dir;
  test::write_bytes(dir / "cookies.txt",
                    "#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tsaved\t1\n"
                    "127.0.0.1\tFALSE\t/\tFALSE\t0\tempty\t\n"
                    "127.0.0.1\tFALSE\t/\tFALSE\t1000\tstale\t1\n"
                    "127.0.0.1\tFALSE\t/admin\tFALSE\t0\telsewhere\t1\n");
  auto options = loopback_options();
  options.allow_private = true;
  options.credentials = {.origins = {site.origin()},
                         .headers = {"Cookie: typed=3"},
                         .cookie_file = dir / "cookies.txt"};
  Client client{options};
  for (const auto& url : {site.url("/gate"), site.url("/page"), other.url()}) {
    REQUIRE_FALSE(client.fetch(get(url)).failure);
  }

  CHECK_THAT(site.requests().at(1).header("Cookie"),
             Contains("saved=1") && Contains("empty=") && Contains("fresh=2") &&
                 Contains("typed=3") && !Contains("stale") && !Contains("elsewhere"));
  CHECK(other.requests().at(0).header("Cookie").empty());
  CHECK_THAT(client.warnings().at(0), Contains("1 expired cookie"));
}

TEST_CASE("cookies.txt gives the same cookies however it was saved") {
  const auto clean = ".a.test\tTRUE\t/\tTRUE\t2000000000\tid\tx y\n"s;
  std::string wide = "\xff\xfe";
  for (const char c : clean) wide += {c, '\0'};
  const std::vector<Cookie> expected{{"a.test", true, "/", true, 2'000'000'000, "id", "x y"}};
  for (
      const auto& text : {
          clean,
          wide,
          "\xef\xbb\xbf" + clean,
          "# Netscape HTTP Cookie File\r\n\r\n.a.test\tTRUE\t/\tTRUE\t2000000000\tid\tx y\r\n\r\n"s,
          "# Old Mac\r.a.test\tTRUE\t/\tTRUE\t2000000000\tid\tx y\r"s,
          "  .A.test    true  /  True 2000000000.5  id   x y  "s,
          "#HttpOnly_.a.test\t\tTRUE\t/\t\tTRUE\t2000000000\tid\t\tx y\n"s,
          ".a.test\tTRUE\t/\tTRUE\t2000000000\tid\t\tx y\n"s,
          "a.test:8443\tTRUE\t/\tTRUE\t2000000000\tid\tx y"s,
      }) {
    CAPTURE(text);
    const test::TempDir dir;
    test::write_bytes(dir / "cookies.txt", text);
    CHECK(parse_cookie_file(read_credential_file(dir / "cookies.txt")) == expected);
  }
}

TEST_CASE("a broken cookies.txt names the line, and never its value") {
  const auto [line, cause] = GENERATE(table<std::string, std::string>({
      {"id=sesame", "seven fields"},
      {"a.test\tsesame\t/\tFALSE\t0\tid\tsesame", "second field"},
      {"a.test\tFALSE\tsesame\tFALSE\t0\tid\tsesame", "third field"},
      {"a.test\tFALSE\t/\tFALSE\tsesame\tid\tsesame", "fifth field"},
      {"sesame/x\tFALSE\t/\tFALSE\t0\tid\tsesame", "first field"},
      {"a.test\tFALSE\t/\tFALSE\t0\tid\tsesame\rX: y", "control character"},
      {"a.test\tFALSE\t/\tFALSE\t0\tid\tsesame" + std::string(5000, 'x'), "4,096"},
  }));
  CHECK_THROWS_WITH(parse_cookie_file("# Title\n\n" + line + "\n"),
                    Contains("line 3: ") && Contains(cause) && !Contains("sesame"));
  CHECK_THROWS_WITH(parse_cookie_file(R"([{"value": "sesame"}])"), Contains("JSON"));
}

}  // namespace sitekeep::net
