#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace sitekeep::net {

struct MailRoute {
  std::string server;  ///< As "smtps://mail.example.org:465".
  std::string user;
  std::string password;
  std::string from;
  std::vector<std::string> to;
  std::filesystem::path ca_file;
};

/// All in UTF-8.
struct Mail {
  std::string id;       ///< The same for each attempt, which lets a mailbox drop a second copy.
  std::string subject;  ///< One line.
  std::string text;
  std::string html;  ///< Says the same as `text`.
  /// The places in MailRoute::to of those who still lack it. Empty for all.
  std::vector<std::size_t> owed;
};

/// What a server that takes mail from us has made of one.
struct MailOutcome {
  std::vector<std::size_t> owed;  ///< As in Mail: those who have not got it. Empty if all have.
  bool may_pass = false;          ///< Whether some of them may get it later.
  std::string cause;
};

/// Hands the mail to the server. With a user, TLS is required. Throws a transient RemoteError if
/// the server cannot be reached, or would take no mail at all from this sender.
[[nodiscard]] MailOutcome send_mail(const MailRoute& route, const Mail& mail);

}  // namespace sitekeep::net
