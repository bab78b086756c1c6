#include "tests/common/net/fetching.hpp"
#include "tests/support/process.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::net {

namespace {

ClientOptions trusting(const FixtureServer& site) {
  auto options = loopback_options();
  options.ca_file = site.ca_file();
  return options;
}

ClientOptions signed_in(FixtureServer& site) {
  auto options = trusting(site);
  const auto identity = site.authority().issue("auditor");
  options.credentials = {.origins = {site.origin()},
                         .client_certificate = identity.certificate,
                         .client_key = identity.key};
  return options;
}

}  // namespace

TEST_CASE("a site with a private authority is fetched, and its chain is given once") {
  FixtureServer site{{.tls = true}};
  site.serve("/", "secure");
  Client client{trusting(site)};

  const auto first = client.fetch(get(site.url()));
  const auto second = client.fetch(get(site.url()));

  CHECK(outcome(first) == "secure");
  REQUIRE(first.certificates.size() == 2);
  CHECK(first.certificates.back() == test::read_bytes(site.ca_file()));
  CHECK(outcome(second) == "secure");
  CHECK(second.certificates.empty());
}

TEST_CASE("the user's authority is trusted in addition to the system's") {
  FixtureServer public_site{{.tls = true}};
  FixtureServer private_site{{.tls = true}};
  setenv("SSL_CERT_FILE", public_site.ca_file().c_str(), 1);
  Client client{trusting(private_site)};
  CHECK(client.fetch(get(public_site.url())).status == 404);
  CHECK(client.fetch(get(private_site.url())).status == 404);
  unsetenv("SSL_CERT_FILE");
}

TEST_CASE("each fault of a certificate is named, and no request is sent") {
  FixtureServer stranger{{.tls = true}};
  FixtureServer expired{{.tls = true, .certificate_days_left = -1}};
  FixtureServer misnamed{{.tls = true, .certificate_name = "other.test"}};

  CHECK_THAT(outcome(fetch_once(stranger.url())),
             Contains("tls_certificate: ") && Contains("--ca-file"));
  CHECK_THAT(outcome(fetch_once(expired.url(), trusting(expired))), Contains("has expired"));
  CHECK_THAT(outcome(fetch_once(misnamed.url(), trusting(misnamed))), Contains("another name"));
  CHECK(stranger.count("/") + expired.count("/") + misnamed.count("/") == 0);
}

TEST_CASE("HTTPS to a plain server is a failed handshake") {
  const FixtureServer site;
  CHECK_THAT(outcome(fetch_once("https" + site.url().substr(4))),
             Contains("tls_handshake: 127.0.0.1 does not speak HTTPS"));
}

TEST_CASE("a close without a TLS farewell ends a body, unless more was announced") {
  FixtureServer site{{.tls = true}};
  site.serve_raw("/open", "HTTP/1.0 200 OK\r\n\r\nall");
  site.serve_raw("/cut", "HTTP/1.0 200 OK\r\nContent-Length: 9\r\n\r\nall");
  CHECK(outcome(fetch_once(site.url("/open"), trusting(site))) == "all");
  CHECK_THAT(outcome(fetch_once(site.url("/cut"), trusting(site))), Contains("3 of 9 bytes"));
}

TEST_CASE("a client certificate goes to its origins only") {
  FixtureServer site{{.tls = true, .require_client_certificate = true}};
  site.serve("/", "inside");
  auto options = signed_in(site);
  CHECK(outcome(fetch_once(site.url(), options)) == "inside");

  // The certificate would satisfy `site`, but is now meant for `other`.
  const FixtureServer other{{.tls = true}};
  const test::TempDir dir;
  options.ca_file = dir / "both.pem";
  test::write_bytes(options.ca_file,
                    test::read_bytes(site.ca_file()) + test::read_bytes(other.ca_file()));
  options.credentials.origins = {other.origin()};
  Client client{options};
  CHECK(client.fetch(get(other.url())).status == 404);
  CHECK_THAT(outcome(client.fetch(get(site.url()))), Contains("requires a client certificate"));
  CHECK(site.count("/") == 1);
}

TEST_CASE("client certificates load in each usual form, and a wrong password is named") {
  if (!test::find_program("openssl")) SKIP("openssl is not installed");
  FixtureServer site{{.tls = true, .require_client_certificate = true}};
  auto options = signed_in(site);
  auto& credentials = options.credentials;
  const std::string certificate = credentials.client_certificate;
  const std::string key = credentials.client_key;
  const test::TempDir dir;
  const std::string made = dir / "made";
  const auto openssl = [&](std::vector<std::string> argv) {
    argv.insert(argv.begin(), "openssl");
    argv.insert(argv.end(), {"-out", made, "-passout", "pass:open sesame"});
    REQUIRE(test::run_process(argv).exit_code == 0);
    CHECK_THROWS_WITH(Client{options}, Contains("password is wrong or missing"));
    credentials.client_key_password = "open sesame";
  };

  SECTION("an encrypted key") {
    credentials.client_key = made;
    openssl({"pkey", "-in", key, "-aes256"});
  }
  SECTION("PKCS #12") {
    credentials = {.origins = credentials.origins, .client_certificate = made};
    openssl({"pkcs12", "-export", "-in", certificate, "-inkey", key});
  }
  SECTION("one PEM file, with a byte order mark") {
    test::write_bytes(made, "\xef\xbb\xbf" + test::read_bytes(key) + test::read_bytes(certificate));
    credentials = {.origins = credentials.origins, .client_certificate = made};
  }
  CHECK(fetch_once(site.url(), options).status == 404);
}

TEST_CASE("unusable TLS files are refused before any request") {
  FixtureServer site{{.tls = true}};
  auto options = signed_in(site);
  std::string expected;
  SECTION("a missing authority") {
    options.ca_file += ".gone";
    expected = "ca.pem.gone: No such file";
  }
  SECTION("a key in place of an authority") {
    options.ca_file = options.credentials.client_key;
    expected = "no certificate in it";
  }
  SECTION("someone else's key") {
    options.credentials.client_key = site.authority().issue("other").key;
    expected = "does not belong";
  }
  CHECK_THROWS_AS(Client{options}, std::invalid_argument);
  CHECK_THROWS_WITH(Client{options}, Contains(expected));
}

}  // namespace sitekeep::net
