#include <unistd.h>

#include <fstream>

#include "tests/end_to_end/check/checked_site.hpp"

namespace sitekeep::test {
namespace {

/// The text of /proc/PID/status for each renderer that descends from `ancestor`.
std::vector<std::string> renderers_below(pid_t ancestor) {
  const auto read = [](const std::string& pid, const char* name) {
    std::string text;
    std::getline(std::ifstream{"/proc/" + pid + "/" + name}, text, '\1');
    return text;
  };
  const auto parent_of = [&](const std::string& pid) {
    const auto status = read(pid, "status");
    const auto at = status.find("PPid:");
    return at == std::string::npos ? 0 : std::stoi(status.substr(at + 5));
  };
  std::vector<std::string> found;
  for (const auto& entry : std::filesystem::directory_iterator{"/proc"}) {
    const auto pid = entry.path().filename().string();
    if (!has(read(pid, "cmdline"), "--type=renderer")) continue;
    auto above = parent_of(pid);
    while (above > 1 && above != ancestor) above = parent_of(std::to_string(above));
    if (above == ancestor) found.push_back(read(pid, "status"));
  }
  return found;
}

constexpr const char* kConfirmsOrder = "fetch('/orders/7/' + 'confirm', {method: 'POST'})";

}  // namespace

TEST_CASE("the check's pages run in the sandbox, and not as root") {
  NEED_BROWSER();
  CheckedSite site;
  site.serve_script("/site.js", "fetch('/no' + 'w')");
  site.serve_pages(1);
  std::vector<std::string> renderers;
  site.server.handle("/now", [&](const Request&) {
    renderers = renderers_below(getpid());
    return Reply{};
  });
  site.night();
  REQUIRE_FALSE(renderers.empty());
  CHECK(std::ranges::none_of(renderers, [](auto& each) { return has(each, "Uid:\t0\t"); }));
  CHECK(std::ranges::any_of(renderers, [](auto& each) { return has(each, "Seccomp:\t2"); }));
}

TEST_CASE("a capture that no browser has checked says so, and is not green") {
  CheckedSite site;
  site.serve_script("/site.js", "window.visits = 1");
  site.serve_pages(2);
  const auto no_sandbox = site.dir / "browser";
  write_bytes(no_sandbox, "#!/bin/sh\ncase $* in *--no-sandbox*) exec chromium \"$@\";; esac\n");
  permissions(no_sandbox, std::filesystem::perms::all);
  permissions(site.dir.path(), std::filesystem::perms::others_exec,
              std::filesystem::perm_options::add);
  const std::string cause = GENERATE("turned the browser off", "not installed", "in its sandbox");
  Arguments flags;
  ProcessOptions options;
  if (cause == "turned the browser off") flags = {"--no-render"};
  if (cause == "not installed") options.env["PATH"] = "/none";
  if (cause == "in its sandbox") flags = {"--browser", no_sandbox};
  const auto run = site.night(flags, options);
  CHECK(run.exit() == 0);
  CHECK(run.summary["browser_check"].is_null());
  CHECK(run.summary["verdict"]["code"] == "unchecked");
  site.unpack();
  const auto index = read_bytes(site.bag / "index.html");
  CHECK(has(index, "2 pages have scripts"));
  CHECK(has(index, cause));
  CHECK_FALSE(has(index, "verdict good"));
}

TEST_CASE("pages without script need no browser") {
  CheckedSite site;
  site.server.serve("/", R"(<p>Ferries<script type="application/ld+json">{}</script>)");
  CHECK(site.night({"--no-render"}).summary["verdict"]["code"] == "complete");
}

TEST_CASE("signed in, a page's own POST is not sent, and the capture says so") {
  NEED_BROWSER();
  const bool renders_all = GENERATE(false, true);
  CheckedSite site;
  site.serve_script("/site.js", kConfirmsOrder);
  site.serve_pages(1);
  Arguments flags{"--header", "Authorization: Bearer 0123456789abcdef"};
  if (renders_all) flags.emplace_back("--render");
  const auto run = site.night(flags);
  CHECK(site.server.count("/orders/7/confirm") == 0);
  CHECK(run.summary["verdict"]["code"] == (renders_all ? "gaps" : "unchecked"));
  CHECK(has(run.summary["warnings"].dump() + run.file("manifest.jsonl"),
            "--follow-post '/orders/7/confirm'"));
}

TEST_CASE("signed in, --follow-post lets a page's own POST through") {
  NEED_BROWSER();
  CheckedSite site;
  site.serve_script("/site.js", kConfirmsOrder);
  site.serve_pages(1);
  const auto run = site.night(
      {"--header", "Authorization: Bearer 0123456789abcdef", "--follow-post", "/confirm$"});
  CHECK(site.server.count("/orders/7/confirm") == 1);
  CHECK(run.summary["verdict"]["code"] == "complete");
}

TEST_CASE("a sample's requests obey robots.txt, --exclude and the address guard") {
  NEED_BROWSER();
  CheckedSite site;
  FixtureServer named{{.address = "127.0.0.1"}};
  FixtureServer unnamed{{.address = "127.0.0.2"}};
  for (auto* server : {&site.server, &named})
    server->serve("/robots.txt", "User-agent: *\nDisallow: /closed", "text/plain");
  site.serve_script("/site.js", "for (const host of ['', '" + named.origin() + "', '" +
                                    unnamed.origin() +
                                    "']) for (const path of ['closed', 'excluded', 'open'])"
                                    "fetch(host + '/' + path); fetch('/item', {method: 'DELETE'})");
  site.serve_pages(1);
  const auto run = site.night({"--exclude", "excluded"});
  for (const auto* server : {&site.server, &named}) {
    CHECK(server->count("/open") == 1);
    CHECK(server->count("/closed") + server->count("/excluded") + server->count("/item") == 0);
  }
  CHECK(unnamed.requests().empty());
  CHECK(run.summary["verdict"]["code"] == "unchecked");
}

TEST_CASE("the screenshot of a page whose frame shows a secret stays out of the report") {
  NEED_BROWSER();
  CheckedSite site;
  site.server.serve("/", "<p>Your key<iframe src=/key></iframe>");
  site.server.serve("/key", "<p>k-0123456789abcdef");
  site.render({"--header", "X-Key: k-0123456789abcdef"});
  site.unpack();
  for (const auto& [path, bytes] : read_tree(site.bag))
    CHECK_FALSE(path.ends_with(".screenshot.png"));
}

TEST_CASE("a page that only refuses is a gap") {
  CheckedSite site;
  site.server.serve("/", links({"/fees"}));
  site.server.serve("/fees",
                    GENERATE("<p>Access denied. You do not have permission to view this page.",
                             "<h1>Too many requests</h1>", "<p>Your download link has expired."));
  CHECK(site.night().field(site.server.url("/fees"), "reason") == "wall");
}

TEST_CASE("a kind whose data did not come is not taken for plain") {
  NEED_BROWSER();
  CheckedSite site;
  site.serve_script("/site.js",
                    "fetch('/api' + '/1').then(r => r.json()).then(j => price.append(j))");
  site.serve_pages(1, {}, "<p id=price></p>");
  site.server.serve("/api/1", Reply{503});
  CHECK(site.night().summary["verdict"]["code"] == "unchecked");
  site.serve_json("/api/1", R"("EUR 4.50")");
  CHECK(has(site.night().bytes(site.dom_key("/1")), "EUR 4.50"));
}

}  // namespace sitekeep::test
