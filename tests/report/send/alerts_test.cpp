#include <fmt/format.h>

#include <atomic>

#include "tests/report/send/mail_server.hpp"
#include "tests/report/send/sender.hpp"
#include "tests/support/pdf.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::test {
namespace {

using Catch::Contains;
using nlohmann::json;

const std::string kHostile =
    "@channel &lt;!here&gt; &lt;at&gt;all&lt;/at&gt; [x](http://evil.test) &lt;script&gt; "
    "{{DATE(1)}}";

/// Takes what Slack and Teams document, and refuses the rest.
struct Chats {
  Chats() {
    server.handle("/slack/opensesame", [this](const Request& request) {
      const auto text = json::parse(request.body, nullptr, false).value("text", "");
      return take(
          !text.empty() && text.size() <= 4000 && text.find_first_of("<>") == std::string::npos,
          slack, text);
    });
    server.handle("/teams/opensesame", [this](const Request& request) {
      const auto post = json::parse(request.body);
      const auto& attachment = post.at("attachments").at(0);
      bool is_valid = post.at("type") == "message" && request.body.size() <= 28'000 &&
                      attachment.at("contentType") == "application/vnd.microsoft.card.adaptive" &&
                      attachment.at("content").at("type") == "AdaptiveCard";
      std::string text = attachment["content"].value("actions", json{}).dump();
      for (const auto& block : attachment["content"].at("body")) {
        for (const auto& run : block.at("inlines")) {
          is_valid &= run.at("type") == "TextRun";
          text += run.at("text");
        }
      }
      return take(is_valid, teams, text);
    });
  }

  Reply take(bool is_valid, Texts& posts, const std::string& text) {
    const std::scoped_lock lock{mutex};
    if (status != 200) return {status, {"Retry-After: 0"}};
    if (is_valid) posts.push_back(text);
    return {is_valid ? 200 : 400};
  }

  [[nodiscard]] Texts flags(Texts more = {}) const {
    more.insert(more.end(),
                {"--notify", "slack+" + server.url("/slack/opensesame"), "--notify",
                 "teams+" + server.url("/teams/opensesame"), "--ca-file", server.ca_file()});
    return more;
  }

  std::mutex mutex;
  Texts slack;
  Texts teams;
  std::atomic<int> status = 200;
  FixtureServer server{{.tls = true}};
};

const Texts kQuick{"--report", "never", "--retry-delay", "0.01", "--attempts", "1"};

}  // namespace

TEST_CASE_METHOD(SmallSite, "a chat is told what changed, once, and nobody is mentioned") {
  Chats chats;
  capture();
  auto flags = chats.flags(kQuick);
  flags.insert(flags.end(), {"--public-url", "https://room.example.org"});
  server.serve("/fares", "<p>A ticket costs 12. " + kHostile);
  server.serve("/logo.png", Reply{500});
  chats.status = 429;
  const std::string digest = capture(flags, 3).at("capture_digest");
  CHECK(chats.server.count("/slack/opensesame") == 3);
  for (const auto& [name, bytes] : read_tree(root)) CHECK_THAT(bytes, !Contains("opensesame"));
  CHECK(verify(0).value("foreign", json::array()).empty());

  chats.status = 200;
  capture(flags, 3);
  capture(flags, 3);
  REQUIRE((chats.slack.size() == 1 && chats.teams.size() == 1));
  CHECK_THAT(chats.slack[0], Contains("− A ticket costs 10.") && Contains("+ A ticket costs 12."));
  for (const auto& text : {chats.slack[0], chats.teams[0]}) {
    CHECK_THAT(text, Contains(digest) && Contains("New gap: " + server.url("/logo.png")) &&
                         Contains("https://room.example.org/my%20archive%3F%23%2541/compare?to=" +
                                  ids[1]));
    CHECK_THAT(text, Contains("channel") && !Contains("@channel") && !Contains("<!here") &&
                         !Contains("<at>") && !Contains("{{"));
  }
}

TEST_CASE_METHOD(SmallSite, "a night of many long changes still fits a chat") {
  Chats chats;
  const auto serve = [&](const std::string& word) {
    std::string home;
    for (int page = 0; page < 20; ++page) {
      const auto path = fmt::format("/{}{}", std::string(400, 'a'), page);
      std::string text;
      for (int line = 0; line < 300; ++line) text += fmt::format("{}{}&amp;&lt; ", word, page);
      server.serve(path, "<meta charset=utf-8>" + text);
      home += fmt::format("<a href={}>x</a>", path);
    }
    server.serve("/", home);
  };
  serve("요금");
  capture();
  serve("운임");
  const std::string digest = capture(chats.flags({"--language", "ko"})).at("capture_digest");
  REQUIRE((chats.slack.size() == 1 && chats.teams.size() == 1));
  CHECK_THAT(chats.slack[0], Contains("변경 20건") && Contains(digest));
}

TEST_CASE_METHOD(SmallSite,
                 "--alert-on reports a phrase as search finds it, and can be all that is told") {
  Chats chats;
  auto flags = chats.flags(kQuick);
  flags.insert(flags.end(), {"--alert-on", "full refund", "--alert-on", "환불", "--alerts-only"});
  const auto night = [&](const std::string& page) {
    server.serve("/fares", "<meta charset=utf-8>" + page);
    return capture(flags).at("alerts");
  };
  const auto event = [&](const char* phrase, const char* path, const char* what) {
    return json{{"phrase", phrase}, {"url", server.url(path)}, {"event", what}};
  };
  CHECK(night("A FULL <b>réfund</b>.").empty());
  CHECK(night("Always a full refund.").empty());
  CHECK(chats.slack.empty());
  server.serve("/terms.pdf", pdf_saying("Get a full refund"), "application/pdf");
  CHECK(night("No refund of the full fare. 환불은 없습니다. <a href=terms.pdf>Terms</a>") ==
        json{event("full refund", "/fares", "vanished"), event("환불", "/fares", "appeared"),
             event("full refund", "/terms.pdf", "appeared")});
  CHECK_THAT(chats.slack.at(0), Contains("“full refund” has vanished") && !Contains("Changed"));

  server.serve("/terms.pdf", Reply{503});
  CHECK(capture(flags, 3).at("alerts").empty());
  server.serve("/terms.pdf", Reply{404});
  CHECK(capture(flags).at("alerts") ==
        json::array({event("full refund", "/terms.pdf", "vanished")}));
  server.stop();
  capture(flags, 75);
  REQUIRE(chats.slack.size() == 3);
  CHECK_THAT(chats.slack[2], Contains("the capture failed"));
}

TEST_CASE_METHOD(SmallSite,
                 "a mail keeps a site's text as text, and a password goes only over TLS") {
  if (!MailServer::is_installed()) SKIP("aiosmtpd is not installed");
  TestAuthority authority;
  const std::string mode = GENERATE("plain", "starttls", "smtps");
  const MailServer mail{mode, authority};
  capture();
  server.serve("/fares", "<p>A ticket costs 12.\r\n.\r\nBcc: x@evil.test " + kHostile);
  const auto address =
      mail.url(std::string{mode == "smtps" ? "smtps" : "smtp"} + "://ann:mail%2Fsecret@");
  const auto result = sitekeep({"capture", server.url(), "--archive", root, "--notify", address,
                                "--ca-file", authority.ca_file(), "--language", "ko"});
  CHECK(result.exit_code == 0);
  CHECK_THAT(result.out + result.err, !Contains("secret") && !Contains("example.org"));
  if (mode == "plain") {
    CHECK_THAT(result.err, Contains("offers no TLS"));
    CHECK(read_tree(mail.folder()).empty());
    capture({"--notify", mail.url("smtp://"), "--language", "ko"});
  }
  const auto got = mail.only_mail();
  CHECK(got["signed_in"] == (mode != "plain"));
  CHECK(got["recipients"] == json{"a+b@example.org", "c@example.org"});
  CHECK_THAT(got["subject"], Catch::EndsWith(": 변경 1건"));
  CHECK_THAT(got["plain"], Contains("<script>"));
  CHECK_THAT(got["html"], Contains("<ins") && !Contains("<script>"));
  CHECK(!got.contains("bcc"));
}

TEST_CASE_METHOD(SmallSite, "a test message, and word of an overdue site, reach each address") {
  Chats chats;
  CHECK(answer_of(chats.flags({"notify"}))["sent"] == 2);
  capture();
  answer_of(chats.flags({"status", root}));
  std::this_thread::sleep_for(std::chrono::seconds{2});
  answer_of(chats.flags({"status", root, "--overdue-after", "1"}), 3);
  REQUIRE(chats.teams.size() == 2);
  CHECK_THAT(chats.teams[1], Contains("1 site is overdue") && Contains("my archive"));
  chats.status = 404;
  CHECK(answer_of(chats.flags({"notify"}), 1)["failed"] == 2);
  for (const auto* wrong :
       {"slack+http://x/secret", "smtp://secret", "smtp://h/?to=secret%0D%0Aa@b"})
    CHECK_THAT(answer_of({"notify", "--notify", wrong}, 2)["error"], !Contains("secret"));
}

}  // namespace sitekeep::test
