#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "common/base/progress.hpp"
#include "common/net/upload/remote.hpp"

namespace sitekeep::net {

struct SftpOptions {
  std::string host;  ///< An IPv6 address has its brackets.
  std::uint16_t port = 22;
  std::string user;
  std::string password;
  std::filesystem::path key;  ///< Or empty.
  std::string key_password;
  std::filesystem::path known_hosts;
  std::chrono::seconds stall_timeout{60};
  Progress progress;
};

/// Files on an SFTP server whose key is in known_hosts, over one connection and without a proxy. A
/// path is absolute, or starts with "/~/", and holds no control character. Each call throws
/// RemoteError. Not thread-safe.
class SftpClient {
 public:
  /// Contacts nobody. Throws std::invalid_argument if a file is unusable, or the host is unknown.
  explicit SftpClient(SftpOptions options);
  ~SftpClient();

  /// Returns if the server shows a key, of any kind, within `timeout`.
  void probe(std::chrono::milliseconds timeout);
  /// False if there is no such file.
  [[nodiscard]] bool download(const std::string& path, const ByteSink& sink);
  /// The names in `folder`, which ends in a slash, as those of its folders do. None if it is
  /// absent.
  [[nodiscard]] std::vector<std::string> list(const std::string& folder);
  /// `folder` ends in a slash.
  [[nodiscard]] bool has_folder(const std::string& folder);
  /// Replaces any file at `path`.
  void upload(const std::string& path, const Upload& upload);
  /// By version 3 of the protocol, this fails if `to` exists.
  void rename(const std::string& from, const std::string& to);
  /// These two do nothing if the server refuses.
  void remove(const std::string& path);
  void make_folder(const std::string& path);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sitekeep::net
