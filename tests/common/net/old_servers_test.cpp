#include <thread>

#include "common/base/digest.hpp"
#include "tests/common/net/fetching.hpp"
#include "tests/support/process.hpp"

namespace sitekeep::net {

namespace {

/// `openssl s_server`, with a certificate from an intermediate authority that it does not send.
class OpensslServer {
 public:
  explicit OpensslServer(const std::vector<std::string>& flags) {
    issue("root", {});
    issue("middle", {"-CA", "root.pem", "-CAkey", "root.key"});
    issue("site",
          {"-CA", "middle.pem", "-CAkey", "middle.key", "-addext", "subjectAltName=IP:127.0.0.1",
           "-addext", "authorityInfoAccess=caIssuers;URI:" + issuer.url("/middle")});
    issuer.serve("/middle", test::read_bytes(folder / "middle.pem"));
    std::vector<std::string> argv{"openssl", "s_server", "-www", "-accept", "127.0.0.1:0",
                                  "-cert",   "site.pem", "-key", "site.key"};
    argv.insert(argv.end(), flags.begin(), flags.end());
    process_.emplace(argv, test::ProcessOptions{.cwd = folder.path()});
    while (!process_->out().ends_with('\n') ||
           process_->out().find("ACCEPT") == std::string::npos) {
      REQUIRE(process_->running());
      std::this_thread::sleep_for(std::chrono::milliseconds{10});
    }
    const auto out = process_->out();
    url = "https://127.0.0.1:" + std::to_string(std::stoi(out.substr(out.rfind(':') + 1))) + "/";
    options.ca_file = folder / "root.pem";
  }

  test::TempDir folder;
  FixtureServer issuer;
  std::string url;
  ClientOptions options = loopback_options();

 private:
  void issue(const std::string& name, std::vector<std::string> argv) const {
    argv.insert(argv.begin(), {"openssl", "req", "-x509", "-nodes", "-newkey", "ec", "-pkeyopt",
                               "ec_paramgen_curve:P-256", "-subj", "/CN=" + name, "-keyout",
                               name + ".key", "-out", name + ".pem"});
    const auto result = test::run_process(argv, {.cwd = folder.path()});
    INFO(result.err);
    REQUIRE(result.exit_code == 0);
  }

  std::optional<test::Process> process_;
};

}  // namespace

TEST_CASE("a missing intermediate certificate is fetched, and is not trusted by itself") {
  const OpensslServer site{{}};

  CHECK(fetch_once(site.url, site.options).status == 200);
  CHECK(site.issuer.count("/middle") == 1);
  CHECK_THAT(outcome(fetch_once(site.url)), Contains("tls_certificate: "));
}

TEST_CASE("outdated encryption is named with the flag that accepts it") {
  OpensslServer site{{"-tls1", "-cipher", "DEFAULT@SECLEVEL=0"}};

  CHECK_THAT(outcome(fetch_once(site.url, site.options)),
             Contains("tls_outdated: ") && Contains("--allow-outdated-tls"));
  site.options.outdated_tls = true;
  CHECK(fetch_once(site.url, site.options).status == 200);
}

TEST_CASE("a site that offers only NTLM gets the three steps of its handshake") {
  FixtureServer site;
  site.handle("/", [](const test::Request& request) {
    const auto sent = request.header("Authorization");
    if (sent.starts_with("NTLM TlRMTVNTUAAD")) return Reply{200, {}, "inside"};
    // The shortest challenge: no target, the flags for Unicode and NTLM, and a nonce.
    const std::string challenge{"NTLMSSP\0\2\0\0\0\0\0\0\0\0\0\0\0\1\2\0\0noncenon", 32};
    const auto step = sent.starts_with("NTLM ") ? " " + to_base64(challenge) : "";
    return Reply{401, {"WWW-Authenticate: NTLM" + step}, "outside"};
  });
  auto options = loopback_options();
  options.credentials = {.origins = {site.origin()}, .basic_auth = "ann:pass"};

  const auto exchange = fetch_once(site.url(), options);

  CHECK(exchange.status == 200);
  CHECK(body_of(exchange) == "inside");
}

}  // namespace sitekeep::net
