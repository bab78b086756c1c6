#include <fmt/format.h>

#include "storage/writer/writer.hpp"
#include "tests/integrity/small_site.hpp"

namespace sitekeep::test {
namespace {

std::string as_utf16(std::string_view ascii) {
  std::string bytes = "\xFF\xFE";
  for (const char c : ascii) bytes.append({c, '\0'});
  return bytes;
}

nlohmann::json info_of(const nlohmann::json& summary) {
  const std::filesystem::path manifest = summary["manifest"].get<std::string>();
  return nlohmann::json::parse(read_bytes(manifest.parent_path() / "details.json"));
}

}  // namespace

TEST_CASE_METHOD(SmallSite, "a settings file works from any folder, and flags win") {
  const auto file = dir / "etc/site.toml";
  write_bytes(dir / "etc/token.txt", "Bearer opensesame\n");
  write_bytes(file, "\xEF\xBB\xBFurl = '" + server.url() +
                        "'\r\nexclude = 'fares'\r\nretry_delay = 0.25\r\nconcurrency = 2\r\n"
                        "refetch = true\r\nheader = ['Authorization: file:token.txt']\r\n");
  const auto first = answer_of({"capture", "--config", file});
  const std::filesystem::path archive = first["archive"].get<std::string>();
  CHECK(archive.parent_path() == dir / "etc");
  CHECK(server.count("/fares") == 0);
  CHECK(server.requests("/").back().header("Authorization") == "Bearer opensesame");
  CHECK(info_of(first)["settings"]["retry-delay"] == 0.25);

  const auto second = answer_of(
      {"capture", "--config", file, "--exclude", "logo", "--concurrency", "3", "--refetch=false"});
  CHECK(server.count("/fares") == 1);
  CHECK(server.count("/logo.png") == 1);
  CHECK(info_of(second)["settings"]["concurrency"] == 3);
  CHECK(second["counts"]["not_modified"] == 1);

  CHECK(answer_of({"verify", "--config", file})["captures"] == 2);
  CHECK(answer_of({"report", "--config", file})["capture_id"] == second["capture_id"]);
}

TEST_CASE("a wrong setting gets its line and a way out") {
  const TempDir dir;
  const auto [text, message] = GENERATE(table<std::string, std::string>(
      {{"concurency = 2", "concurency is not a setting; did you mean concurrency?"},
       {"colourful-banner = 2", "colourful-banner is not a setting; 'sitekeep capture --help-all'"},
       {"attempts = 'many'", "attempts expects a whole number"},
       {"operator = ['a', 'b']", "operator expects one value"},
       {"MAX_URLS = 6", "MAX_URLS is set twice"},
       {"[limits]", "limits is a table"},
       {"seeds = ['http://127.0.0.1/']", "addresses go in url"},
       {R"(exclude = "\.iso")", "single quotes"},
       {"report = changed", "straight quotes"},
       {"operator = 'Ren\xE9'", "save the file as UTF-8"}}));
  write_bytes(dir / "site.toml", "# Nightly\nmax-urls = 5\n" + text);
  CHECK_THAT(answer_of({"capture", "--config", dir / "site.toml"}, 2)["error"],
             Catch::Contains("site.toml") && Catch::Contains("line 3") && Catch::Contains(message));
}

TEST_CASE_METHOD(SmallSite, "init writes settings that work, and never overwrites them") {
  const ProcessOptions here{.cwd = dir.path()};
  answer_of({"init", server.url(), "--archive", "it's \"mine\""}, 0, here);
  const auto written = read_bytes(dir / "site.toml");
  CHECK_THAT(answer_of({"init", server.url("/other/")}, 1, here)["error"],
             Catch::Contains("already"));
  CHECK(read_bytes(dir / "site.toml") == written);

  const Texts nightly{"capture", "--config", dir / "site.toml"};
  CHECK(answer_of(nightly)["report"].is_string());
  const auto unchanged = answer_of(nightly);
  CHECK(unchanged["report"].is_null());
  CHECK(unchanged["archive"] == (dir / "it's \"mine\"").string());
}

TEST_CASE_METHOD(SmallSite, "seed lists are read as people save them") {
  const auto one = server.url("/fares");
  const auto two = server.url("/a,b");
  server.serve("/a,b", "<p>Two");
  const std::string_view form =
      GENERATE("{}\n{}", "\xEF\xBB\xBF# Ours\r\n\r\n {}  # fares\r\n\"{}\"\r\n", "URL\r{}\r{}\r",
               "Pages to keep;;\n;;\nName;Url;Note\nFares;{};\"two\nlines\"\nNone;;\nB;{};\n",
               "Site,Ferry\nnote,url\n\"two\nlines\",{}\n,\"{}\"\n", "#,url\n1,{}\n2,\"{}\"\n",
               "이름\t주소\n요금\t{}\n둘\t{}\n", "utf-16");
  write_bytes(dir / "seeds", form == "utf-16" ? as_utf16(one + "\r\n" + two)
                                              : fmt::format(fmt::runtime(form), one, two));
  const auto summary = answer_of({"capture", "--seeds", dir / "seeds", "--archive", root});
  CHECK(info_of(summary)["seeds"] == Texts{one, two});
}

TEST_CASE_METHOD(SmallSite, "a seed list that could be misread is refused") {
  const auto [form, message] = GENERATE(table<std::string, std::string>(
      {{"# {0}\n", "holds no address"},
       {"{0}\nand so on\n", "line 2: \"and so on\" is not an address"},
       {"Home,{0}\n", "line 1: has several cells"},
       {"{0},Home\n{0}fares,Fares\n", "several cells"},
       {"old,new\n{0},{0}\n", "which column"},
       {"name,url\nHome,{0}a,b\n", "line 2: has more cells"}}));
  write_bytes(dir / "seeds", fmt::format(fmt::runtime(form), server.url()));
  CHECK_THAT(answer_of({"capture", "--seeds", dir / "seeds", "--archive", root}, 2)["error"],
             Catch::Contains(message));
  CHECK(server.requests().empty());
}

namespace {

/// A site after its first capture with --notify. The hook is on the site's own origin, where its
/// credentials would otherwise go.
struct NotifyingSite : SmallSite {
  NotifyingSite() {
    server.serve("/hook/opensesame", "thanks");
    first = capture(options);
  }

  [[nodiscard]] std::vector<Request> posts() const { return server.requests("/hook/opensesame"); }
  [[nodiscard]] nlohmann::json last_post() const {
    return nlohmann::json::parse(posts().back().body);
  }

  void check_address_is_not_stored() const {
    for (const auto& [name, bytes] : read_tree(root))
      CHECK_THAT(bytes, !Catch::Contains("opensesame"));
  }

  Texts options{"--notify",   server.url("/hook/opensesame"),
                "--header",   "X-Key: sitesecret",
                "--attempts", "1"};
  nlohmann::json first;
};

}  // namespace

TEST_CASE_METHOD(NotifyingSite,
                 "--notify posts a capture's summary, without the site's credentials") {
  REQUIRE(posts().size() == 1);
  CHECK(last_post() == first);
  CHECK(posts()[0].header("Content-Type") == "application/json");
  CHECK_THAT(posts()[0].head, !Catch::Contains("sitesecret"));
}

TEST_CASE_METHOD(NotifyingSite, "--notify posts a change, and nothing after a quiet night") {
  capture(options);
  CHECK(posts().size() == 1);

  server.serve("/fares", "<p>A ticket costs 12.");
  capture(options);
  CHECK(last_post()["changes"]["changed"] == 1);
  check_address_is_not_stored();
}

TEST_CASE_METHOD(NotifyingSite, "--notify posts a gap") {
  server.serve("/logo.png", Reply{.status = 500});
  capture(options, 3);
  CHECK(last_post()["counts"]["gaps"] == 1);
  check_address_is_not_stored();
}

TEST_CASE_METHOD(NotifyingSite, "--notify posts a run that failed") {
  const storage::Writer lock{storage::Archive{root}, "test"};
  capture(options, 75);
  CHECK(last_post()["exit"] == 75);
  CHECK_THAT(last_post()["error"], Catch::Contains("busy"));
  check_address_is_not_stored();
}

TEST_CASE_METHOD(SmallSite, "a failed post is a warning that keeps the address secret") {
  FixtureServer hook;
  hook.serve("/opensesame", Reply{.status = 503});
  if (GENERATE(true, false)) hook.stop();
  const auto result = sitekeep(
      {"capture", server.url(), "--archive", root, "--notify", "env:HOOK", "--retry-delay", "0.01"},
      {.env = {{"HOOK", hook.url("/opensesame")}}});
  CHECK(result.exit_code == 0);
  CHECK_THAT(result.err, Catch::Contains("not delivered") && !Catch::Contains("opensesame"));
  CHECK(verify(0)["captures"] == 1);
}

TEST_CASE_METHOD(SmallSite, "--notify waits as long as Retry-After says") {
  server.handle("/hook", [&](const Request&) {
    return server.count("/hook") == 1 ? Reply{429, {"Retry-After: 1"}} : Reply{};
  });
  capture({"--notify", server.url("/hook"), "--retry-delay", "0.01"});
  const auto posts = server.requests("/hook");
  REQUIRE(posts.size() == 2);
  CHECK(posts[1].time - posts[0].time >= std::chrono::seconds{1});
}

}  // namespace sitekeep::test
