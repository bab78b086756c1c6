#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "common/base/digest.hpp"
#include "common/base/text.hpp"
#include "common/net/destinations/destination_kinds.hpp"
#include "common/net/upload/sftp_client.hpp"

namespace sitekeep::net {
namespace {

class SftpDestination : public Store {
 public:
  SftpDestination(const SftpOptions& options, std::string folder)
      : server_{fmt::format("sftp://{}@{}:{}", options.user, options.host, options.port)},
        folder_{std::move(folder)},
        client_{options} {}

  [[nodiscard]] std::string name() const override { return server_ + folder_; }

  void check_health(bool) override { client_.probe(kHealthTimeout); }

  bool check_access() override {
    if (client_.has_folder(folder_)) return true;
    throw RemoteError{RemoteError::Kind::lasting,
                      "the server has no such folder, and sitekeep does not create it. If the "
                      "address is right, create the folder on the server"};
  }

  Receipt put(const OutgoingFile& file) override {
    const auto path = folder_ + file.name;
    // The same at each attempt, so that a killed one leaves nothing for good; and another for a
    // copy of the archive, whose outbox has a lock of its own.
    const auto name_start = path.rfind('/') + 1;
    const auto part =
        fmt::format("{}.{}.{}.part", path.substr(0, name_start), path.substr(name_start),
                    sha256_hex(file.source.path().parent_path().native()).substr(0, 8));
    const auto holding = read_back(file, path);
    if (holding != Holding::nothing) client_.remove(part);
    if (is_there(file, holding)) return {Receipt::Proof::read_back, true};
    for (auto slash = path.find('/', folder_.size()); slash != std::string::npos;
         slash = path.find('/', slash + 1))
      client_.make_folder(path.substr(0, slash));
    client_.upload(part, file.whole());
    if (read_back(file, part) != Holding::same) {
      client_.remove(part);
      throw garbled_copy();
    }
    if (holding == Holding::other) remove(file.name);
    client_.rename(part, path);
    return {Receipt::Proof::read_back};
  }

  bool get(const std::string& name, const ByteSink& sink) override {
    return client_.download(folder_ + name, sink);
  }

  std::vector<Listed> list(const std::string& folder) override {
    std::vector<Listed> names;
    for (const auto& name : client_.list(folder_ + folder)) names.push_back({folder + name});
    std::ranges::sort(names);
    return names;
  }

  void remove(const std::string& name) override {
    client_.remove(folder_ + name);
    if (get(name, [](std::string_view) {}))
      throw RemoteError{RemoteError::Kind::lasting, "the server refuses to delete it"};
  }

 private:
  Holding read_back(const OutgoingFile& file, const std::string& path) {
    return compare_with(file, [&](const auto& sink) { return client_.download(path, sink); });
  }

  std::string server_;
  std::string folder_;
  SftpClient client_;
};

/// `chosen`, or else the first of `names` that ~/.ssh holds, or else an empty path.
std::filesystem::path ssh_file(const std::filesystem::path& chosen,
                               std::initializer_list<std::string_view> names) {
  const char* const home = std::getenv("HOME");
  if (!chosen.empty() || home == nullptr) return chosen;
  for (const auto name : names) {
    auto path = std::filesystem::path{home} / ".ssh" / name;
    if (std::error_code absent; exists(path, absent)) return path;
  }
  return {};
}

}  // namespace

std::unique_ptr<Destination> open_sftp_destination(std::string_view place,
                                                   const DestinationSettings& settings) {
  // The parser knows two schemes, and forgets the default port of each.
  const auto url = web::Url::parse(fmt::format("http://{}", place));
  const auto twin = web::Url::parse(fmt::format("https://{}", place));
  if (!url || !twin || url->username().empty() || !url->query().empty() ||
      !url->fragment().empty()) {
    throw std::invalid_argument{
        "write an SFTP destination as sftp://user@host/folder/, with ? as %3F and # as %23"};
  }
  auto folder = web::percent_decode(url->path());
  if (!folder.ends_with('/')) folder += '/';
  if (printable(folder) != folder) {
    throw std::invalid_argument{"the destination's folder holds a control character"};
  }
  const SftpOptions options{.host = std::string{url->hostname()},
                            .port = url->port() == twin->port() ? url->port() : std::uint16_t{22},
                            .user = web::percent_decode(url->username()),
                            .password = web::percent_decode(url->password()),
                            .key = ssh_file(settings.ssh_key, {"id_ed25519", "id_ecdsa"}),
                            .key_password = settings.ssh_key_password,
                            .known_hosts = ssh_file(settings.known_hosts, {"known_hosts"}),
                            .stall_timeout = settings.stall_seconds(),
                            .progress = settings.progress};
  if (options.known_hosts.empty()) {
    throw std::invalid_argument{"SFTP needs ~/.ssh/known_hosts, or --known-hosts"};
  }
  return std::make_unique<SftpDestination>(options, std::move(folder));
}

}  // namespace sitekeep::net
