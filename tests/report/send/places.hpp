#pragma once

#include <fmt/format.h>
#include <catch2/catch.hpp>

#include <map>
#include <memory>

#include "common/base/text.hpp"
#include "tests/report/send/servers.hpp"

namespace sitekeep::test {

/// An empty destination of one kind, on a real server that is reached through a relay.
class Place {
 public:
  using Flags = std::vector<std::string>;

  /// `kind` is "folder", "http", "sftp" or "s3". Null if its server is not installed.
  static std::unique_ptr<Place> of_kind(const std::string& kind) {
    const std::map<std::string, std::string> programs{
        {"folder", "sh"}, {"http", "nginx"}, {"sftp", "sshd"}, {"s3", "minio"}};
    return find_program(programs.at(kind)) ? std::make_unique<Place>(kind) : nullptr;
  }

  explicit Place(const std::string& kind) {
    if (kind == "http") {
      address = fmt::format("http://127.0.0.1:{}/in", stand_before(nginx.emplace()));
    } else if (kind == "sftp") {
      const auto port = stand_before(sshd.emplace());
      address = sshd->url(port);
      write_bytes(dir_ / "known_hosts", sshd->known_host("ed25519", port));
      flags = {"--known-hosts", dir_ / "known_hosts", "--ssh-key", sshd->key()};
    } else if (kind == "s3") {
      open_bucket();
    } else {
      create_directories(folder);
      address = folder;
    }
  }

  /// `words`, with the flags that give access.
  [[nodiscard]] Flags with_access(Flags words) const {
    words.insert(words.end(), flags.begin(), flags.end());
    return words;
  }

  /// For Minio::ask().
  [[nodiscard]] std::string object(const std::string& name) const {
    return bucket + "/a%20b%2Bc/" + replace_all(name, " ", "%20");
  }

  /// The name in each of the bucket's `elements`, which are "Version" or "DeleteMarker".
  [[nodiscard]] std::vector<std::string> names_of(const std::string& elements) const {
    std::vector<std::string> names;
    const auto xml = minio->ask(bucket + "?versions=");
    const auto opening = '<' + elements + '>';
    for (auto at = xml.find(opening); at != std::string::npos; at = xml.find(opening, at + 1)) {
      const auto start = xml.find('/', xml.find("<Key>", at)) + 1;
      names.push_back(xml.substr(start, xml.find('<', start) - start));
    }
    return names;
  }

  /// Each file's bytes by its name, read without sitekeep.
  [[nodiscard]] std::map<std::string, std::string> files() const {
    if (!minio) return read_tree(folder);
    std::map<std::string, std::string> files;
    for (const auto& name : names_of("Version")) files[name] = minio->ask(object(name));
    return files;
  }

  void write(const std::string& name, const std::string& bytes) const {
    const auto path = minio ? dir_ / "upload" : folder / name;
    write_bytes(path, bytes);
    if (minio) REQUIRE(minio->ask(object(name), {"-T", path}).empty());
  }

  void go_down() {
    relay.reset();
    if (address == folder) remove_all(folder.parent_path());
  }

 private:
  std::uint16_t stand_before(const Daemon& server) {
    folder = server.folder();
    return relay.emplace(server.port()).port();
  }

  /// With Object Lock, so it keeps every version. MinIO is slow to start, and serves all tests.
  void open_bucket() {
    static const Minio kShared;
    static int buckets = 0;
    minio = &kShared;
    bucket = fmt::format("bucket-{}", ++buckets);
    REQUIRE(
        minio->ask(bucket, {"-X", "PUT", "-H", "x-amz-bucket-object-lock-enabled: true"}).empty());
    address = "s3://" + bucket + "/a b+c/";
    flags = {"--s3-endpoint",   fmt::format("http://127.0.0.1:{}", stand_before(*minio)),
             "--s3-access-key", "testkey",
             "--s3-secret-key", "test/secret+"};
  }

  TempDir dir_;

 public:
  std::string address;
  Flags flags;
  std::filesystem::path folder = dir_ / "share/in";  ///< Where the files lie, except for S3.
  std::string bucket;
  std::optional<Nginx> nginx;
  std::optional<Sshd> sshd;
  const Minio* minio = nullptr;
  std::optional<Relay> relay;  ///< Not for a folder.
};

}  // namespace sitekeep::test
