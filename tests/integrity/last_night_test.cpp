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

}  // namespace sitekeep::test
