#include "tests/end_to_end/setup/site_with_settings.hpp"
#include "tests/integrity/openssl_office.hpp"
#include "tests/report/send/places.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::test {
namespace {

nlohmann::json finding_on(const nlohmann::json& answer, const std::string& part) {
  for (const auto& finding : answer.at("findings")) {
    if (finding["part"] == part) return finding;
  }
  FAIL("no finding on " << part << " in " << answer);
  return {};
}

/// The settings that give `key` this address, and access to the place.
std::string settings_for_place(const std::string& key, const std::string& address,
                               const Place& place) {
  auto lines = fmt::format("{} = '{}'\n", key, address);
  for (std::size_t i = 0; i < place.flags.size(); i += 2)
    lines += fmt::format("{} = '{}'\n", place.flags[i].substr(2), place.flags[i + 1]);
  return lines;
}

}  // namespace

TEST_CASE_METHOD(SiteWithSettings, "check tries every setting, and stores nothing") {
  OpensslOffice office;
  const auto file = write_settings(
      "sign-key = '" + office.file("signer.key") + "'\nsign-cert = '" + office.file("chain.pem") +
      "'\ntimestamp-url = '" + office.authority.url() + "'\nnotify = '" + hook.url() +
      "'\nreplicate = '../copy'\ndeliver = '../out'\nretention = '7y'\n");

  const auto answer = answer_of({"check", file});

  for (const auto* part :
       {"archive", "site", "key", "timestamp", "retention", "delivery", "alerts"})
    CHECK(finding_on(answer, part)["result"] == "ok");
  CHECK(finding_on(answer, "replica")["result"] == "partly");  // It shares the archive's disk.
  CHECK(server.count("/") > 0);
  CHECK(office.authority.count("/") == 1);
  CHECK(hook.count("/") == 1);
  CHECK(std::distance(std::filesystem::recursive_directory_iterator{dir.path()}, {}) == 2);
}

TEST_CASE_METHOD(SiteWithSettings, "check and capture name an alert phrase that is unclear") {
  const auto file = write_settings(
      fmt::format("alert-on = ['{}']\n",
                  GENERATE("refund or rebate", "refund, rebate", "re*und", "late fee OR levy",
                           "full refund AND 14 days", R"("full refund" "14 days")")));
  const auto doubt = Catch::Contains("is unclear, and may never alert");

  CHECK_THAT(sitekeep({"check", file, "--json"}).out, doubt);
  CHECK_THAT(answer_of({"capture", "--config", file}).at("warnings").dump(), doubt);
}

TEST_CASE_METHOD(SiteWithSettings, "an alert phrase that is clear gets no warning") {
  const auto file = write_settings(
      R"(alert-on = ['refund OR rebate', '"now or never"', 'terms and conditions', '$1,200.50'])");

  CHECK_THAT(answer_of({"capture", "--config", file}).at("warnings").dump(),
             !Catch::Contains("alert phrase"));
}

TEST_CASE_METHOD(SiteWithSettings, "check calls nothing ok that is not set") {
  const auto answer = answer_of({"check", "--config", write_settings()});

  for (const auto* part :
       {"login", "browser", "key", "timestamp", "retention", "replica", "alerts"})
    CHECK(finding_on(answer, part)["result"] == "not_set");
}

TEST_CASE_METHOD(SiteWithSettings, "check names every fault at once") {
  const auto dead = hook.url("/dead");
  const auto file = write_settings("sign-key = 'absent.pem'\ntimestamp-url = '" + dead +
                                   "'\nnotify = ['htps://wrong', '" + hook.url() +
                                   "']\nreplicate = '/no/such/disk/bank'\nretention = '7'\n"
                                   "deliver = '../archives/bank/out'\n");
  write_bytes(dir / "archives", "A file, where a folder should be.");
  server.remove("/");

  const auto answer = answer_of({"check", file}, 1);

  CHECK(answer["to_mend"] ==
        Texts{"archive", "site", "key", "timestamp", "retention", "replica", "delivery", "alerts"});
  CHECK(hook.count("/") == 1);
}

TEST_CASE_METHOD(SiteWithSettings, "check calls a login ok only if a page proves it") {
  const auto [lines, result] = GENERATE(table<std::string, std::string>(
      {{"header = 'X-Key: opensesame'\nlogged-in-text = 'Sign out'", "ok"},
       {"header = 'X-Key: opensesame'", "partly"},
       {"header = 'X-Key: wrongwrong'\nlogged-in-text = 'Sign out'", "mend"},
       {"header = 'X-Key: wrongwrong'", "mend"},
       {"login-url = '/fares'\nlogin-password = 'opensesame'", "mend"}}));
  server.handle("/", [](const Request& request) {
    if (request.header("X-Key") != "opensesame") return Reply{.status = 403};
    return Reply{.headers = {"Content-Type: text/html"}, .body = "<p>Sign out"};
  });

  const auto answer = answer_of({"check", write_settings(lines)}, result == "mend" ? 1 : 0);

  CHECK(finding_on(answer, "login")["result"] == result);
  CHECK_THAT(answer.dump(), !Contains("opensesame"));
}

TEST_CASE_METHOD(SiteWithSettings, "check uploads nothing to a server, and says so") {
  const auto answer = answer_of({"check", write_settings("deliver = '" + hook.url() + "'")});

  CHECK(finding_on(answer, "delivery")["result"] == "partly");
  for (const auto& request : hook.requests()) CHECK(request.method == "HEAD");
}

TEST_CASE_METHOD(SiteWithSettings, "check passes a server's folder only if it exists") {
  const std::string kind = GENERATE("sftp", "s3");
  const auto place = Place::of_kind(kind);
  if (!place) SKIP("the server is not installed");
  const auto absent = kind == "s3" ? "s3://no-such-bucket/" : place->address + "/typo/deep/";
  const auto watched = fmt::format("health-url = '{}'\n", hook.url());

  for (const auto& [key, part, more] :
       std::vector<std::array<std::string, 3>>{{"replicate", "replica", ""},
                                               {"deliver", "delivery", ""},
                                               {"deliver", "delivery", watched}}) {
    INFO(kind << ' ' << key << ' ' << more);
    const auto file = write_settings(more + settings_for_place(key, place->address, *place));
    CHECK(finding_on(answer_of({"check", file}), part)["result"] == "partly");
    write_settings(more + settings_for_place(key, absent, *place));
    CHECK(answer_of({"check", file}, 1)["to_mend"] == Texts{part});
  }
  CHECK(place->files().empty());
}

TEST_CASE_METHOD(SiteWithSettings, "check names the key that an SFTP server refuses") {
  const auto place = Place::of_kind("sftp");
  if (!place) SKIP("OpenSSH's server is not installed");
  const std::string stranger = place->sshd->key().parent_path() / "ed25519";
  place->flags.back() = stranger;

  const auto answer = answer_of(
      {"check", write_settings(settings_for_place("replicate", place->address, *place))}, 1);

  CHECK_THAT(finding_on(answer, "replica")["message"], Contains("with the key " + stranger));
}

TEST_CASE_METHOD(SiteWithSettings, "check finds a web server that refuses the credentials") {
  hook.handle("/in/", [](const Request&) { return Reply{.status = 401}; });

  const auto answer =
      answer_of({"check", write_settings("deliver = '" + hook.url("/in/") + "'")}, 1);

  CHECK(answer["to_mend"] == Texts{"delivery"});
}

TEST_CASE_METHOD(SiteWithSettings, "check does not call a replica on the archive's disk ok") {
  const auto file = write_settings("replicate = '../copy'");
  SECTION("that is yet to be made") {}
  SECTION("in an empty folder") { create_directory(dir / "copy"); }
  SECTION("that is in use") { answer_of({"capture", "--config", file}); }

  const auto finding = finding_on(answer_of({"check", file}), "replica");

  CHECK(finding["result"] == "partly");
  CHECK_THAT(finding["message"], Contains("same disk"));
}

TEST_CASE_METHOD(SiteWithSettings, "check exits 3 if it was told to leave the alerts untried") {
  const auto file = write_settings("notify = '" + hook.url() + "'");

  CHECK(finding_on(answer_of({"check", file, "--no-alerts"}, 3), "alerts")["result"] ==
        "not_tried");
  CHECK(hook.requests().empty());
}

TEST_CASE_METHOD(SiteWithSettings, "check finds a replica that belongs to another site") {
  answer_of({"capture", "--config", write_settings("replicate = '../copy'")});
  const auto before = read_tree(dir / "copy");

  const auto both =
      answer_of({"check", write_settings("replicate = '../copy'", "shop"), sites / "bank.toml"}, 1);

  CHECK_THAT(finding_on(both["sites"][0], "replica")["message"], Contains("another archive"));
  CHECK(both["sites"][1]["exit"] == 0);
  CHECK(read_tree(dir / "copy") == before);
}

TEST_CASE_METHOD(SiteWithSettings, "check finds an archive that belongs to another site") {
  const auto file = write_settings();
  answer_of({"capture", "--config", file});
  replace_in(file, server.url(), hook.url());

  CHECK_THAT(finding_on(answer_of({"check", file}, 1), "site")["message"], Contains("--new-scope"));
}

TEST_CASE_METHOD(SiteWithSettings, "check finds a browser that does not start") {
  const auto file = write_settings("browser = '/bin/false'");
  replace_in(file, "no-render = true", "");

  CHECK(finding_on(answer_of({"check", file}, 1), "browser")["result"] == "mend");
}

TEST_CASE_METHOD(SiteWithSettings, "check of a folder goes on after a wrong settings file") {
  write_settings("max-dept = 3");
  write_settings("", "shop");

  const auto answer = answer_of({"check", sites}, 2);

  CHECK(answer["sites"][0]["to_mend"] == Texts{"settings"});
  CHECK(answer["sites"][1]["exit"] == 0);
}

}  // namespace sitekeep::test
