#include <fmt/format.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "tests/end_to_end/render/script_app.hpp"
#include "tests/support/built_once.hpp"

namespace sitekeep::test {
namespace {

using Catch::Contains;

/// A board as eGovFrame makes them: each link fills one form and posts it. The form has a token
/// that is new on every page, and holds for one night.
struct Board : ScriptSite {
  explicit Board(int posts) : newest{posts} {
    for (const std::string& path : {std::string{"/"}, long_front})
      server.handle(path, [this](const Request&) { return is_down ? Reply{503} : list(1); });
    server.handle("/slow.js", [this](const Request&) {
      return slow_list > 0 ? Reply{503} : Reply{200, {"Content-Type: text/javascript"}, ";"};
    });
    server.handle("/list.do", [this](const Request& request) {
      return is_fresh(request) ? list(number(request, "pageIndex")) : Reply{403};
    });
    server.handle("/view.do", [this](const Request& request) {
      const int post = number(request, "nttId");
      if (!is_fresh(request) || post == stalls_at) return Reply{post == stalls_at ? 503 : 403};
      if (post == deleted) return Reply{404};
      return page(
          number(request, "pageIndex"), post,
          fmt::format("<p>공고 {}: the fee is {}.</p><a href=# onclick='fn_list()'>목록</a>", post,
                      post == edited ? "raised" : "unchanged"));
    });
  }

  static int number(const Request& request, const std::string& name) {
    const auto at = request.body.find(name + "=");
    return at == std::string::npos ? 0 : std::stoi("0" + request.body.substr(at + name.size() + 1));
  }

  [[nodiscard]] bool is_fresh(const Request& request) const {
    return request.method == "POST" && has(request.body, fmt::format("night{}x", night.load())) &&
           has(request.body, "bbsId=BBSMSTR_000000000007");
  }

  Reply page(int place, int post, const std::string& body) {
    return html(fmt::format(
        R"(<!doctype html><meta charset=utf-8><title>Board</title><form name=frm method=post>
        <input type=hidden name=bbsId value=BBSMSTR_000000000007><input type=hidden name=nttId value={}>
        <input type=hidden name=pageIndex value={}><input type=hidden name=_csrf value=night{}x{}></form>
        <script>const go = to => {{ frm.action = to; frm.submit() }};
        function fn_view(id) {{ frm.nttId.value = id; go('/view.do') }}
        function fn_page(n) {{ frm.pageIndex.value = n; go('/list.do') }}
        function fn_list() {{ go('/list.do') }}</script>{})",
        post, place, night.load(), ++tokens, body));
  }

  Reply list(int place) {
    std::string body = "<table>";
    for (int post = newest - 10 * (place - 1); post > std::max(0, newest - 10 * place); --post) {
      if (post == deleted) continue;
      body += fmt::format(
          fmt::runtime(post % 2 == 0
                           ? "<tr><td><a id=p{0} href=\"javascript:fn_view('{0}')\">Post {0}</a>"
                           : "<tr id=p{0} onclick=\"fn_view('{0}')\"><td>Post {0}"),
          post);
    }
    body += "</table>";
    if (place == slow_list) body += "<script src=/slow.js></script>";
    for (int other = std::max(1, place - 4); other <= std::min(place + 4, (newest + 9) / 10);
         ++other)
      body += fmt::format("<a id=n{0} href='#none' onclick='fn_page({0}); return false'>{0}</a> ",
                          other);
    return page(place, 0, body);
  }

  [[nodiscard]] std::string post_url(int post) const {
    return server.url(fmt::format("/view.do#post:bbsId=BBSMSTR_000000000007&nttId={}", post));
  }

  [[nodiscard]] std::string say(Arguments words) const { return say_of(archive, std::move(words)); }

  static std::string say_of(const std::filesystem::path& folder, Arguments words) {
    words.insert(words.end(), {"--archive", folder});
    const auto result = sitekeep(words);
    return result.out + result.err;
  }

  /// Starts a capture, and interrupts it once the path has been asked for `times` more times.
  void interrupt_at(const std::string& path, std::size_t times, const std::string& seed = "/") {
    auto flags = lists_only;
    flags.insert(flags.end(), {"--render", "--attempts", "100"});
    times += server.count(path);
    auto running = start_sitekeep(capture_arguments(server.url(seed), archive, flags));
    while (running.running() && server.count(path) < times)
      std::this_thread::sleep_for(std::chrono::milliseconds{10});
    running.signal(SIGINT);
    REQUIRE(running.wait().exit_code == 130);
  }

  const std::string long_front = "/list-of-all-the-notices-" + std::string(60, 'x');
  const Arguments lists_only{"--follow-post", "(view|list)\\.do$", "--render-matching", "/$|list"};
  std::atomic<int> newest;
  std::atomic<int> night = 1;
  std::atomic<int> tokens = 0;
  std::atomic<int> edited = -1;
  std::atomic<int> deleted = -1;
  std::atomic<int> stalls_at = -1;
  std::atomic<int> slow_list = 0;  ///< This list waits for a script, and so is not rendered.
  std::atomic<bool> is_down = false;
};

std::size_t count_stored(const Captured& run, std::string_view part) {
  return static_cast<std::size_t>(std::ranges::count_if(run.manifest, [&](const auto& line) {
    return has(line.first, part) && !has(line.first, " ") && line.second["state"] == "stored";
  }));
}

}  // namespace

TEST_CASE("a board of 300 posts on 30 list pages is captured whole, each by one POST") {
  NEED_BROWSER();
  Board board{300};
  const auto run = board.render(board.lists_only);
  INFO(run.process.err);
  CHECK(run.exit() == 0);
  CHECK(count_stored(run, "list.do") == 30);
  CHECK(board.server.count("/view.do") == 300);
  for (int post = 1; post <= 300; ++post)
    CHECK_THAT(run.bytes(board.post_url(post)), Contains(fmt::format("공고 {}:", post)));
}

TEST_CASE("without --follow-post no POST is sent, and each is a gap that names the flag") {
  NEED_BROWSER();
  Board board{12};
  const auto run = board.render();
  CHECK(run.exit() == 3);
  CHECK(run.field(board.post_url(12), "reason") == "post_not_followed");
  CHECK_THAT(run.field(board.post_url(11), "message"), Contains("--follow-post '/view.do'"));
  for (const auto& request : board.server.requests()) CHECK(request.method == "GET");
  CHECK(board.render({"--exclude", "\\.do"}).exit() == 0);
}

namespace {

/// On the second night, post 12 is new, post 2 is edited and moves on to the second list, and
/// post 5 is deleted. That night's report is unpacked.
struct BoardOnTwoNights : Board {
  BoardOnTwoNights() : Board{11} {
    REQUIRE(first.exit() == 0);
    ++night;
    newest = 12;
    edited = 2;
    deleted = 5;
    REQUIRE(render(flags).exit() == 0);
    unpack();
  }

  const Arguments flags{"--follow-post", "\\.do"};
  Captured first = render(flags);
};

}  // namespace

TEST_CASE("a page that is reached by POST is stored and rendered as a page") {
  NEED_BROWSER();
  const auto& board = built_once<BoardOnTwoNights>();
  const std::string id = board.first.summary.at("capture_id");
  CHECK(count_stored(board.first, "list.do") == 2);
  CHECK_THAT(board.say({"cat", "/", "--variant", "clicks", "--capture", id}),
             Contains(board.post_url(11)));
  CHECK_THAT(board.say({"cat", board.post_url(3), "--variant", "dom", "--capture", id}),
             Contains("공고 3"));
}

TEST_CASE(
    "a page that is reached by POST is compared with its last version, whichever list it is on") {
  NEED_BROWSER();
  const auto& board = built_once<BoardOnTwoNights>();
  std::map<std::string, std::string> changes;
  for (const auto& change :
       Json::parse(board.say({"diff", "--json"})).at("changes").get<std::vector<Json>>()) {
    if (has(change["url"].get<std::string>(), "view.do") && change["change"] != "cosmetic")
      changes[change["url"]] = change["change"];
  }
  INFO(board.say({"diff"}));
  CHECK(changes == std::map<std::string, std::string>{{board.post_url(12), "added"},
                                                      {board.post_url(2), "changed"},
                                                      {board.post_url(5), "removed"}});
}

TEST_CASE("search finds a page that is reached by POST") {
  NEED_BROWSER();
  const auto& board = built_once<BoardOnTwoNights>();
  CHECK_THAT(board.say({"search", "raised"}), Contains(board.post_url(2)) && Contains("1 hit"));
}

TEST_CASE("the copies of a board lead to its pages that are reached by POST") {
  NEED_BROWSER();
  const auto& board = built_once<BoardOnTwoNights>();
  Browser browser;
  browser.open(board.rendered_copy("/"));
  browser.follow("#n2");
  browser.follow("#p1 a");
  CHECK_THAT(browser.evaluate("document.body.innerText"), Contains("공고 1:"));
}

TEST_CASE("a report and a WACZ with pages that are reached by POST can be verified and imported") {
  NEED_BROWSER();
  const auto& board = built_once<BoardOnTwoNights>();
  const auto wacz = board.dir / "board.wacz";
  CHECK_THAT(board.say({"report", "--format", "wacz", "--output", wacz}), Contains("board.wacz"));
  for (const auto& packed : {wacz, board.dir / "en.zip"}) {
    CHECK(sitekeep({"verify", packed}).exit_code == 0);
    CHECK(sitekeep({"import", packed, "--archive", board.dir / "copy"}).exit_code != 1);
  }
}

TEST_CASE("a page that is reached by POST is erased alone") {
  NEED_BROWSER();
  const auto& board = built_once<BoardOnTwoNights>();
  const TempDir dir;
  const auto archive = dir / "archive";
  copy(board.archive, archive, std::filesystem::copy_options::recursive);
  CHECK_THAT(Board::say_of(archive, {"erase", board.post_url(2), "--reason", "Asked", "--yes"}),
             Contains("nttId=2"));
  CHECK_THAT(Board::say_of(archive, {"cat", board.post_url(2)}), Contains("erased"));
  CHECK_THAT(Board::say_of(archive, {"cat", board.post_url(3)}), Contains("공고 3"));
  CHECK(sitekeep({"verify", archive}).exit_code == 0);
}

TEST_CASE("an interrupted board is finished with the next session's token") {
  NEED_BROWSER();
  Board board{25};
  std::string seed = "/";
  SECTION("while a post is awaited") {
    board.stalls_at = 2;
    board.interrupt_at("/view.do", 30);
  }
  SECTION("while a list is stored and not yet rendered") {
    board.slow_list = GENERATE(1, 2);
    board.interrupt_at("/slow.js", 3);
  }
  SECTION("and interrupted again before it has a new token") {
    board.stalls_at = 2;
    board.interrupt_at("/view.do", 30);
    board.is_down = true;
    board.interrupt_at("/", 3);
  }
  SECTION("when the lists have shorter addresses than the page that leads to them") {
    seed = board.long_front;
    board.stalls_at = 2;
    board.interrupt_at("/view.do", 34, seed);
  }
  board.stalls_at = -1;
  board.slow_list = 0;
  board.is_down = false;
  ++board.night;
  const auto asked_before = board.server.requests().size();
  auto flags = board.lists_only;
  // With one tab, what was left to render comes before the pages that are fetched again.
  flags.insert(flags.end(), {"--render", "--render-tabs", "1"});
  const auto run = capture(board.server.url(seed), board.archive, flags);
  INFO(run.process.out << run.process.err);
  CHECK(run.exit() == 0);
  CHECK(count_stored(run, "view.do") == 25);
  CHECK(finished_captures(board.archive) == 1);
  const auto requests = board.server.requests();
  CHECK(std::none_of(requests.begin() + static_cast<std::ptrdiff_t>(asked_before), requests.end(),
                     [](const Request& request) { return has(request.body, "night1x"); }));
  CHECK_FALSE(exists(board.archive / "set-aside"));
  CHECK(sitekeep({"verify", board.archive}).exit_code == 0);
}

TEST_CASE("a list that fails when a resumed capture fetches it again keeps its earlier file") {
  NEED_BROWSER();
  Board board{12};
  const auto first = board.render(board.lists_only);
  const auto list = board.server.url("/list.do#post:bbsId=BBSMSTR_000000000007&pageIndex=2");
  const auto earlier = first.bytes(list);
  REQUIRE_THAT(earlier, Contains("Post 2"));
  board.slow_list = 2;
  board.interrupt_at("/slow.js", 3);
  board.slow_list = 0;
  board.server.handle("/list.do", [](const Request&) { return Reply{403}; });
  CHECK(board.render(board.lists_only).field(list, "status") == "403");
  CHECK(first.bytes(list) == earlier);
  CHECK(sitekeep({"verify", board.archive}).exit_code == 0);
}

}  // namespace sitekeep::test
