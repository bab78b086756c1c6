#include <fmt/format.h>

#include <random>

#include "common/base/digest.hpp"
#include "tests/end_to_end/changes/watched_site.hpp"

namespace sitekeep::test {
namespace {

using Catch::Contains;

std::string hash_of(int night, const std::string& name) {
  return sha256_hex(fmt::format("{} {}", night, name)).substr(0, 20);
}

/// A site whose build names each file by a hash.
struct BuiltSite : WatchedSite {
  void build(const std::string& script, const std::string& picture) {
    for (const auto& path : files) server.remove(path);
    ++builds;
    files = {fmt::format("/assets/app-{}.js", hash_of(builds, "js")),
             fmt::format("/assets/site.{}.css", hash_of(builds, "css")),
             fmt::format("/media/{}.gif", hash_of(builds, "gif"))};
    server.serve(files[0], script, "text/javascript");
    server.serve(files[1], fmt::format("p{{background:url({})}}", files[2]), "text/css");
    server.serve(files[2], picture, "image/gif");
    const auto frame =
        fmt::format("<script src={}></script><link rel=stylesheet href={}><img src={}>", files[0],
                    files[1], files[2]);
    page("/", frame + links_to({"/about"}));
    page("/about", frame + "<p>About us");
  }

  int builds = 0;
  Words files;
};

/// Eight downloads, whose links work for one night. The parameter is "{}" in `form`.
struct Downloads : WatchedSite {
  explicit Downloads(std::string address_form = "/download?file={0}&token={1}")
      : WatchedSite{false}, form{std::move(address_form)} {
    std::mt19937 random{1};  // NOLINT(bugprone-random-generator-seed)
    for (auto& file : files) {
      while (file.size() < 50'000) file += fmt::format("{:x} ", random());
    }
    server.fallback([](const Request&) { return Reply{403}; });
  }

  Kinds night(const std::string& report = "never") {
    for (const auto& path : paths) server.remove(path);
    expired = std::exchange(paths, {});
    for (const auto& file : files) {
      const auto name = std::to_string(paths.size());
      paths.push_back(
          fmt::format(fmt::runtime(form), name, hash_of(static_cast<int>(ids.size()), name)));
      server.serve(paths.back(), file, "text/plain");
    }
    page("/", links_to(paths));
    server.clear_log();
    return real_changes({}, report);
  }

  /// As `du` counts it, which counts a file with two names once.
  [[nodiscard]] std::size_t bytes_on_disk() const {
    return std::stoul(run_process({"du", "-sb", "--exclude=*.sqlite*", archive.string()}).out);
  }

  std::string form;
  Words files = Words(8);
  Words paths;
  Words expired;
};

}  // namespace

TEST_CASE_METHOD(BuiltSite, "a rebuild that only renames files is cosmetic, and causes no report") {
  build("start()", "GIF89a1");
  capture();
  build("start()", "GIF89a1");
  CHECK(real_changes({}, "changed").empty());
  CHECK(summary.at("report").is_null());
  CHECK(capture().empty());
}

TEST_CASE_METHOD(BuiltSite, "a renamed script with another price is one change, with its diff") {
  build("show({price: 450})", "GIF89a1");
  capture();
  build("show({price: 525})", "GIF89a1");
  CHECK(real_changes() == Kinds{{files[0], "changed"}});
  CHECK_THAT(run({"diff"}).out, Contains("[-450-]{+525+}"));
}

TEST_CASE_METHOD(BuiltSite, "a script whose minifier chose other names is cosmetic") {
  const auto script = [&](std::string_view one, std::string_view other) {
    return fmt::format(R"(import{{t as {0}}}from"./x.js";let {1}={0}.t-4;show({1},"{2}.gif"))", one,
                       other, hash_of(builds + 1, "gif"));
  };
  build(script("t", "e"), "GIF89a1");
  capture();
  build(script("e", "n"), "GIF89a1");
  CHECK(real_changes().empty());
}

TEST_CASE_METHOD(BuiltSite, "a script whose template has other made-up ids is cosmetic") {
  build(R"(show('<input id="tab-6QXvIHg"><label for="tab-6QXvIHg">Pier'))", "GIF89a1");
  capture();
  build(R"(show('<input id="tab-4yYK8Qq"><label for="tab-4yYK8Qq">Pier'))", "GIF89a1");
  CHECK(real_changes().empty());
}

TEST_CASE_METHOD(BuiltSite, "a small edit to a minified script is not taken for other names") {
  const auto [before, after] =
      GENERATE(table<std::string, std::string>({{"let a=1,b=9;pay(a)", "let a=1,b=9;pay(b)"},
                                                {"pay(4,'kr')", "pay(4,'zl')"},
                                                {"pay({kr:4})", "pay({us:4})"},
                                                {"pay(fees.lo)", "pay(fees.hi)"}}));
  build(before, "GIF89a1");
  capture();
  build(after, "GIF89a1");
  CHECK(real_changes() == Kinds{{files[0], "changed"}});
}

TEST_CASE_METHOD(BuiltSite,
                 "a search index counts by its words, and not by the order of its pages") {
  const auto index = [](int fares, const std::string& price) {
    return fmt::format(
        R"(const t='{{"documentCount":2,"documentIds":{{"{0}":"/fares","{1}":"/about"}},)"
        R"("index":[["{2}",{{"2":{{"{0}":1}}}}]],"serializationVersion":2}}')",
        fares, 1 - fares, price);
  };
  build(index(0, "450"), "GIF89a1");
  capture();
  build(index(1, "450"), "GIF89a1");
  CHECK(real_changes().empty());
  build(index(1, "525"), "GIF89a1");
  CHECK(real_changes() == Kinds{{files[0], "changed"}});
}

TEST_CASE_METHOD(BuiltSite, "another picture under a new name changes its pages") {
  build("start()", "GIF89a1");
  capture();
  build("start()", "GIF89a2");
  CHECK(real_changes().at("/about") == "changed");
}

TEST_CASE("a download under a new token is the same document, and its old address is let go") {
  Downloads site{GENERATE("/download?file={0}&token={1}", "/files/{1}/report-{0}.txt", "/get?k={1}",
                          "/f/{0}.txt?Expires=1{0}&Signature={1}")};
  site.night();
  for (int night = 2; night <= 3; ++night) {
    CHECK(site.night().empty());
    CHECK(site.summary.at("counts").at("gaps") == 0);
    for (const auto& path : site.expired) CHECK(site.server.count(path) == 0);
  }
}

TEST_CASE_METHOD(Downloads, "an edit to a download under a new token is a change") {
  night();
  files[3] += "The fee is 450.";
  const auto changes = night("always");
  CHECK(changes == Kinds{{paths[3], "changed"}});
  CHECK_THAT(run({"diff"}).out, Contains("The fee is 450"));
  CHECK(sitekeep({"verify", summary.at("report")}).exit_code == 0);
}

TEST_CASE_METHOD(Downloads, "a download under a new token is not stored again") {
  night();
  night();
  const auto before = bytes_on_disk();
  night();
  CHECK(bytes_on_disk() - before < 2 * files[0].size());
  CHECK(run({"cat", server.url(paths[5])}).out == files[5]);
  CHECK(run({"verify"}).exit_code == 0);
}

TEST_CASE_METHOD(Downloads, "erasing a download's newest address erases its bytes") {
  files[5] += " Account of Ann Lee";
  night();
  night();
  night();
  const auto words = GENERATE(Words{}, Words{"--containing", "Ann Lee"});
  Words command{"erase", server.url(paths[5]), "--reason", "Asked for", "--yes"};
  command.insert(command.end(), words.begin(), words.end());
  const auto erased = run(command);
  INFO(erased.out << erased.err);
  REQUIRE(erased.exit_code == 0);
  CHECK(run_process({"sh", "-c", "find . -type f -exec zcat -f {} + | grep -ac 'Ann Lee'"},
                    {.cwd = archive})
            .out == "0\n");
  CHECK(run({"cat", server.url(paths[4])}).out == files[4]);
  CHECK(run({"verify"}).exit_code == 0);
}

TEST_CASE_METHOD(Downloads, "a download under a new token is whole in each kind of pack") {
  night();
  night();
  auto words = GENERATE(Words{"report"}, Words{"report", "--format", "wacz"}, Words{"exhibit"});
  if (words.front() == "exhibit") words.push_back(server.url(paths[5]));
  const auto pack = (folder / (words.back() == "wacz" ? "pack.wacz" : "pack.zip")).string();
  words.insert(words.end(), {"--output", pack});
  const auto packed = run(words);
  INFO(packed.err);
  REQUIRE(packed.exit_code == 0);
  CHECK(sitekeep({"verify", pack}).exit_code == 0);
}

}  // namespace sitekeep::test
