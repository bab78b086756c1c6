#include "cli/input/toml_settings.hpp"
#include "cli/input/typed_date.hpp"
#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "common/content/outline/outline_reader.hpp"
#include "common/content/selector.hpp"
#include "common/formats/file_set.hpp"
#include "common/net/upload/known_hosts.hpp"
#include "crawler/import/importer.hpp"
#include "report/changes/change.hpp"
#include "report/changes/hunks.hpp"
#include "report/search/query.hpp"
#include "report/search/query_doubts.hpp"
#include "report/view/bag_resolver.hpp"
#include "report/view/viewing_copies.hpp"
#include "report/wacz/post_query.hpp"
#include "storage/checks/archive_check.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/files.hpp"

namespace sitekeep::fuzz {
namespace {

/// For a parser whose one promise is to accept its input, or else to throw std::invalid_argument.
void accept_or_refuse(const std::function<void()>& parse) {
  try {
    parse();
  } catch (const std::invalid_argument&) {
    return;
  }
}

void check_import(std::string_view input) {
  const test::TempDir dir;
  test::write_bytes(dir / "input", input);
  const storage::Archive archive{dir / "archive"};
  if (ingest::import_path(archive, dir / "input", {.max_decoded_size = 10'000'000}).outcome !=
      ingest::Attempt::Outcome::imported)
    return;
  expect(storage::check_archive(storage::Snapshot{archive}, {}, {}).problems.empty(),
         "what is imported passes verify");
}

void check_zip(std::string_view input) {
  const test::TempDir dir;
  test::write_bytes(dir / "a.zip", input);
  try {
    const auto zip = open_zip(dir / "a.zip");
    zip->each_member([&](std::size_t index, const FileSet::Member& member) {
      std::uint64_t size = 0;
      zip->read(index, [&](std::string_view piece) { size += piece.size(); });
      expect(size == member.size, "an entry has the size that it declares");
    });
  } catch (const DamageError&) {
    return;
  } catch (const BadMember&) {
    return;
  }
}

void check_document(std::string_view input) {
  content::OutlineReader reader{{}};
  for (const char* type : {"text/html", "application/xhtml+xml", "text/css", "application/json",
                           "application/rss+xml"}) {
    const auto outline =
        reader.read("http://a.test/", {type}, input, content::OutlineReader::Parser::tokens);
    for (const auto& spot : outline.spots)
      expect(is_valid_utf8(spot.lead + spot.value), "an outline's text is UTF-8");
  }
}

void check_viewing_copy(std::string_view input) {
  for (const std::string extension : {"html", "css", "svg"}) {
    const std::vector<storage::ManifestEntry> entries{{.url = "http://a.test/",
                                                       .state = storage::State::stored,
                                                       .media_type = "text/html",
                                                       .charset = "UTF-8",
                                                       .path = "pages/a." + extension,
                                                       .size = input.size()}};
    const report::BagResolver site{entries, [&](const auto&) { return std::string{input}; }, "en"};
    report::make_viewing_copies(
        site, entries.front(), input, {}, [](const std::string&, std::string_view copy) {
          expect(copy.find("<script>") == std::string_view::npos, "a viewing copy has no script");
        });
  }
}

void check_word_diff(std::string_view input) {
  const auto before = valid_utf8(input.substr(0, input.size() / 2));
  const auto after = valid_utf8(input.substr(input.size() / 2));
  report::Difference difference;
  report::add_hunks(before + '\n', after + '\n', difference);
  expect(difference.hunks.size() <= 100, "a diff is bounded");
}

void check_query(std::string_view text) {
  accept_or_refuse([&] {
    const report::Query query{text};
    if (query.empty()) return;
    const auto page = valid_utf8(text);
    for (const auto& place : query.places_in(page))
      expect(place.end <= page.size(), "a match lies in the text");
    for (const auto& other :
         {report::doubts_in_query(text).respelled, report::with_any_endings(text)})
      expect(other.empty() || !report::Query{other}.empty(), "another spelling names a word");
  });
}

}  // namespace

std::vector<Target> product_targets() {
  const std::string page =
      "<title>t</title><style>a{b:url(c)}</style><svg><use href=#a /></svg><pre>a\nb</pre><img "
      "srcset='a 1x'><script></script>";
  const auto record = [](const std::string& type, const std::string& block) {
    return "WARC/1.1\r\nWARC-Type: " + type +
           "\r\nWARC-Target-URI: http://a.test/\r\nWARC-Date: "
           "2020-01-02T03:04:05Z\r\nContent-Length: " +
           std::to_string(block.size()) + "\r\n\r\n" + block + "\r\n\r\n";
  };
  return {
      {"import",
       check_import,
       {record("response", "HTTP/1.1 200 OK\r\nETag: a\r\n\r\n<p>a") +
            record("revisit", "HTTP/1.1 304 No\r\nETag: a\r\n\r\n") + record("resource", "b"),
        "filedesc://a 0 20200102030405 a 0\n\nhttp://a.test/ 0 20200102030405 a 20\nHTTP/1.1 200 "
        "OK\r\n\r\na\n"}},
      {"zip", check_zip, {test::read_bytes(test::fixture("format-1-report.zip"))}},
      {"document",
       check_document,
       {page, R"({"a":[1,{"b":"c"}]})",
        "<rss><channel><lastBuildDate>a</lastBuildDate></channel></rss>"}},
      {"viewing_copy", check_viewing_copy, {page}},
      {"word_diff", check_word_diff, {"a b 한글 c\nd e\na x 한글 c\nd f\n"}},
      {"query",
       check_query,
       {"\"full refund\" OR 요금 -gift fee*", "a or b, NOT c | $4.50 a.test/d"}},
      {"selector",
       [](std::string_view text) {
         accept_or_refuse([&] { static_cast<void>(content::Selectors{{std::string{text}}}); });
       },
       {"a#b.c > [d^='e']:not(f, :nth-child(2)) ~ *"}},
      {"typed_date",
       [](std::string_view text) {
         accept_or_refuse([&] { static_cast<void>(cli::parse_typed_date(text, {})); });
       },
       {"25 Dec 2026 2:30 PM +09:00", "2026년 12월 25일 오후 2시", "3 days ago"}},
      {"settings",
       [](std::string_view text) {
         accept_or_refuse([&] { static_cast<void>(cli::parse_settings(std::string{text})); });
       },
       {"url = [\"a\"]\ndepth = 3\nrender = true\n"}},
      {"change_line",
       [](std::string_view text) {
         accept_or_refuse([&] { static_cast<void>(storage::parse_change_line(text)); });
       },
       {R"({"url":"u","change":"changed","before":{"sha256":"a","size":1,"record":"a/b:1","path":"before/a"}})"}},
      {"known_hosts",
       [](std::string_view text) {
         for (const auto& lines : net::known_keys_of(text, "a"))
           expect(lines.starts_with("a "), "a key is the host's");
       },
       {"a,!b*,[c]:1 ssh-ed25519 AAAA\n@revoked |1|a|b ssh-rsa B\n"}},
      {"post_query",
       [](std::string_view text) {
         for (const char* type : {"application/json", "multipart/form-data", "text/plain"}) {
           expect(report::post_query(type, text).size() <= 4096, "a key is bounded");
         }
       },
       {R"({"a":[1,{"b":"c"}]})", "Content-Disposition: form-data; name=\"a\"\r\n\r\nb\r\n"}},
  };
}

}  // namespace sitekeep::fuzz
