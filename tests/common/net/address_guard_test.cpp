#include "common/net/address_guard.hpp"

#include "common/net/retry_hints.hpp"
#include "tests/common/net/fetching.hpp"

namespace sitekeep::net {

TEST_CASE("the private ranges end where their standards say") {
  for (const auto* text : {"0.0.0.0",
                           "10.0.0.0",
                           "10.255.255.255",
                           "100.64.0.0",
                           "100.127.255.255",
                           "127.0.0.1",
                           "169.254.0.1",
                           "172.16.0.0",
                           "172.31.255.255",
                           "192.168.0.1",
                           "198.19.0.1",
                           "224.0.0.1",
                           "255.255.255.255",
                           "::",
                           "::1",
                           "fc00::1",
                           "fdff::1",
                           "fe80::1",
                           "fec0::1",
                           "ff02::1",
                           "::ffff:10.0.0.1",
                           "::10.0.0.1",
                           "64:ff9b::127.0.0.1",
                           "64:ff9b:1::1",
                           "2002:c0a8:1::1"}) {
    CAPTURE(text);
    CHECK(is_private_address(IpAddress::parse(text).value()));
  }
  for (const auto* text :
       {"1.0.0.0", "9.255.255.255", "11.0.0.0", "100.63.255.255", "100.128.0.0", "128.0.0.0",
        "169.255.0.0", "172.15.255.255", "172.32.0.0", "192.169.0.0", "223.255.255.255", "2600::1",
        "::ffff:11.0.0.1", "64:ff9b::11.0.0.1", "2002:b00:1::1"}) {
    CAPTURE(text);
    CHECK_FALSE(is_private_address(IpAddress::parse(text).value()));
  }
}

TEST_CASE("a host is judged in whichever spelling its URL had") {
  const auto is_private = [](const std::string& host) {
    return is_private_host(get("http://" + host).url.hostname());
  };
  for (const auto* host :
       {"0x7f.1", "2130706433", "[::FFFF:7f00:1]", "LOCALHOST.", "a.localhost"}) {
    CHECK(is_private(host));
  }
  for (const auto* host : {"localhost.test", "notlocalhost", "10.test"})
    CHECK_FALSE(is_private(host));
}

TEST_CASE("a loopback address is reached only if its host was named, or all are allowed") {
  FixtureServer inside{{.address = "127.0.0.2"}};
  inside.serve("/", "intranet");
  auto options = loopback_options();

  const auto refused = fetch_once(inside.url(), options);
  CHECK_THAT(outcome(refused), Contains("private_address: 127.0.0.2 is") && Contains("--allow-"));
  CHECK_FALSE(is_transient(refused));
  CHECK(inside.requests().empty());

  SECTION("named") { options.named_hosts.emplace_back("127.0.0.2"); }
  SECTION("allowed") { options.allow_private = true; }
  CHECK(outcome(fetch_once(inside.url(), options)) == "intranet");
}

TEST_CASE("a name is judged by where it resolves, even with a connection to there at hand") {
  const FixtureServer site;
  Client client{loopback_options()};
  REQUIRE(client.fetch(get(site.url())).status == 404);
  CHECK_THAT(outcome(client.fetch(get("http://localhost:" + std::to_string(site.port())))),
             Contains("private_address: localhost ("));
  CHECK(site.requests().size() == 1);
}

}  // namespace sitekeep::net
