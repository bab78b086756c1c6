#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "common/base/progress.hpp"
#include "common/net/destinations/destination.hpp"
#include "storage/writer/outbox.hpp"

// One report is sent for each capture and format, from those in reports/ that bear the name which
// sitekeep gave them. If a capture was packed several times, a signed or stamped file goes before a
// plain one, and otherwise the first goes, without its number.
//
// Each attempt first looks under that name. The same bytes settle the report without sending it, so
// a kill or a lost reply ends in one copy. Other bytes stay, and the report is given up. A receiver
// that removes a file before we have confirmed it can get it twice.
// - A folder and SFTP get a hidden .part file, which is renamed if the name is free, and read back.
//   SFTP cannot sync it to the server's disk.
// - HTTP gets a PUT with If-None-Match: *, and no redirect is followed. Repr-Digest or Digest
//   confirms it, or else a GET, or else the 2xx alone. A server that ignores If-None-Match, as
//   nginx does, can overwrite a file that appears between our look and our PUT. If a server shows
//   no file and answers 412 without a checksum, the report is given up.
// - S3 gets a PUT or a multipart upload with If-None-Match: *. Its SHA-256 checksum confirms it, or
//   else it is read back. An object that is there already may get a longer or stricter lock.
//
// HTTP and S3 uploads carry Content-Digest and Idempotency-Key. The key is the hexadecimal SHA-256
// of three texts joined by line feeds: the capture digest, what follows the id and its dot in the
// file's name, and the destination's name.
//
// A run begins with a health check, and repeats it after each failure. A destination that is down
// uses up no attempt. For HTTP and S3 the check is a HEAD, and no answer or a 5xx other than 501
// means down. A Retry-After is obeyed, and one of more than a minute counts as down.

namespace sitekeep::report {

struct CourierOptions {
  int attempts = 5;
  std::chrono::milliseconds retry_delay = std::chrono::seconds{1};
  bool retry_failed = false;
  Progress progress;
};

/// One run of deliveries to one destination.
struct DeliveryRound {
  enum class Outcome { sent, nothing_to_send, target_down, failed };
  struct Sent {
    storage::Delivery delivery;
    bool was_there = false;
  };

  std::string destination;
  std::vector<Sent> sent;
  std::vector<storage::Delivery> failed;  ///< Given up in this run.
  std::string down;                       ///< Why the destination counts as down, or empty.
  std::uint64_t pending = 0;              ///< What is left for the next run.
  std::uint64_t dead_letters = 0;         ///< All that is given up, in earlier runs too.

  [[nodiscard]] Outcome outcome() const;
};

[[nodiscard]] std::string_view to_string(DeliveryRound::Outcome outcome);

/// Verifies and sends each report that is not yet settled at the destination, oldest first. A
/// capture may hold the archive meanwhile. Throws ArchiveBusy if another run serves this
/// destination, and StorageError if the outbox cannot be written.
[[nodiscard]] DeliveryRound deliver_reports(const storage::Archive& archive,
                                            net::Destination& destination,
                                            const CourierOptions& options);

}  // namespace sitekeep::report
