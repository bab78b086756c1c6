#include <arpa/inet.h>
#include <poll.h>
#include <unistd.h>

#include <array>

#include "tests/common/net/fetching.hpp"

namespace sitekeep::net {

namespace {

/// Answers CONNECT with a tunnel to `port` on 127.0.0.1, whatever was asked for.
void tunnel_to(std::uint16_t port, test::Connection& client) {
  const int server = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (server < 0) return;
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  bool open = connect(server, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 &&
              client.write("HTTP/1.1 200 Connected\r\nVia: the proxy\r\n\r\n");
  std::array<pollfd, 2> ends{{{client.socket(), POLLIN, 0}, {server, POLLIN, 0}}};
  std::array<char, 16384> buffer{};
  while (open && poll(ends.data(), ends.size(), -1) > 0) {
    const std::size_t from = ends[0].revents != 0 ? 0 : 1;
    const auto size = recv(ends[from].fd, buffer.data(), buffer.size(), 0);
    open = size > 0 && send(ends[1 - from].fd, buffer.data(), size, MSG_NOSIGNAL) == size;
  }
  close(server);
}

/// Names no host, so the proxy's own loopback address is allowed only as the proxy.
ClientOptions behind(const FixtureServer& proxy) {
  auto options = loopback_options();
  options.named_hosts.clear();
  const auto url = "http://ann:p%40ssword@" + proxy.origin().substr(7);
  options.proxies = {.http = url, .https = url};
  return options;
}

}  // namespace

TEST_CASE("plain HTTP goes to the proxy in absolute form") {
  FixtureServer proxy;
  proxy.serve("http://site.test/a%2Fb?", "by proxy");
  CHECK(outcome(fetch_once("http://site.test/a%2Fb?", behind(proxy))) == "by proxy");
  CHECK(proxy.requests().at(0).header("Proxy-Authorization") == "Basic YW5uOnBAc3N3b3Jk");
}

TEST_CASE("HTTPS is tunnelled: the proxy sees no credential, and the record no CONNECT") {
  FixtureServer site{{.tls = true, .certificate_name = "site.test"}};
  site.serve("/page", "tunnelled");
  FixtureServer proxy;
  proxy.fallback_raw([&](const auto&, auto& connection) { tunnel_to(site.port(), connection); });
  auto options = behind(proxy);
  options.ca_file = site.ca_file();
  options.credentials = {.origins = {"http://site.test"}, .headers = {"X-Key: open-sesame"}};

  const auto exchange = fetch_once("https://site.test/page", options);

  CHECK(outcome(exchange) == "tunnelled");
  CHECK(exchange.request_head == site.requests().at(0).head);
  CHECK_THAT(exchange.request_head, Contains("open-sesame") && !Contains("Proxy-Authorization"));
  CHECK_THAT(exchange.response_head, !Contains("the proxy"));
  CHECK_FALSE(exchange.certificates.empty());
  CHECK_THAT(proxy.requests().at(0).head,
             Contains("CONNECT site.test:443 ") && !Contains("sesame"));
}

TEST_CASE("a proxy's failures are its own, and never show its password") {
  FixtureServer proxy;
  proxy.fallback([](const auto&) { return Reply{407, {}, "Who are you?"}; });
  for (const auto* url : {"http://site.test/", "https://site.test/"}) {
    CHECK_THAT(outcome(fetch_once(url, behind(proxy))),
               Contains("proxy: the proxy 127.0.0.1:") && Contains("user name and password"));
  }
  proxy.stop();
  CHECK_THAT(outcome(fetch_once("http://site.test/", behind(proxy))),
             Contains("proxy: could not connect to the proxy 127.0.0.1:") && !Contains("ssword"));
}

TEST_CASE("behind a proxy, literal private addresses and localhost are still refused") {
  const FixtureServer proxy;
  const FixtureServer inside{{.address = "127.0.0.2"}};
  for (const auto& url : {inside.url(), "http://localhost:" + std::to_string(proxy.port())}) {
    CHECK_THAT(outcome(fetch_once(url, behind(proxy))), Contains("private_address: "));
  }
  CHECK(proxy.requests().empty());
  CHECK(inside.requests().empty());
}

TEST_CASE("a host that bypasses the proxy meets the guard") {
  const FixtureServer proxy;
  const FixtureServer inside{{.address = "127.0.0.2"}};
  auto options = behind(proxy);
  options.proxies.exceptions = "127.0.0.0/8";
  CHECK_THAT(outcome(fetch_once(inside.url(), options)), Contains("private_address: "));
  options.named_hosts = {"127.0.0.2"};
  CHECK(fetch_once(inside.url(), options).status == 404);
  CHECK(inside.count("/") == 1);
  CHECK(proxy.requests().empty());
}

TEST_CASE("no_proxy covers names with their subdomains, ports, addresses and ranges") {
  const Proxies proxies{.http = "p",
                        .exceptions = "A.test, .b.test *.c.test,d.test:81,,10.0.0.0/8,::1"};
  const auto direct = [&](const std::string& host) {
    return proxies.proxy_for(get("http://" + host).url).empty();
  };
  for (const auto* host : {"a.test", "www.a.test", "a.test.", "b.test", "x.c.test", "d.test:81",
                           "10.2.3.4", "[::1]"}) {
    CHECK(direct(host));
  }
  for (const auto* host : {"aa.test", "d.test", "11.0.0.1", "[::2]"}) CHECK_FALSE(direct(host));
  CHECK(proxies.proxy_for(get("https://aa.test").url).empty());
}

}  // namespace sitekeep::net
