#pragma once

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <sstream>

#include "tests/report/send/servers.hpp"
#include "tests/support/certificates.hpp"

namespace sitekeep::test {

/// aiosmtpd, whose mails Python's own parser reads. Until mend(), it answers with status NNN to the
/// mailbox refuseNNN@, and to a mail that says "cheap pills NNN".
struct MailServer : Daemon {
  MailServer(const std::string& mode, TestAuthority& authority) {
    const auto identity = authority.issue("127.0.0.1");
    start({"/usr/bin/python3",
           std::string{SITEKEEP_SOURCE_DIR} + "/tests/report/send/mail_server.py",
           std::to_string(port()), mode, identity.certificate, identity.key});
  }

  [[nodiscard]] static bool is_installed() {
    return run_process({"/usr/bin/python3", "-c", "import aiosmtpd"}).exit_code == 0;
  }

  [[nodiscard]] std::string url(const std::string& start) const {
    return fmt::format("{}127.0.0.1:{}/?to=a+b@example.org,c@example.org", start, port());
  }

  void mend() const { write_bytes(folder() / "mended", ""); }

  [[nodiscard]] std::vector<nlohmann::json> mails() const {
    std::vector<nlohmann::json> all;
    std::istringstream lines{exists(folder() / "mails") ? read_bytes(folder() / "mails") : ""};
    for (std::string line; std::getline(lines, line);) all.push_back(nlohmann::json::parse(line));
    return all;
  }

  /// Throws unless there is exactly one.
  [[nodiscard]] nlohmann::json only_mail() const {
    return nlohmann::json::parse(read_bytes(folder() / "mails"));
  }
};

}  // namespace sitekeep::test
