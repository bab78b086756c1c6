#include <fstream>
#include <thread>

#include "tests/end_to_end/render/script_app.hpp"

namespace sitekeep::test {
namespace {

/// Tells this test's browsers from all others: its launcher notes each one's id and home.
struct TracedBrowser {
  TempDir folder;
  std::filesystem::path program = folder / "browser";

  struct Start {
    pid_t group = 0;
    std::string profile;
  };

  TracedBrowser() {
    write_bytes(program, "#!/bin/sh\necho $$ \"$HOME\" >>'" + (folder / "starts").string() +
                             "'\nexec chromium \"$@\"\n");
    permissions(program, std::filesystem::perms::owner_all);
  }

  [[nodiscard]] std::vector<Start> starts() const {
    std::vector<Start> found;
    std::ifstream lines{folder / "starts"};
    for (Start start; lines >> start.group >> start.profile;) found.push_back(start);
    return found;
  }

  /// The living processes that have the browser's profile in their arguments.
  [[nodiscard]] static std::map<pid_t, std::string> processes(const Start& start) {
    std::map<pid_t, std::string> found;
    for (const auto& entry : std::filesystem::directory_iterator{"/proc"}) {
      const auto name = entry.path().filename().string();
      if (name.find_first_not_of("0123456789") != std::string::npos) continue;
      std::string arguments;
      std::getline(std::ifstream{entry.path() / "cmdline"}, arguments);
      if (has(arguments, start.profile)) found[std::stoi(name)] = arguments;
    }
    return found;
  }

  [[nodiscard]] bool leaves_nothing() const {
    const auto lingers = [](const Start& start) {
      return std::filesystem::exists(start.profile) || !processes(start).empty();
    };
    for (int round = 0; round < 600 && std::ranges::any_of(starts(), lingers); ++round) {
      std::this_thread::sleep_for(std::chrono::milliseconds{50});
    }
    return !starts().empty() && std::ranges::none_of(starts(), lingers);
  }
};

const std::string kFetchingPage = ScriptSite::shell(
    "fetch('/word', {headers: {'X-Key': 'k'}}).then(r => r.text()).then(word => show('Came ' + "
    "word))");

}  // namespace

TEST_CASE("a page that hangs its tab costs only itself") {
  NEED_BROWSER();
  ScriptSite site;
  site.server.serve("/", links({"hangs", "later"}));
  site.server.serve("/hangs", ScriptSite::shell("for (;;);"));
  site.server.serve("/later", ScriptSite::shell("show('Still ' + 'here')"));
  const auto run = site.render({"--render-tabs", "1", "--render-timeout", "4"});
  CHECK(run.exit() == 3);
  CHECK(run.field(site.dom_key("/hangs"), "reason") == "render_failed");
  CHECK(run.field(site.dom_key("/hangs"), "attempts") == "2");
  CHECK(run.field(site.server.url("/hangs"), "state") == "stored");
  CHECK(has(run.bytes(site.dom_key("/later")), "Still here"));
}

TEST_CASE("a page that leaves before its body is kept, and so is its goal") {
  NEED_BROWSER();
  ScriptSite site;
  site.server.serve("/", "<head><script>location.href = '/e' + 'n'</script></head><body>Wait");
  site.server.serve("/en", ScriptSite::shell("show('In ' + 'English')"));
  const auto run = site.render();
  CHECK(run.exit() == 0);
  CHECK(has(run.bytes(site.dom_key("/en")), "In English"));
}

TEST_CASE("a linked page that a script fetched as a part gets a warning") {
  NEED_BROWSER();
  ScriptSite site;
  site.server.serve("/",
                    ScriptSite::shell("const to = '/pa' + 'rt'; fetch(to, {headers: {'HX-Request': "
                                      "'true'}}).then(() => show(`<a href=${to}>More</a>`))"));
  site.server.serve("/part",
                    Reply{200, {"Content-Type: text/html", "Vary: HX-Request"}, "<b>Part"});
  CHECK(has(site.render().process.err, "/part is stored as a script fetched it"));
}

TEST_CASE("a page is rendered again after its tab or the browser has died") {
  NEED_BROWSER();
  const bool whole_browser = GENERATE(false, true);
  const TracedBrowser browser;
  ScriptSite site;
  site.server.serve("/", kFetchingPage);
  site.server.handle("/word", [&](const Request&) {
    const auto start = browser.starts().front();
    for (const auto& [pid, arguments] : TracedBrowser::processes(start)) {
      if (whole_browser ? pid == start.group : has(arguments, "--type=renderer"))
        kill(pid, SIGKILL);
    }
    return Reply{200, {"Content-Type: text/plain"}, "back"};
  });
  const auto run = site.render({"--browser", browser.program});
  CHECK(run.exit() == 0);
  CHECK(has(run.bytes(site.dom_key("/")), "Came back"));
  CHECK(run.field(site.dom_key("/"), "attempts") == "2");
  CHECK(browser.starts().size() == (whole_browser ? 2 : 1));
  CHECK(browser.leaves_nothing());
}

TEST_CASE("no browser or profile outlives sitekeep, and the capture resumes") {
  NEED_BROWSER();
  const int signal = GENERATE(SIGKILL, SIGTERM);
  const TracedBrowser browser;
  ScriptSite site;
  site.server.serve("/", kFetchingPage);
  site.server.handle_raw("/word",
                         [](const Request&, Connection& connection) { connection.stall(); });
  auto process = start_sitekeep(capture_arguments(site.server.url(), site.archive,
                                                  {"--render", "--browser", browser.program}));
  while (process.running() && site.server.count("/word") == 0) {
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
  }
  CHECK(TracedBrowser::processes(browser.starts().at(0)).size() > 2);
  process.signal(signal);
  CHECK(process.wait().exit_code == 128 + signal);
  CHECK(browser.leaves_nothing());

  site.server.handle("/word", [](const Request& request) {
    return Reply{request.header("X-Key") == "k" ? 200 : 401, {"Content-Type: text/plain"}, "again"};
  });
  const auto run = site.render();
  CHECK(run.exit() == 0);
  CHECK(has(run.bytes(site.dom_key("/")), "Came again"));
  CHECK(finished_captures(site.archive) == 1);
}

}  // namespace sitekeep::test
