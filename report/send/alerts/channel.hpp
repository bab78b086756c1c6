#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/net/service.hpp"
#include "report/send/alerts/message.hpp"

// What a server's refusal means for an alert:
// - HTTP 400, 413 or 422, or a mail's 5xx for its content: the alert is given up.
// - HTTP 403, 406, 409, 451 or 500, or a mail's 4xx for its content: the alert waits, and the later
//   ones are sent.
// - 550 to 553 for a mailbox: the others get the mail, and it is given up for that mailbox. After
//   any other refusal of a mailbox, it waits for that mailbox alone.
// - No answer, or any other failure: all alerts for that address wait.
//
// A post is tried three times in a run, waits for a Retry-After of up to two minutes, and follows
// no redirect. Mail goes to port 25, or 465 for smtps. With a user it needs TLS. Without one it
// uses STARTTLS where that is offered, except at localhost. The sender is `from`, or the user if
// that is a mailbox, or the first recipient. A mail that is sent twice keeps its Message-ID.

namespace sitekeep::report {

/// The server answers, but has refused this alert for now. It may still take other alerts.
struct AlertPutOff : std::runtime_error {
  explicit AlertPutOff(const std::string& cause, std::vector<std::size_t> recipients = {})
      : std::runtime_error{cause}, owed{std::move(recipients)} {}
  std::vector<std::size_t> owed;  ///< As in net::Mail.
};

/// One address of --notify. Nothing that it returns or throws holds a part of that address.
class Channel {
 public:
  /// Contacts nobody. Throws std::invalid_argument.
  Channel(std::string_view address, const std::filesystem::path& ca_file,
          std::chrono::milliseconds retry_delay);

  /// As "Slack 1a2b3c4d". A new password leaves it as it is.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// Otherwise it takes the JSON summary.
  [[nodiscard]] bool is_for_people() const { return kind_ != Kind::json; }

  /// Throws AlertPutOff or net::RemoteError. That is lasting if this very alert will never be
  /// taken, or never for some of a mail's recipients.
  void send(const std::string& summary, const Message& message, const std::string& id,
            const std::vector<std::size_t>& owed = {}) const;

 private:
  enum class Kind { json, slack, teams, mail };

  Kind kind_ = Kind::json;
  net::Service service_;
  net::MailRoute route_;
  std::string name_;
};

}  // namespace sitekeep::report
