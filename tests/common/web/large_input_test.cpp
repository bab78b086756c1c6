#include <catch2/catch.hpp>

#include "tests/common/web/scanning.hpp"

namespace sitekeep::web {

// Quadratic work on any of these would not end within the suite's time limit.

TEST_CASE("a million nested tags are read") {
  CHECK(targets_in(repeated("<div>", 1'000'000) + "<a href=/x>") == Texts{"/x"});
}

TEST_CASE("a tag with 100,000 attributes is read") {
  std::string tag = "<a";
  for (int i = 0; i < 100'000; ++i) tag += " a" + std::to_string(i) + "=1 href=/x";
  CHECK(targets_in(tag + ">") == Texts{"/x"});
}

TEST_CASE("long runs of unfinished syntax are read") {
  const auto [type, start, piece, end] =
      GENERATE(table<std::string, std::string, std::string, std::string>({
          {"text/html", "<svg>", "<g></x>", "<a href=/x>"},
          {"text/html", "<script>", "<!--<script>", "--></script><a href=/x>"},
          {"text/html", "<title>", "&aaaa</titl", "</title><a href=/x>"},
          {"text/html", "<img srcset='/x ", "(,", "'>"},
          {"text/html", "<a href='/", "a/../", "x'>"},
          {"text/css", "a{b:", "f(", "url(/x)"},
          {"text/javascript", "", "`${/[/\n", ";import '/x'"},
          {"application/json", R"({"start_url":"/x","a":)", R"({"a":[)", ""},
          {"text/xml", "<rss><link>/x</link>", "<a xml:base='a/'>", ""},
      }));
  INFO(piece);
  CHECK(targets_in(start + repeated(piece, 100'000) + end, type) == Texts{"/x"});
}

TEST_CASE("a long base with many links is cut off, and the scan says so") {
  std::string html = "<base href=/" + std::string(1'000'000, 'b') + "/>";
  for (int i = 0; i < 10'000; ++i) html += "<a href=" + std::to_string(i) + ">";
  const Scan found = scan_as(html);
  CHECK(found.links.size() < 100);
  CHECK_THAT(found.problem, Catch::Contains("too long"));
}

TEST_CASE("srcdoc is followed to a stated depth") {
  const auto nested = [](int depth) {
    std::string html = "<img src=/x>";
    for (int level = 0; level < depth; ++level) {
      std::string escaped;
      for (const char c : html)
        escaped += c == '&' || c == '"' ? "&#" + std::to_string(c) + ";" : std::string{c};
      html = "<iframe srcdoc=\"" + escaped + "\">";
    }
    return scan_as(html);
  };
  CHECK(describe(nested(8).links) == Texts{"asset /x"});
  CHECK_THAT(nested(9).problem, Catch::Contains("more than 8"));
}

}  // namespace sitekeep::web
