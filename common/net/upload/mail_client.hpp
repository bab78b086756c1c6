#pragma once

#include <filesystem>
#include <string>
#include <string_view>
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

/// Hands a whole message to the server, for all recipients or none. With a user, TLS is required.
/// Throws RemoteError, which is lasting only if the server refuses this very message.
void send_mail(const MailRoute& route, std::string_view message);

}  // namespace sitekeep::net
