#include <fmt/format.h>

#include <atomic>

#include "tests/report/send/mail_server.hpp"
#include "tests/report/send/sender.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::test {
namespace {

using Catch::Contains;
using nlohmann::json;

struct AlertedSite : SmallSite {
  void night(const std::string& address) {
    capture({"--notify", address, "--report", "never", "--retry-delay", "0"});
  }

  void announce_move() {
    server.serve("/", "<title>Home</title><a href=fares>Fares</a><img src=logo.png>We have moved.");
  }

  /// As "1 waiting, 0 given up, unsent".
  [[nodiscard]] std::string alerts() const {
    const auto site = answer_of({"status", root})["sites"][0];
    return fmt::format("{} waiting, {} given up, {}", site["alerts_waiting"].get<int>(),
                       site["alerts_given_up"].get<int>(), site["state"].get<std::string>());
  }

  TestAuthority authority;
};

}  // namespace

TEST_CASE_METHOD(AlertedSite, "a mail that is refused as spam does not hold up the next") {
  if (!MailServer::is_installed()) SKIP("aiosmtpd is not installed");
  const int status = GENERATE(550, 552, 554, 451);
  const MailServer mail{"plain", authority};
  capture();
  server.serve("/fares", fmt::format("<p>Buy cheap pills {}", status));
  night(mail.url("smtp://"));
  announce_move();
  night(mail.url("smtp://"));

  CHECK_THAT(mail.only_mail()["plain"], Contains("We have moved"));
  CHECK(alerts() ==
        (status < 500 ? "1 waiting, 0 given up, unsent" : "0 waiting, 1 given up, unsent"));
}

TEST_CASE_METHOD(AlertedSite, "one dead mailbox does not stop the mail to the others") {
  if (!MailServer::is_installed()) SKIP("aiosmtpd is not installed");
  const int status = GENERATE(550, 551, 552, 553);
  const MailServer mail{"plain", authority};
  const auto address =
      fmt::format("smtp://127.0.0.1:{}/?from=c@example.org&to=refuse{}@example.org,c@example.org",
                  mail.port(), status);

  const auto result = sitekeep({"capture", server.url(), "--archive", root, "--notify", address});

  CHECK(result.exit_code == 0);
  CHECK(mail.only_mail()["recipients"] == json::array({"c@example.org"}));
  CHECK_THAT(result.err, Contains("refused 1 of its 2 recipients"));
  CHECK_THAT(sitekeep({"status", root}).out, Contains("1 alert given up"));
}

TEST_CASE_METHOD(AlertedSite, "a busy mailbox gets its mail later, and nobody gets it twice") {
  if (!MailServer::is_installed()) SKIP("aiosmtpd is not installed");
  const MailServer mail{"plain", authority};
  const auto address = mail.url("smtp://") + ",refuse450@example.org";
  night(address);
  night(address);
  CHECK(alerts() == "1 waiting, 0 given up, unsent");

  mail.mend();
  night(address);

  const auto mails = mail.mails();
  REQUIRE(mails.size() == 2);
  CHECK(mails[0]["recipients"] == json{"a+b@example.org", "c@example.org"});
  CHECK(mails[1]["recipients"] == json::array({"refuse450@example.org"}));
  CHECK(alerts() == "0 waiting, 0 given up, ok");
}

TEST_CASE_METHOD(AlertedSite, "a post that a webhook refuses does not hold up the next") {
  const int status = GENERATE(400, 403, 413, 500);
  std::atomic<int> taken = 0;
  FixtureServer hook;
  capture();
  server.serve("/fares", "<p>Buy cheap pills");
  hook.serve("/", Reply{status});
  night(hook.url());
  hook.handle("/", [&, refused = ids.back()](const Request& request) {
    if (json::parse(request.body).at("capture_id") == refused) return Reply{status};
    ++taken;
    return Reply{200};
  });
  announce_move();
  night(hook.url());

  CHECK(taken == 1);
  CHECK_THAT(alerts(), Contains("1 waiting") || Contains("1 given up"));
}

TEST_CASE_METHOD(AlertedSite, "a webhook's password does not leave this machine over plain HTTP") {
  const std::string address = GENERATE(
      "http://ann:opensesame@hook.invalid/", "http://opensesame@hook.invalid/",
      "http://hook.invalid/?password=opensesame",
      "http://hook.invalid/?room=1&access_token=opensesame", "http://ann:opensesame@localhost:1/");
  FixtureServer proxy;
  proxy.fallback([](const Request&) { return Reply{200}; });

  const auto result =
      sitekeep({"capture", server.url(), "--archive", root, "--notify", address},
               {.env = {{"http_proxy", proxy.origin()}, {"no_proxy", "127.0.0.1"}}});

  CHECK(result.exit_code == 0);
  CHECK_THAT(result.err, Contains("unencrypted") && !Contains("opensesame"));
  CHECK(proxy.requests().empty());
  CHECK(alerts() == "1 waiting, 0 given up, unsent");
}

TEST_CASE_METHOD(AlertedSite, "plain HTTP carries a password on this machine, and other queries") {
  FixtureServer hook;  // It is also the proxy for the second address.
  hook.fallback([](const Request&) { return Reply{200}; });

  answer_of({"notify", "--notify", fmt::format("http://ann:secret@127.0.0.1:{}", hook.port()),
             "--notify", "http://hook.invalid/?author=ann&design=2"},
            0, {.env = {{"http_proxy", hook.origin()}, {"no_proxy", "127.0.0.1"}}});

  REQUIRE(hook.requests().size() == 2);
  CHECK(hook.requests().front().header("Authorization") == "Basic YW5uOnNlY3JldA==");
}

}  // namespace sitekeep::test
