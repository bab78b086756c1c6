#include <catch2/catch.hpp>

#include "tests/end_to_end/capture/session_board.hpp"
#include "tests/report/view/viewed_site.hpp"

namespace sitekeep::test {

TEST_CASE("a board's files are captured with --render too") {
  NEED_BROWSER();
  const TempDir dir;
  SessionBoard board;
  board.signs_links = true;
  board.checks_referer = true;

  const auto run = capture(board.server.url(), dir.path(), {"--render"});

  CHECK(run.exit() == 0);
  CHECK(board.files_in(run) == SessionBoard::kPosts);
}

TEST_CASE("a shell is filled by a rendering only if that has content") {
  NEED_BROWSER();
  const bool draws = GENERATE(true, false);
  const TempDir dir;
  FixtureServer site;
  site.serve("/", "<div id=app></div><script src=/app.js></script>");
  site.serve("/app.js", draws ? "app.textContent = 'Fare 4.50'" : "throw 1", "text/javascript");

  const auto run = capture(site.url(), dir.path(), {"--render"});

  CHECK(run.field(site.url(), "reason") == (draws ? "" : "empty_shell"));
}

}  // namespace sitekeep::test
