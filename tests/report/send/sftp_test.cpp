#include "tests/report/send/sender.hpp"
#include "tests/support/built_once.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::test {

namespace {

/// A report to deliver, with a known_hosts file of its own and the key for a shared server.
struct SftpSender : Sender {
  SftpSender() { flags = {"--ssh-key", sshd.key(), "--known-hosts", hosts, "--retry-failed"}; }

  [[nodiscard]] std::string line(const std::string& type) const {
    return sshd.known_host(type, sshd.port());
  }

  const Sshd& sshd = built_once<Sshd>();
  std::string url = sshd.url(sshd.port());
  std::filesystem::path hosts = dir / "hosts";
};

}  // namespace

TEST_CASE("SFTP trusts only the host's keys in known_hosts") {
  if (!find_program("sshd")) SKIP("OpenSSH's server is not installed");
  const SftpSender site;
  write_bytes(site.hosts, site.sshd.known_host("ed25519", 1));
  CHECK_THAT(site.deliver(site.url, 2)["error"], Catch::Contains("has no key for"));
  write_bytes(site.hosts, site.line("ed25519") + "@revoked " + site.line("ed25519"));
  CHECK_THAT(site.deliver(site.url, 2)["error"], Catch::Contains("has no key for"));
  write_bytes(site.hosts, site.line("user"));
  CHECK_THAT(failure_in(site.deliver(site.url, 3)), Catch::Contains("is not the one in"));
  write_bytes(site.hosts, site.line("rsa"));
  CHECK_THAT(failure_in(site.deliver(site.url, 3)), Catch::Contains("no Ed25519 or ECDSA key"));
  CHECK(read_tree(site.sshd.folder()).empty());
}

TEST_CASE("SFTP accepts a server that has only the second best of its listed keys") {
  if (!find_program("sshd")) SKIP("OpenSSH's server is not installed");
  const SftpSender site;
  const Sshd older{"HostKeyAlgorithms ecdsa-sha2-nistp256\n"};
  write_bytes(site.hosts,
              older.known_host("ed25519", older.port()) + older.known_host("ecdsa", older.port()));
  site.deliver(older.url(older.port()), 0, {"--ssh-key", older.key()});
}

TEST_CASE("SFTP says when it shares no key exchange with the server") {
  if (!find_program("sshd")) SKIP("OpenSSH's server is not installed");
  const SftpSender site;
  const Sshd newer{"KexAlgorithms sntrup761x25519-sha512@openssh.com\n"};
  write_bytes(site.hosts, newer.known_host("ed25519", newer.port()));
  CHECK_THAT(failure_in(site.deliver(newer.url(newer.port()), 3)),
             Catch::Contains("no key exchange"));
}

TEST_CASE("SFTP names a refused key and an absent folder, and leaves nothing on the server") {
  if (!find_program("sshd")) SKIP("OpenSSH's server is not installed");
  const SftpSender site;
  write_bytes(site.hosts, site.line("ecdsa"));
  const auto stranger = site.sshd.key().parent_path() / "ed25519";
  CHECK_THAT(failure_in(site.deliver(site.url, 3, {"--ssh-key", stranger})),
             Catch::Contains("did not let"));
  CHECK_THAT(failure_in(site.deliver(site.url + "/absent", 3)), Catch::Contains("no such folder"));
  CHECK(read_tree(site.sshd.folder()).empty());
}

TEST_CASE("SFTP delivers to an oddly named folder below home, with a hashed known_hosts") {
  if (!find_program("sshd")) SKIP("OpenSSH's server is not installed");
  const SftpSender site;
  // As ssh keeps it on Debian: hashed, and with other hosts and types first.
  write_bytes(site.hosts,
              site.sshd.known_host("ed25519", 1) + site.line("rsa") + site.line("ecdsa"));
  REQUIRE(run_process({"ssh-keygen", "-H", "-f", site.hosts}).exit_code == 0);
  // Beside the server's folder(), which other cases expect to be empty.
  const auto odd = site.sshd.folder().parent_path() / "a \"b\" 100% 한글";
  create_directory(odd);
  site.deliver(site.url.substr(0, site.url.find('/', 7)) + "/~/a \"b\" 100%25 한글");
  CHECK((read_tree(odd) == site.reports()));
}

}  // namespace sitekeep::test
