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
};

/// Hands the mail to the server, and returns how many recipients that has refused; the others get
/// it. With a user, TLS is required. Throws RemoteError, which is lasting only if the server
/// refuses this very message.
[[nodiscard]] std::size_t send_mail(const MailRoute& route, const Mail& mail);

}  // namespace sitekeep::net
