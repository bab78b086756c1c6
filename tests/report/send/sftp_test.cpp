#include "tests/report/send/sender.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::test {

TEST_CASE("SFTP trusts only the host's keys in known_hosts") {
  if (!find_program("sshd")) SKIP("OpenSSH's server is not installed");
  Sender site;
  const Sshd sshd;
  const auto url = sshd.url(sshd.port());
  const auto hosts = site.dir / "hosts";
  const auto line = [&](const std::string& type) { return sshd.known_host(type, sshd.port()); };
  site.flags = {"--ssh-key", sshd.key(), "--known-hosts", hosts, "--retry-failed"};

  write_bytes(hosts, sshd.known_host("ed25519", 1));
  CHECK_THAT(site.deliver(url, 2)["error"], Catch::Contains("has no key for"));
  write_bytes(hosts, line("ed25519") + "@revoked " + line("ed25519"));
  CHECK_THAT(site.deliver(url, 2)["error"], Catch::Contains("has no key for"));
  write_bytes(hosts, line("user"));
  CHECK_THAT(failure_in(site.deliver(url, 3)), Catch::Contains("is not the one in"));
  write_bytes(hosts, line("rsa"));
  CHECK_THAT(failure_in(site.deliver(url, 3)), Catch::Contains("no Ed25519 or ECDSA key"));

  // The server has no key of the best type that is listed.
  const Sshd older{"HostKeyAlgorithms ecdsa-sha2-nistp256\n"};
  write_bytes(hosts,
              older.known_host("ed25519", older.port()) + older.known_host("ecdsa", older.port()));
  site.deliver(older.url(older.port()), 0, {"--ssh-key", older.key()});
  const Sshd newer{"KexAlgorithms sntrup761x25519-sha512@openssh.com\n"};
  write_bytes(hosts, newer.known_host("ed25519", newer.port()));
  CHECK_THAT(failure_in(site.deliver(newer.url(newer.port()), 3)),
             Catch::Contains("no key exchange"));

  // As ssh keeps it on Debian: hashed, and with other hosts and types first.
  write_bytes(hosts, sshd.known_host("ed25519", 1) + line("rsa") + line("ecdsa"));
  REQUIRE(run_process({"ssh-keygen", "-H", "-f", hosts}).exit_code == 0);
  const auto stranger = sshd.key().parent_path() / "ed25519";
  CHECK_THAT(failure_in(site.deliver(url, 3, {"--ssh-key", stranger})),
             Catch::Contains("did not let"));
  CHECK_THAT(failure_in(site.deliver(url + "/absent", 3)), Catch::Contains("no such folder"));
  CHECK(read_tree(sshd.folder()).empty());

  const auto odd = sshd.folder() / "a \"b\" 100% 한글";
  create_directory(odd);
  site.deliver(url.substr(0, url.find('/', 7)) + "/~/in/a \"b\" 100%25 한글");
  CHECK((read_tree(odd) == site.reports()));
}

}  // namespace sitekeep::test
