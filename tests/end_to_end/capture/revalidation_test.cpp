#include <catch2/catch.hpp>

#include "tests/end_to_end/capture/captured.hpp"

namespace sitekeep::test {
namespace {

/// A page whose server answers 304 to whatever it is asked conditionally.
struct EagerSite {
  /// The server's threads get copies of the members, so a test may change those between nights.
  std::string tonight(const Arguments& options = {}) {
    const std::vector<std::string> headers{"ETag: " + etag, "Vary: " + vary};
    server.handle("/", [headers, text = body, status = conditional_status](const Request& request) {
      if (!request.header("If-None-Match").empty()) return Reply{status, headers};
      return html(text + request.header("Accept-Language") + request.header("Cookie"), headers);
    });
    return capture(server.url(), dir.path(), options).bytes(server.url());
  }

  std::string etag = "\"1\"";
  std::string vary = "Accept-Encoding";
  std::string body = "old ";
  int conditional_status = 304;
  TempDir dir;
  FixtureServer server;
};

TEST_CASE_METHOD(EagerSite, "a 304 confirms only the response that was stored") {
  SECTION("as it does here") {
    vary = "Accept-Language";
    tonight({"--header", "Accept-Language: ko"});
    body = "new ";
    etag = "W/\"1\"";
    CHECK(tonight({"--header", "Accept-Language: ko"}) == "old ko");
  }
  SECTION("not one with another ETag") {
    tonight();
    body = "new ";
    etag = "\"2\"";
    CHECK(tonight() == "new ");
  }
  SECTION("not one for another language") {
    vary = "accept-encoding, Accept-Language";
    tonight({"--header", "Accept-Language: ko"});
    CHECK(tonight() == "old ");
    CHECK(tonight({"--header", "Accept-Language: en"}) == "old en");
  }
  SECTION("not one for someone else") {
    vary = "Cookie";
    tonight();
    CHECK(tonight({"--header", "Cookie: a=1"}) == "old a=1");
    CHECK(tonight({"--header", "Cookie: a=2"}) == "old a=2");
  }
}

TEST_CASE_METHOD(EagerSite, "a server that refuses its own ETag is asked without it") {
  etag = '"' + std::string(9000, 'e') + '"';
  conditional_status = GENERATE(400, 431, 500);
  tonight();
  body = "new ";
  CHECK(tonight() == "new ");
}

TEST_CASE("a Last-Modified from the future does not hide an edit") {
  const TempDir dir;
  const std::string date = GENERATE("Date: Thu, 01 Jan 2026 00:00:00 GMT", "X-Date: none");
  FixtureServer site;
  const auto publish = [&](const std::string& text) {
    // As a server that finds its file no newer than the date asked about.
    site.handle("/", [=](const Request& request) {
      if (!request.header("If-Modified-Since").empty()) return Reply{304, {date}};
      return Reply{
          200,
          {date, "Content-Type: text/html", "Last-Modified: Fri, 01 Jan 2100 00:00:00 GMT"},
          text};
    });
  };
  publish("First fee");
  capture(site.url(), dir / "a");
  publish("Second fee");
  capture(site.url(), dir / "a");
  CHECK(sitekeep({"cat", "/", "--archive", dir / "a"}).out == "Second fee");
}

TEST_CASE("a TLS body without a length is marked if its connection breaks off") {
  const TempDir dir;
  FixtureServer site{{.tls = true}};
  site.serve("/", links({"cut", "whole"}));
  for (const bool whole : {true, false}) {
    site.handle_raw(whole ? "/whole" : "/cut", [whole](const Request&, Connection& connection) {
      connection.write("HTTP/1.1 200 OK\r\nETag: \"1\"\r\n\r\nhalf");
      if (whole) connection.say_farewell();
    });
  }
  const auto run = capture(site.url(), dir.path(), {"--ca-file", site.ca_file()});
  CHECK(has(run.field(site.url("/cut"), "warnings"), "may be incomplete"));
  CHECK(run.field(site.url("/cut"), "etag").empty());
  CHECK(run.field(site.url("/whole"), "warnings").empty());
  CHECK(run.field(site.url("/"), "warnings").empty());
}

TEST_CASE("robots.txt may be empty, is read under the crawler's name, and again after a day") {
  const TempDir dir;
  FixtureServer site;
  site.serve("/", links({"a"}));
  site.serve("/a", links({"b"}));
  site.serve("/b", "b");
  SECTION("204") {
    site.serve("/robots.txt", Reply{204});
    CHECK(capture(site.url(), dir.path()).bytes(site.url("/b")) == "b");
  }
  SECTION("the name") {
    site.serve("/robots.txt",
               "User-agent: Mozilla\nDisallow: /a\n\nUser-agent: AuditBot\nDisallow: /b");
    const auto* agent = GENERATE("Mozilla/5.0 (compatible; AuditBot/1.0)", "AuditBot/2",
                                 "Mozilla/5.0 (X11) Chrome/1 AuditBot/1");
    CHECK(
        capture(site.url(), dir.path(), {"--user-agent", agent}).field(site.url("/b"), "reason") ==
        "robots");
  }
  SECTION("a day later") {
    write_bytes(dir / "clock", "+0");
    site.handle("/a", [&](const Request&) {
      write_bytes(dir / "clock", "+25h");
      site.serve("/robots.txt", "User-agent: *\nDisallow: /b");
      return html(links({"b"}));
    });
    const auto clock = with_clock("", {.env = {{"FAKETIME", std::nullopt},
                                               {"FAKETIME_TIMESTAMP_FILE", dir / "clock"},
                                               {"FAKETIME_NO_CACHE", "1"}}});
    CHECK(capture(site.url(), dir / "a", {}, clock).field(site.url("/b"), "reason") == "robots");
  }
}

TEST_CASE("what does not fit into a request or a list of links is named") {
  const TempDir dir;
  FixtureServer site;
  const auto repeated = [](const std::string& text, std::size_t count) {
    std::string all;
    while (count-- > 0) all += text;
    return all;
  };
  std::vector<std::string> cookies;
  for (const std::string name : {"a", "b", "c"})
    cookies.push_back("Set-Cookie: " + name + "=" + std::string(3000, 'x'));
  site.serve("/", html(links({"address", "attributes", "many.css"}), cookies));
  site.serve("/address", links({std::string(3'000'000, 'a')}));
  site.serve("/attributes", "<a" + repeated(" b", 20'000) + " href=y>");
  site.serve("/many.css", repeated("url(y)", 1'000'001), "text/css");
  const auto run = capture(site.url(), dir.path());
  CHECK(has(run.field(site.url("/address"), "warnings"), "8,190 bytes"));
  CHECK(has(run.field(site.url("/address"), "message"), "longer than 2 MiB"));
  CHECK(has(run.field(site.url("/attributes"), "message"), "10,000 attributes"));
  CHECK(has(run.field(site.url("/many.css"), "message"), "1,000,000 links"));
  CHECK(run.summary["counts"]["gaps"] == 3);
}

TEST_CASE("a reused page keeps the links of its header") {
  const TempDir dir;
  FixtureServer site;
  site.serve("/", html("home", {"Link: </next>; rel=next"}));
  site.serve("/next", "next");
  capture(site.url(), dir / "0");
  for (const int copy : {1, 2}) {
    const auto run = capture(site.url(), dir / std::to_string(copy),
                             {"--reuse-cache", dir / std::to_string(copy - 1)});
    CHECK(run.field(site.url("/next"), "via") == site.url());
  }
  CHECK(site.count("/") == 2);  // By the first capture, as a desktop and as a phone.
}

}  // namespace
}  // namespace sitekeep::test
