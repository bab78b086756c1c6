#include <fmt/format.h>

#include "tests/report/send/mail_server.hpp"
#include "tests/report/send/sender.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::test {
namespace {

using Catch::Contains;
using nlohmann::json;

struct SiteWithHook : SmallSite {
  SiteWithHook() { hook.serve("/hook", "ok"); }

  /// `text` may name the site as {0}, and the webhook as {1}.
  void write_settings(const std::string& text) const {
    write_bytes(settings, fmt::format(fmt::runtime(text), server.url(), hook.url("/hook")));
  }

  [[nodiscard]] std::string only_error() const {
    REQUIRE(hook.requests().size() == 1);
    return json::parse(hook.requests().front().body).at("error");
  }

  FixtureServer hook;
  std::filesystem::path settings = dir / "sites/bank.toml";
};

}  // namespace

TEST_CASE_METHOD(SiteWithHook, "a settings file with a typing error tells its addresses") {
  const auto [text, fault] = GENERATE(table<std::string, std::string>(
      {{"url = '{0}'\nmax-dept = 3\nnotify = '{1}'", "line 2: max-dept"},
       {"notify = ['{1}']\nurl = '{0}'\nmax-depth = 'three'", "line 3: max-depth"},
       {"url = '{0}\nnotify = [\n  # The team\n  \"{1}\",\n]", "line 1"},
       {"url = '{0}'\r\nnotify = ['{1}'\r\nmax-depth = 3\r\n", "line 3"},
       {"url = '{0}'\nnotify = '{1}'\nnotify = '{1}'", "line 3"},
       {"url = '{0}'\nnotify = ['htps://wrong', '{1}']", "notify"},
       {"url = '{0}'\nnotify = '{1}'\nexclude = '('", "exclude"},
       {"notify = '{1}'", "name the site"}}));
  INFO(text);
  write_settings(text);

  answer_of({"capture", "--config", settings}, 2);

  CHECK_THAT(only_error(), Contains(fault, Catch::CaseSensitive::No));
  CHECK(server.requests().empty());
}

TEST_CASE_METHOD(SiteWithHook, "word of a wrong settings file quotes none of its values") {
  const std::string line = GENERATE("max-depth = 'opensesame'", "header = opensesame");
  write_settings("url = '{0}'\nnotify = 'file:hook.txt'\n" + line);
  write_bytes(dir / "sites/hook.txt", hook.url("/hook"));

  answer_of({"capture", "--config", settings}, 2);

  CHECK_THAT(only_error(), Contains("bank.toml, line 3") && !Contains("opensesame"));
}

TEST_CASE_METHOD(SiteWithHook, "a person is told of a wrong settings file in its language") {
  if (!MailServer::is_installed()) SKIP("aiosmtpd is not installed");
  TestAuthority authority;
  const MailServer mail{"plain", authority};
  write_settings("url = {0}\nlanguage = 'ko'\nnotify = '" + mail.url("smtp://") + "'");

  answer_of({"capture", "--config", settings}, 2);

  CHECK_THAT(mail.only_mail()["subject"], Contains("bank.toml: 설정 오류"));
}

TEST_CASE_METHOD(SiteWithHook, "one wrong settings file does not stop the other sites") {
  write_settings("ulr = '{0}'\nnotify = '{1}'");
  write_bytes(dir / "sites/shop.toml", "archive = 'shop'\nurl = '" + server.url() + "'");

  const auto sites = answer_of({"capture", dir / "sites"}, 2).at("sites");

  CHECK(sites.at(0).at("exit") == 2);
  CHECK(sites.at(1).at("exit") == 0);
  CHECK_THAT(only_error(), Contains("ulr"));
}

TEST_CASE_METHOD(SiteWithHook, "only a real capture tells of a wrong settings file") {
  write_settings("ulr = '{0}'\nnotify = '{1}'");

  answer_of({"capture", "--config", settings, "--dry-run"}, 2);
  answer_of({"list", "--config", settings}, 2);

  CHECK(hook.requests().empty());
}

}  // namespace sitekeep::test
