#include <fmt/format.h>

#include "common/base/digest.hpp"
#include "tests/report/send/sender.hpp"

namespace sitekeep::test {
namespace {

std::vector<Request> puts_at(const FixtureServer& server) {
  auto requests = server.requests();
  std::erase_if(requests, [](const Request& request) { return request.method != "PUT"; });
  return requests;
}

/// Answers a PUT with `reply`, and shows nothing.
void take_blindly(FixtureServer& server, const Reply& reply) {
  server.fallback(
      [reply](const Request& request) { return request.method == "PUT" ? reply : Reply{405}; });
}

}  // namespace

TEST_CASE("a PUT over HTTPS carries its key, its digest and secrets that are stored nowhere") {
  Sender site;
  FixtureServer receiver{{.tls = true}};
  take_blindly(receiver, {201});
  const auto url = fmt::format("https://me:hush1@127.0.0.1:{}/in?token=hush2", receiver.port());
  CHECK_THAT(failure_in(site.deliver(url, 3)), Catch::Contains("--ca-file"));

  site.process.env["TOKEN"] = "hush3";
  const auto answer = site.deliver(
      url, 0,
      {"--retry-failed", "--ca-file", receiver.ca_file(), "--deliver-header", "X-Key: env:TOKEN"});
  CHECK(answer["sent"][0]["confirmed_by"] == "status");
  const auto puts = puts_at(receiver);
  REQUIRE(puts.size() == 1);
  const auto& put = puts.front();
  const auto digest = run_process({"sh", "-c", "openssl dgst -sha256 -binary | openssl base64 -A"},
                                  {.input = put.body});
  CHECK(put.target == "/in/" + site.name + "?token=hush2");
  CHECK((put.body == read_bytes(site.report)));
  CHECK(put.header("Content-Digest") == "sha-256=:" + digest.out + ":");
  CHECK(answer["sent"][0]["key"] == put.header("Idempotency-Key"));
  CHECK(put.header("If-None-Match") == "*");
  CHECK(put.header("X-Key") == "hush3");
  CHECK(put.header("Authorization") == "Basic " + to_base64("me:hush1"));
  CHECK_THAT(nlohmann::json(read_tree(site.root / "outbox")).dump() + answer.dump(),
             !Catch::Contains("hush"));
}

TEST_CASE("five failed attempts back off, share one key, and make one dead letter") {
  const Sender site;
  FixtureServer receiver;
  take_blindly(receiver, {503});
  CHECK(site.deliver(receiver.url(), 3, {"--retry-delay", "0.04"})["failed"][0]["attempts"] == 5);
  const auto puts = puts_at(receiver);
  REQUIRE(puts.size() == 5);
  for (std::size_t i = 1; i < puts.size(); ++i) {
    CHECK(puts[i].time - puts[i - 1].time >= std::chrono::milliseconds{20 << i});
    CHECK(puts[i].header("Idempotency-Key") == puts[0].header("Idempotency-Key"));
  }
  CHECK(site.deliver(receiver.url())["outcome"] == "nothing_to_send");
  CHECK(puts_at(receiver).size() == 5);
  const auto letter = nlohmann::json::parse(read_bytes(site.root / "outbox/dead-letters.jsonl"));
  CHECK(letter["attempts"].size() == 5);
}

TEST_CASE("Retry-After is waited for, and a long one is left to the next run") {
  const Sender site;
  FixtureServer receiver;
  take_blindly(receiver, {429, {"Retry-After: 3600"}});
  CHECK_THAT(site.deliver(receiver.url(), 75)["down"], Catch::Contains("3600 seconds"));
  CHECK(site.record("pending")["attempts"].empty());
  take_blindly(receiver, {429, {"Retry-After: 1"}});
  site.deliver(receiver.url(), 3, {"--attempts", "2"});
  const auto puts = puts_at(receiver);
  REQUIRE(puts.size() == 3);
  CHECK(puts[2].time - puts[1].time >= std::chrono::seconds{1});
}

TEST_CASE("a destination that is down uses up no attempt") {
  const Sender site;
  FixtureServer receiver;
  take_blindly(receiver, {201});
  Texts options;
  SECTION("refusing") { receiver.stop(); }
  SECTION("silent") {
    receiver.handle_raw("/", [](const Request&, Connection& connection) { connection.stall(); });
  }
  SECTION("with a 5xx") { receiver.serve("/", Reply{502}); }
  SECTION("by its health address") {
    receiver.serve("/health", Reply{503});
    options = {"--health-url", receiver.url("/health")};
  }
  CHECK(site.deliver(receiver.url(), 75, options)["outcome"] == "target_down");
  CHECK(site.record("pending").at("attempts").empty());
  CHECK(puts_at(receiver).empty());
}

TEST_CASE("an outage that begins during a delivery ends the run, and its attempt is remembered") {
  const Sender site;
  std::atomic<bool> is_down = false;
  FixtureServer receiver;
  receiver.fallback([&](const Request& request) {
    if (request.method == "PUT") is_down = true;
    return Reply{is_down ? 503 : 404};
  });
  CHECK(site.deliver(receiver.url(), 75)["pending"] == 1);
  is_down = false;
  CHECK(site.deliver(receiver.url(), 3, {"--attempts", "2"})["failed"][0]["attempts"] == 2);
}

TEST_CASE("only the server's confirmation settles a report") {
  const Sender site;
  FixtureServer receiver;
  const auto checksum = [](std::string_view bytes) {
    Hasher hasher;
    hasher.update(bytes);
    return "Repr-Digest: md5=:AA==:, sha-256=:" + to_base64(hasher.raw()) + ":";
  };
  SECTION("not another checksum") { take_blindly(receiver, {201, {checksum("other")}}); }
  SECTION("not a taken name") { take_blindly(receiver, {412}); }
  SECTION("not a redirect") { take_blindly(receiver, {307, {"Location: /elsewhere"}}); }
  SECTION("not a 2xx whose file reads back differently") {
    receiver.fallback([&](const Request& request) {
      if (request.method == "PUT") return Reply{201};
      return puts_at(receiver).empty() ? Reply{404} : Reply{200, {}, "cut"};
    });
  }
  CHECK(site.deliver(receiver.url(), 3)["outcome"] == "failed");
  CHECK(site.record("settled").is_null());

  take_blindly(receiver, {201, {checksum(read_bytes(site.report))}});
  CHECK(site.deliver(receiver.url(), 0, {"--retry-failed"})["sent"][0]["confirmed_by"] ==
        "checksum");
}

}  // namespace sitekeep::test
