#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "storage/writer/writer.hpp"

namespace sitekeep::storage {

enum class DeliveryState { pending, settled, failed };

[[nodiscard]] std::string_view to_string(DeliveryState state);

/// What is known of one report or alert at one destination. It is kept as JSON with these field
/// names, in outbox/<16 digits>/<name>.pending, .settled or .failed. The digits begin the SHA-256
/// of the destination's name, which is in destination.txt beside it. A line of dead-letters.jsonl
/// has the same fields, with `at` and `destination`.
struct Delivery {
  struct Attempt {
    std::string at;
    std::string message;
  };

  std::string name;  ///< At the destination.
  std::string capture_id;
  std::string key;  ///< The Idempotency-Key.
  std::string sha256;
  std::uint64_t size = 0;
  std::vector<Attempt> attempts;  ///< Those that failed.
  std::string settled_at;
  std::string confirmed_by;  ///< See net::Receipt::Proof.
  std::string attested;      ///< "signed", "stamped" or nothing.
  std::string place;         ///< See Destination::check_place().
  std::string summary;       ///< Of an alert: the capture's JSON, without any page's text.
  /// The bar_of() of each URL that an erasure has taken out of an alert.
  std::set<std::string> withheld;
  /// Of a mail that only some recipients have got: the places of the others in its address.
  std::vector<std::size_t> owed;
};

/// Throws DamageError or StorageError.
[[nodiscard]] Delivery read_delivery(const std::filesystem::path& path);

/// One destination's folder in outbox/. A delivery's state is the ending of its file's name, so
/// this costs one listing.
struct OutboxListing {
  std::filesystem::path folder;
  std::string destination;  ///< Empty if the file that names it is missing or damaged.
  std::map<std::string, DeliveryState> states;  ///< By Delivery::name.
  std::vector<std::string> foreign;             ///< File names.

  [[nodiscard]] bool is_settled(const std::string& name) const;
  [[nodiscard]] std::filesystem::path path_of(const std::string& name, DeliveryState state) const;
};

inline constexpr std::string_view kOutboxFolder = "outbox";
/// In the outbox, and laid out like it.
inline constexpr std::string_view kAlertsFolder = "alerts";
inline constexpr std::string_view kDestinationFile = "destination.txt";
inline constexpr std::string_view kOutboxDeadLetters = "dead-letters.jsonl";

/// Every destination that the archive has been told of. Takes no lock.
[[nodiscard]] std::vector<OutboxListing> list_outboxes(const Archive& archive,
                                                       std::string_view subfolder = {});

/// Adds the destination to those, if need be. Throws StorageError.
void make_known(const Writer& writer, const std::string& destination);

/// The right to deliver to one destination, which is apart from the ArchiveLock. Each change is
/// durable when its call returns, and a crash leaves the old state or the new. Throws StorageError.
class Outbox {
 public:
  /// Makes the destination known. Its name must hold no secret. Throws ArchiveBusy.
  Outbox(const Writer& writer, const std::string& destination, std::string_view subfolder = {});

  [[nodiscard]] const OutboxListing& listing() const { return listing_; }

  /// `name` must have a state. A damaged file gives a delivery without a past.
  [[nodiscard]] Delivery load(const std::string& name) const;
  /// To save it as failed also appends its dead letter.
  void save(const Delivery& delivery, DeliveryState state);
  void forget(const std::string& name);

 private:
  void write(const std::filesystem::path& path, std::string_view text) const;
  void append_dead_letter(const Delivery& delivery) const;

  OutboxListing listing_;
  File lock_;
};

}  // namespace sitekeep::storage
