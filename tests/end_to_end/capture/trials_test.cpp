#include <fmt/format.h>
#include <catch2/catch.hpp>

#include <atomic>
#include <csignal>
#include <thread>

#include "common/base/timestamp.hpp"
#include "tests/end_to_end/capture/listing_sites.hpp"

namespace sitekeep::test {
namespace {

/// The home page links to `path`?id=1 and so on, and `page` answers for each id.
void serve_ids(FixtureServer& site, const std::string& path, int count,
               const std::function<std::string(int)>& page) {
  std::string list;
  for (int id = 1; id <= count; ++id) list += fmt::format("<a href='{}?id={}'>Open</a> ", path, id);
  site.serve("/", list);
  site.handle(path, [page](const Request& request) {
    return html(page(std::stoi("0" + parameters_in(request)["id"])));
  });
}

std::size_t count_with_reason(const Captured& run, const std::string& reason) {
  return static_cast<std::size_t>(std::ranges::count_if(
      run.manifest, [&](const auto& line) { return line.second.value("reason", "") == reason; }));
}

std::size_t count_come_and_gone(const Captured& run) {
  std::size_t count = 0;
  for (const auto* kind : {"added", "removed", "unlinked", "unchecked"})
    count += run.summary.at("changes").value(kind, std::size_t{0});
  return count;
}

}  // namespace

TEST_CASE("each page with a price of its own is stored", "[trials]") {
  const std::string form = GENERATE("<h1>Fare</h1><p>EUR {0}.50", "<h1>Fare</h1><p>{0}",
                                    "<h1>Fare</h1><input name=price value={0}>",
                                    "<h1>Fare</h1><script>show({{price: {0}}})</script>",
                                    "<h1>Fare</h1><a href='https://pay.test/{0}'>Pay</a>",
                                    // Each of these lines stands on other pages too.
                                    "<h1>Fare</h1><p>From pier {1}<p>To pier {2}",
                                    "<h1>Fare</h1><p>{0} euros, found in {3} ms");
  const TempDir dir;
  FixtureServer site;
  std::vector<std::string> fares;
  fares.reserve(25);
  for (int i = 0; i < 25; ++i) fares.push_back(fmt::format("/fare?from={}&to={}", i / 5, i % 5));
  site.serve("/", links(fares));
  std::atomic<int> timer = 1000;
  site.handle("/fare", [&](const Request& request) {
    const int from = std::stoi(parameters_in(request)["from"]);
    const int to = std::stoi(parameters_in(request)["to"]);
    return html("<link rel=canonical href=/>" +
                fmt::format(fmt::runtime(form), 100 + from * 5 + to, from, to, ++timer));
  });

  CAPTURE(form);
  CHECK(capture(site.url(), dir.path()).stored(site).size() == 26);
}

TEST_CASE("pages that differ only in what they embed or offer are stored with it", "[trials]") {
  const std::string form =
      GENERATE("<img src='/file?id={}'>", "<iframe src='/file?id={}'></iframe>",
               "<a href='/file?id={}'>Download</a>");
  const TempDir dir;
  FixtureServer site;
  serve_ids(site, "/notice", 8,
            [&](int id) { return "<h1>Notice</h1>" + fmt::format(fmt::runtime(form), id); });
  site.handle("/file", [](const Request& request) {
    return Reply{200, {"Content-Type: image/gif"}, "GIF89a" + request.target};
  });

  const auto run = capture(site.url(), dir.path());

  CAPTURE(form);
  CHECK(run.exit() == 0);
  CHECK(run.stored(site).size() == 17);
  CHECK(count_come_and_gone(capture(site.url(), dir.path())) == 0);
}

TEST_CASE("the one page of a small pattern that has a notice is stored", "[trials]") {
  const auto [count, recalled] = GENERATE(table<int, int>({{8, 3}, {60, 41}, {100, 100}}));
  const TempDir dir;
  FixtureServer site;
  serve_ids(site, "/item", count, [recalled = recalled](int id) {
    return std::string{"<link rel=canonical href=/item?id=1><h1>Kettle</h1>"} +
           (id == recalled ? "<p>Recalled" : "");
  });

  const auto run = capture(site.url(), dir.path());

  CHECK(has(run.bytes(site.url(fmt::format("/item?id={}", recalled))), "Recalled"));
  CHECK(run.stored(site).size() == 3);
  CHECK(count_with_reason(run, "not_sampled") == 0);
}

TEST_CASE("a wiki's start page is stored under its name too", "[trials]") {
  const TempDir dir;
  FixtureServer site;
  site.handle("/", [](const Request& request) {
    const auto name = parameters_in(request)["id"];
    return html(links({"?id=start", "?id=fares", "?id=routes"}) + "<p>About " +
                (name.empty() ? "start" : name));
  });

  CHECK(capture(site.url(), dir.path()).stored(site).contains("/?id=start"));
}

TEST_CASE("what varies by itself or repeats the address makes no page new", "[trials]") {
  const std::string form =
      GENERATE("<p>Made in 0.{0} seconds", "<p>{0}", "<img src='/pixel?of={1}'>",
               "<img src='/captcha?n={0}'>", "<input type=hidden value={0}>",
               "<script>var here = '/item?id={1}'</script>",
               "<a href='https://share.test/?u={2}/item?id={1}'>Share</a>");
  const TempDir dir;
  FixtureServer site;
  std::atomic<int> counter = 1000;
  serve_ids(site, "/item", 20, [&](int id) {
    return "<h1>Kettle</h1>" + fmt::format(fmt::runtime(form), ++counter, id, site.origin());
  });
  site.serve("/pixel", "GIF89a", "image/gif");
  site.handle("/captcha", [&](const Request&) {
    return Reply{200, {"Content-Type: image/gif"}, fmt::format("GIF89a{}", ++counter)};
  });

  CAPTURE(form);
  CHECK(capture(site.url(), dir.path()).stored(site).size() <= 3);
  CHECK(capture(site.url(), dir.path()).stored(site).size() <= 4);
}

TEST_CASE("only what was fetched is a duplicate, and the rest names the sample", "[trials]") {
  const TempDir dir;
  FixtureServer site;
  serve_ids(site, "/item", 300, [](int) { return "<h1>Kettle</h1>"; });

  const auto run = capture(site.url(), dir.path());

  std::set<std::string> fetched;
  for (const auto& request : site.requests("/item")) fetched.insert(site.url(request.target));
  for (int id = 1; id <= 300; ++id) {
    const auto url = site.url(fmt::format("/item?id={}", id));
    CHECK((run.field(url, "reason") == "not_sampled") == !fetched.contains(url));
    if (!fetched.contains(url)) CHECK(has(run.field(url, "message"), "a sample of 100 URLs"));
  }
  CHECK(fetched.size() == 125);
  CHECK(run.exit() == 0);
}

TEST_CASE("later nights try the rest of a large pattern, and report nothing", "[trials]") {
  const TempDir dir;
  FixtureServer site;
  serve_ids(site, "/item", 320, [](int) { return "<h1>Kettle</h1>"; });

  capture(site.url(), dir.path());
  for (int night = 2; night <= 3; ++night)
    CHECK(capture(site.url(), dir.path()).summary.at("changes").empty());

  std::set<std::string> fetched;
  for (const auto& request : site.requests("/item")) fetched.insert(request.target);
  CHECK(fetched.size() == 320);
}

TEST_CASE("a large pattern is fetched whole while it keeps adding something", "[trials]") {
  const TempDir dir;
  FixtureServer site;
  serve_ids(site, "/item", 400,
            [](int id) { return id % 20 == 0 ? fmt::format("MARK-{}.", id / 20) : "Sold out"; });

  CHECK(count_marks(capture(site.url(), dir.path()), "MARK-", 20) == 20);
}

TEST_CASE("a stored page that loses its own words has changed", "[trials]") {
  const TempDir dir;
  FixtureServer site;
  serve_ids(site, "/item", 8, [](int id) { return id == 3 ? "Kettle<p>Recalled" : "Kettle"; });
  capture(site.url(), dir.path());
  serve_ids(site, "/item", 8, [](int) { return "Kettle"; });

  CHECK(capture(site.url(), dir.path()).summary.at("changes") == Json{{"changed", 1}});
}

TEST_CASE("the copies that an archive already has are still watched", "[trials]") {
  const TempDir dir;
  FixtureServer site;
  serve_ids(site, "/item", 150, [](int) { return "Kettle"; });
  capture(site.url(), dir.path(), {"--keep-views"});

  const auto run = capture(site.url(), dir.path());

  CHECK(run.stored(site).size() == 151);
  CHECK(run.summary.at("changes").empty());
}

TEST_CASE("content behind a view that adds nothing is found, and the way to it kept", "[trials]") {
  const TempDir dir;
  FixtureServer site;
  site.handle("/", [](const Request& request) {
    if (request.target == "/?topic=2&page=2") return html("<p>An old notice");
    const auto* const more = request.target == "/?topic=2" ? "?topic=2&page=2" : "?topic=1";
    return html(
        fmt::format("<p>A new notice<p><a href=?topic=2>Boats</a> <a href={}>More</a>", more));
  });

  CHECK(capture(site.url(), dir.path()).stored(site) ==
        std::set<std::string>{"/", "/?topic=2", "/?topic=2&page=2"});
  CHECK(capture(site.url(), dir.path()).summary.at("changes").empty());
}

TEST_CASE("a view that is reached by a redirect is tried like any other", "[trials]") {
  const TempDir dir;
  FixtureServer site;
  site.handle("/", [](const Request& request) {
    auto chosen = parameters_in(request);
    if (chosen.contains("o") && !chosen.contains("page"))
      return Reply{302, {"Location: " + request.target + "&page=1"}};
    return html(fmt::format("<a href=?o={0}a>Name</a> <a href=?o={0}b>Date</a>", chosen["o"]));
  });

  CHECK(capture(site.url(), dir.path()).stored(site) == std::set<std::string>{"/"});
  CHECK(site.count("/") < 120);
}

TEST_CASE("a calendar ends after a long run of empty days, with its events", "[trials]") {
  const TempDir dir;
  FixtureServer site;
  site.serve("/", links({"/day?date=2026-06-15"}));
  site.handle("/day", [](const Request& request) {
    const auto date = parameters_in(request)["date"];
    const auto step = [&](int days) {
      const auto time = parse_time(date + "T00:00:00Z").value() + std::chrono::days{days};
      return "?date=" + format_time(time).substr(0, 10);
    };
    const bool has_event = date == "2026-06-01" || date == "2026-06-25";
    return html(fmt::format("<h1>Events on {}</h1><a href={}>Before</a> <a href={}>After</a><p>{}",
                            date, step(-1), step(1), has_event ? "Concert " + date : ""));
  });

  const auto run = capture(site.url(), dir.path());

  CHECK(run.exit() == 0);
  CHECK(has(run.bytes(site.url("/day?date=2026-06-01")), "Concert"));
  CHECK(has(run.bytes(site.url("/day?date=2026-06-25")), "Concert"));
  CHECK(run.stored(site).size() < 30);
  CHECK(capture(site.url(), dir.path()).summary.at("changes").empty());
}

TEST_CASE("six facets in any order cost few requests, on every night", "[trials]") {
  const TempDir dir;
  FixtureServer site;
  serve_facets(site);

  const auto run = capture(site.url(), dir.path());

  CHECK(count_marks(run, "MARK-item-", 12) == 12);
  CHECK(run.stored(site).size() <= 35);
  CHECK(site.requests().size() < 110);
  site.clear_log();
  CHECK(capture(site.url(), dir.path()).summary.at("changes").empty());
  CHECK(site.requests().size() < 110);
}

TEST_CASE("the orders of a table, their exports and their ways back are not stored", "[trials]") {
  const TempDir dir;
  FixtureServer site;
  serve_table(site);

  const auto run = capture(site.url(), dir.path());

  CHECK(run.stored(site) == std::set<std::string>{"/", "/table", "/table.csv", "/table.atom",
                                                  "/table.pdf", "/row/1", "/row/2", "/row/3",
                                                  "/row/4", "/row/5"});
  CHECK(site.requests().size() < 250);
  CHECK(capture(site.url(), dir.path()).summary.at("changes").empty());
}

TEST_CASE("a board's posts are stored once, under whichever state of its list", "[trials]") {
  const TempDir dir;
  FixtureServer site;
  serve_board(site);

  const auto run = capture(site.url(), dir.path());

  CHECK(count_marks(run, "MARK-post-", 40) == 40);
  CHECK(run.stored(site).size() <= 60);
  CHECK(site.requests().size() < 350);
  for (int night = 2; night <= 4; ++night)
    CHECK(count_come_and_gone(capture(site.url(), dir.path())) == 0);
}

TEST_CASE("a capture that is killed during its trials resumes to the same pages", "[trials]") {
  const TempDir dir;
  FixtureServer site;
  serve_shop(site);
  const auto unbroken = capture(site.url(), dir / "unbroken").stored(site);
  site.clear_log();

  auto running = start_sitekeep(capture_arguments(site.url(), dir / "killed", {"--delay", "0.02"}));
  for (int i = 0; site.count("/shop") < 45; ++i) {
    REQUIRE(i < 3000);
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
  }
  running.signal(SIGKILL);
  running.wait();
  const auto resumed = capture(site.url(), dir / "killed");

  CHECK(resumed.exit() == 0);
  CHECK(resumed.stored(site) == unbroken);
}

}  // namespace sitekeep::test
