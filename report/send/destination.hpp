#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "common/base/progress.hpp"
#include "report/send/parcel.hpp"

namespace sitekeep::report {

inline constexpr std::chrono::seconds kHealthTimeout{2};

struct S3Settings {
  std::string endpoint;  ///< Empty for AWS.
  std::string region;
  std::string access_key;
  std::string secret_key;
  std::string session_token;
  std::uint64_t multipart_above = 5'000'000'000;
  std::chrono::milliseconds retain_for{0};  ///< 0 for no Object Lock.
  std::string lock_mode = "governance";
};

/// Where reports go, and how to get in. Secrets are values here, not references.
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

/// How a destination has shown that it holds a parcel.
struct Receipt {
  enum class Proof { checksum, read_back, status };

  Proof proof;
  bool was_there = false;  ///< Nothing had to be sent.
};

/// A place that takes reports. Its failures are net::RemoteError. Not thread-safe.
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

  /// Sees to it that the place holds the parcel under its name. Looks before it writes, so it may
  /// be called again after a failure at any point. Never replaces other bytes.
  virtual Receipt put(const Parcel& parcel) = 0;
};

/// Contacts nobody. Throws std::invalid_argument.
[[nodiscard]] std::unique_ptr<Destination> open_destination(const DestinationSettings& settings);

/// A destination that can hold a replica: a folder, SFTP or S3. Its names may have folders.
class Store : public Destination {
 public:
  /// False if there is no such file.
  [[nodiscard]] virtual bool get(const std::string& name, const ByteSink& sink) = 0;
  /// With any earlier versions that the store keeps. Throws a RemoteError if something stays.
  virtual void remove(const std::string& name) = 0;
  /// The same, but the present version stays.
  virtual void remove_earlier_versions(const std::string& /*name*/) {}
};

/// Contacts nobody. Throws std::invalid_argument.
[[nodiscard]] std::unique_ptr<Store> open_store(const DestinationSettings& settings);

}  // namespace sitekeep::report
