#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "common/base/calendar_period.hpp"
#include "common/base/progress.hpp"
#include "common/net/destinations/outgoing_file.hpp"

namespace sitekeep::net {

inline constexpr std::chrono::seconds kHealthTimeout{2};

struct S3Settings {
  std::string endpoint;  ///< Empty for AWS.
  std::string region;
  std::string access_key;
  std::string secret_key;
  std::string session_token;
  std::uint64_t multipart_above = 5'000'000'000;
  CalendarPeriod retain_for;  ///< From the upload. Empty for no Object Lock.
  std::string lock_mode = "governance";
};

/// Where files go, and how to get in. Secrets are values here, not references.
struct DestinationSettings {
  std::string address;
  std::string health_url;
  std::vector<std::string> headers;
  std::filesystem::path ca_file;
  std::chrono::milliseconds stall_timeout = std::chrono::seconds{60};
  std::filesystem::path known_hosts;
  std::filesystem::path ssh_key;
  std::string ssh_key_password;
  S3Settings s3;
  Progress progress;

  [[nodiscard]] std::chrono::seconds stall_seconds() const {
    return std::chrono::ceil<std::chrono::seconds>(stall_timeout);
  }
};

/// How a destination has shown that it holds a file.
struct Receipt {
  enum class Proof { checksum, read_back, status };

  Proof proof;
  bool was_there = false;  ///< Nothing had to be sent.
};

/// A place that takes files. Its failures are RemoteError. Not thread-safe.
class Destination {
 public:
  virtual ~Destination() = default;

  /// The same for every spelling of the place, and without secrets.
  [[nodiscard]] virtual std::string name() const = 0;

  /// Throws unless the place answers within kHealthTimeout. `is_new` if it has taken nothing yet.
  virtual void check_health(bool is_new) = 0;

  /// Returns a mark of the folder that now stands at this name; nothing for other kinds. Throws if
  /// that is empty and not the `known` one, as a mount point is without its share.
  virtual std::string check_place(const std::string& /*known*/) { return {}; }

  /// For a trial of a server: signs in and looks for the folder, and writes nothing. Throws if a
  /// put() is sure to fail. Returns false if this kind of place cannot confirm either.
  [[nodiscard]] virtual bool check_access() = 0;

  /// Sees to it that the place holds the file under its name. Looks before it writes, so it may
  /// be called again after a failure at any point. Never replaces other bytes.
  virtual Receipt put(const OutgoingFile& file) = 0;
};

/// Contacts nobody. Throws std::invalid_argument.
[[nodiscard]] std::unique_ptr<Destination> open_destination(const DestinationSettings& settings);

/// One name in a folder of a Store.
struct Listed {
  std::string name;        ///< From the store's top. That of a folder ends in a slash.
  bool is_hidden = false;  ///< It was deleted, and only earlier versions of it remain.

  auto operator<=>(const Listed&) const = default;
};

/// A destination that also gives files back: a folder, SFTP or S3. Its names may have folders.
class Store : public Destination {
 public:
  [[nodiscard]] bool check_access() override {
    static_cast<void>(list(""));
    return true;
  }

  /// False if there is no such file.
  [[nodiscard]] virtual bool get(const std::string& name, const ByteSink& sink) = 0;
  /// What lies directly in `folder`, which ends in a slash or is empty, and need not exist. Sorted.
  [[nodiscard]] virtual std::vector<Listed> list(const std::string& folder) = 0;
  /// With any earlier versions that the store keeps. Throws a RemoteError if something stays.
  virtual void remove(const std::string& name) = 0;

  // Only S3 has versions and locks. For other stores, what follows does nothing.

  /// The ids of the file's versions other than the present one, the newest first.
  [[nodiscard]] virtual std::vector<std::string> earlier_versions(const std::string& /*name*/) {
    return {};
  }
  [[nodiscard]] virtual bool get_version(const std::string& /*name*/, const std::string& /*id*/,
                                         const ByteSink& /*sink*/) {
    return false;
  }
  /// Throws a RemoteError if one stays.
  virtual void remove_earlier_versions(const std::string& /*name*/) {}

  [[nodiscard]] virtual bool has_locks() const { return false; }
  /// Makes the file's lock at least that long and that strict.
  virtual void extend_lock(const std::string& /*name*/, const ObjectLock& /*lock*/) {}
  /// Puts a legal hold on the present version, or takes it off every version.
  virtual void set_legal_hold(const std::string& /*name*/, bool /*on*/) {}
};

/// Contacts nobody. Throws std::invalid_argument.
[[nodiscard]] std::unique_ptr<Store> open_store(const DestinationSettings& settings);

}  // namespace sitekeep::net
