#include <fmt/format.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <array>
#include <set>

#include "tests/integrity/small_site.hpp"

namespace sitekeep::test {
namespace {

/// The names of the files in a folder that anyone opens while `work` runs.
std::set<std::string> opened_during(const std::filesystem::path& folder,
                                    const std::function<void()>& work) {
  const int watch = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
  REQUIRE(inotify_add_watch(watch, folder.c_str(), IN_OPEN) >= 0);
  work();
  std::set<std::string> names;
  alignas(inotify_event) std::array<char, 100'000> events{};
  const auto size = read(watch, events.data(), events.size());
  for (long at = 0; at < size;) {
    const auto* event = reinterpret_cast<const inotify_event*>(events.data() + at);
    if (event->len > 0) names.insert(event->name);
    at += static_cast<long>(sizeof *event + event->len);
  }
  close(watch);
  return names;
}

}  // namespace

TEST_CASE_METHOD(SmallSite, "unchanged nights read each file once in seven, and find every link") {
  std::string home;
  for (int page = 0; page < 40; ++page) {
    home += fmt::format("<a href=p{}>x</a>", page);
    server.serve(fmt::format("/p{}", page),
                 fmt::format("<title>{0}</title>{0}<img src=logo.png>", page));
  }
  server.serve("/", home);
  capture();
  std::multiset<std::string> opened;
  for (int night = 1; night <= 7; ++night) {
    opened.merge(opened_during((root / entry("/").path).parent_path(), [&] { capture(); }));
    CHECK(entry("/logo.png", ids.size() - 1).via == server.url("/p0"));
    CHECK(entry("/p7", ids.size() - 1).title == "7");
  }
  CHECK(opened.size() == 41);
  CHECK(std::set(opened.begin(), opened.end()).size() == 41);
  CHECK(verify(0).at("captures") == 8);
}

TEST_CASE_METHOD(SmallSite,
                 "a touched record or file is read at once, and a bad cache is passed over") {
  capture();
  const auto file = root / entry("/fares").path;
  flip_bit(file, 5);
  capture();
  CHECK(read_bytes(file) == "<p>A ticket costs 10.");
  const auto cache = root / "derived/links.sqlite";
  for (const std::size_t part : {1, 5, 9, 10}) {
    flip_bit(cache, (file_size(cache) - 1) * part / 10);
    CHECK(capture().at("counts").at("not_modified") == 3);
  }
  damage_record("/fares");
  capture();
  CHECK(entry("/fares", ids.size() - 1).status == 200);
}

TEST_CASE_METHOD(SmallSite, "a report that copies from last night's is byte for byte a fresh one") {
  server.serve(
      "/",
      "<style>/* </b></sitekeep-bar> */ p::after { content: '<b></b></sitekeep-bar>' }</style>"
      "<body title='<style></b></sitekeep-bar>'><a href=fares>F</a><a href=gone>G</a>"
      "<a href=a.pdf>A</a><img src=logo.png><img src=a.svg>");
  server.serve("/a.svg", "<svg xmlns='http://www.w3.org/2000/svg'/>", "image/svg+xml");
  server.serve("/a.pdf", "%PDF-1.4 damaged", "application/pdf");
  const auto night = [&] {
    const std::string report = capture({}).at("report");
    answer_of({"report", "--archive", root, "--output", dir / (ids.back() + ".zip")});
    CHECK(read_bytes(report) == read_bytes(dir / (ids.back() + ".zip")));
    return std::filesystem::path{report};
  };
  const auto first = night();
  std::filesystem::path second;
  CHECK(opened_during(root / "reports", [&] { second = night(); }).contains(first.filename()));
  flip_bit(second, file_size(second) / 2);
  night();
  server.serve("/fares", "<p>A ticket costs 12.");
  night();
  server.serve("/gone", "<p>Back");
  night();
}

}  // namespace sitekeep::test
