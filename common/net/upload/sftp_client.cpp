#include "common/net/upload/sftp_client.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <set>

#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "common/net/credential_file.hpp"
#include "common/net/upload/known_hosts.hpp"
#include "common/net/upload/remote_transfer.hpp"
#include "common/web/url/percent_encoding.hpp"

namespace sitekeep::net {
namespace {

std::string descriptor_path(int descriptor) { return fmt::format("/proc/self/fd/{}", descriptor); }

/// libcurl takes known hosts only from a file, and asks the server for the type of its first line.
/// So there is a file for each type, and last an empty one, with which it asks for any.
std::vector<File> known_keys_files(const SftpOptions& options) {
  const std::string host{trim(options.host, "[]")};
  const auto name = options.port == 22 ? host : fmt::format("[{}]:{}", host, options.port);
  auto keys = known_keys_of(read_credential_file(options.known_hosts), name);
  if (keys.empty()) {
    throw std::invalid_argument{
        fmt::format("{} has no key for {}; add it with ssh or ssh-keyscan, and check its "
                    "fingerprint",
                    options.known_hosts.string(), name)};
  }
  keys.emplace_back();
  std::vector<File> files;
  for (const auto& lines : keys) {
    const int memory = memfd_create("known_hosts", MFD_CLOEXEC);
    if (memory < 0) throw_errno(options.known_hosts, "copy");
    files.push_back(File::open_to_append(descriptor_path(memory)));
    close(memory);
    files.back().write(lines);
  }
  return files;
}

bool found_no_common_algorithm(std::string_view detail) {
  return detail.find("Unable to exchange encryption keys") != std::string_view::npos;
}

/// Names what was offered, since the server does not say what was wrong with it.
std::string refused_login(const SftpOptions& options) {
  const auto refusal = fmt::format("{} did not let {} in", options.host, options.user);
  if (!options.key.empty()) {
    return fmt::format(
        "{} with the key {}{}. Ask whether the server has that key's public half for this user. "
        "An encrypted key also needs the right --ssh-key-password, and an RSA key may not work",
        refusal, options.key.string(), options.password.empty() ? "" : ", nor with the password");
  }
  if (!options.password.empty())
    return refusal + " with the password. If the server takes only keys, give --ssh-key";
  return refusal + "; give a password, or an Ed25519 or ECDSA key with --ssh-key";
}

/// As an argument of one of libcurl's SFTP commands, where a relative path counts from home.
std::string sftp_argument(std::string_view path) {
  if (path.starts_with("/~/")) path.remove_prefix(3);
  std::string quoted = "\"";
  for (const char c : path) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

}  // namespace

struct SftpClient::State {
  struct Call {
    std::string path = "/";
    ByteSink download;
    std::optional<Upload> upload;
    std::string command;
    std::chrono::milliseconds timeout{0};
    bool names_only = false;
  };

  explicit State(SftpOptions given)
      : options{std::move(given)}, known_keys{known_keys_files(options)} {
    if (!options.key.empty()) static_cast<void>(read_credential_file(options.key));
  }

  static int on_host_key(CURL*, const curl_khkey*, const curl_khkey*, curl_khmatch match,
                         void* self) {
    static_cast<State*>(self)->key_matches = match == CURLKHMATCH_OK;
    return match == CURLKHMATCH_OK ? CURLKHSTAT_FINE : CURLKHSTAT_REJECT;
  }

  void set_up(const Call& call) {
    const auto set = [&](CURLoption option, auto value) {
      set_option(handle.get(), option, value);
    };
    auto url = fmt::format("sftp://{}:{}", options.host, options.port);
    web::append_percent_encoded(url, call.path, web::kPathSet.with("%;"));
    set(CURLOPT_URL, url.c_str());
    set(CURLOPT_PROTOCOLS_STR, "sftp");
    set(CURLOPT_PROXY, "");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_QUICK_EXIT, 1L);
    set(CURLOPT_BUFFERSIZE, 500'000L);
    set(CURLOPT_NOBODY, call.download || call.upload ? 0L : 1L);
    set(CURLOPT_DIRLISTONLY, call.names_only ? 1L : 0L);
    const auto stall = std::min<std::chrono::seconds>(options.stall_timeout, std::chrono::days{24});
    set(CURLOPT_TIMEOUT_MS, static_cast<long>(call.timeout.count()));
    set(CURLOPT_CONNECTTIMEOUT, static_cast<long>(stall.count()));
    set(CURLOPT_LOW_SPEED_TIME, static_cast<long>(stall.count()));
    set(CURLOPT_LOW_SPEED_LIMIT, 100L);
    set(CURLOPT_SSH_KNOWNHOSTS, descriptor_path(known_keys.at(key_type).descriptor()).c_str());
    set(CURLOPT_SSH_KEYFUNCTION, on_host_key);
    set(CURLOPT_SSH_KEYDATA, this);
    set(CURLOPT_USERNAME, options.user.c_str());
    set(CURLOPT_PASSWORD, options.password.c_str());
    set(CURLOPT_SSH_PRIVATE_KEYFILE, options.key.c_str());
    set(CURLOPT_KEYPASSWD, options.key_password.c_str());
    long methods = options.key.empty() ? CURLSSH_AUTH_AGENT : CURLSSH_AUTH_PUBLICKEY;
    if (!options.password.empty()) methods |= CURLSSH_AUTH_PASSWORD | CURLSSH_AUTH_KEYBOARD;
    set(CURLOPT_SSH_AUTH_TYPES, methods);
  }

  /// False if the file to download is not there.
  bool perform(const Call& call) {
    const ByteSink received = call.download ? call.download : [](std::string_view) {};
    for (;; ++key_type) {
      set_up(call);
      RemoteTransfer transfer{handle.get(), received, options.progress};
      if (call.upload) transfer.send(*call.upload);
      if (!call.command.empty()) transfer.set_lines(CURLOPT_QUOTE, {call.command});
      const auto code = transfer.perform();
      if (code == CURLE_OK) return true;
      if (code == CURLE_REMOTE_FILE_NOT_FOUND && call.download) return false;
      const bool last = key_type + 1 == known_keys.size();
      if (!last && found_no_common_algorithm(transfer.detail())) continue;
      if (last) key_type = 0;
      throw error_for(code, transfer.detail(), last);
    }
  }

  [[nodiscard]] RemoteError error_for(CURLcode code, std::string_view detail, bool any_key) const {
    using enum RemoteError::Kind;
    if (found_no_common_algorithm(detail)) {
      return {
          lasting,
          fmt::format("{} and libssh2 have no key exchange, cipher or type of host key in common",
                      options.host)};
    }
    if (key_matches == false && any_key) {
      return {lasting, fmt::format("{} offers no Ed25519 or ECDSA key that is in {}", options.host,
                                   options.known_hosts.string())};
    }
    if (key_matches == false) {
      return {
          lasting,
          fmt::format("the key that {} shows is not the one in {}. Another machine may be posing "
                      "as the server, so ask its administrator before you change that file",
                      options.host, options.known_hosts.string())};
    }
    if (code == CURLE_LOGIN_DENIED) return {lasting, refused_login(options)};
    if (code == CURLE_REMOTE_FILE_NOT_FOUND) return {lasting, "the server has no such folder"};
    return {code == CURLE_REMOTE_ACCESS_DENIED ? lasting : transient,
            "SFTP: " + printable(detail.empty() ? curl_easy_strerror(code) : detail)};
  }

  SftpOptions options;
  std::vector<File> known_keys;
  std::size_t key_type = 0;         ///< Which of them is being tried.
  std::optional<bool> key_matches;  ///< Of the last key that the server showed.
  EasyHandle handle{curl_easy_init()};
};

SftpClient::SftpClient(SftpOptions options) : state_{std::make_unique<State>(std::move(options))} {}

SftpClient::~SftpClient() = default;

void SftpClient::probe(std::chrono::milliseconds timeout) {
  state_->handle.reset(curl_easy_init());  // An open connection would prove nothing.
  state_->key_matches.reset();
  try {
    state_->perform({.timeout = timeout});
  } catch (const RemoteError& error) {
    if (!state_->key_matches.has_value() && error.kind == RemoteError::Kind::transient) throw;
  }
}

bool SftpClient::download(const std::string& path, const ByteSink& sink) {
  return state_->perform({.path = path, .download = sink});
}

std::vector<std::string> SftpClient::list(const std::string& folder) {
  const auto listing = [&](bool names_only) {
    std::string text;
    state_->perform({.path = folder,
                     .download = [&](std::string_view piece) { text += piece; },
                     .names_only = names_only});
    return text;
  };
  // Only the long form tells folders from files. Servers agree on no more than its first letter,
  // and that the name comes last.
  const auto long_form = listing(false);
  std::set<std::string_view> folders;
  for (auto line : split(long_form, '\n')) {
    if (!line.starts_with('d')) continue;
    while (line.find(' ') != std::string_view::npos)
      folders.insert(line = line.substr(line.find(' ') + 1));
  }
  std::vector<std::string> names;
  const auto short_form = listing(true);
  for (const auto name : split(short_form, '\n')) {
    if (!name.empty() && name != "." && name != "..")
      names.push_back(std::string{name} + (folders.contains(name) ? "/" : ""));
  }
  return names;
}

bool SftpClient::has_folder(const std::string& folder) {
  return state_->perform({.path = folder, .download = [](std::string_view) {}, .names_only = true});
}

void SftpClient::upload(const std::string& path, const Upload& upload) {
  state_->perform({.path = path, .upload = upload});
}

void SftpClient::rename(const std::string& from, const std::string& to) {
  state_->perform({.command = fmt::format("rename {} {}", sftp_argument(from), sftp_argument(to))});
}

void SftpClient::remove(const std::string& path) {
  state_->perform({.command = "*rm " + sftp_argument(path)});
}

void SftpClient::make_folder(const std::string& path) {
  state_->perform({.command = "*mkdir " + sftp_argument(path)});
}

}  // namespace sitekeep::net
