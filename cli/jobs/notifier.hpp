#pragma once

#include <exception>
#include <filesystem>
#include <map>
#include <vector>

#include "cli/jobs/capture_summary.hpp"
#include "cli/options/notify_arguments.hpp"
#include "report/send/alerts/capture_message.hpp"
#include "report/send/alerts/channel.hpp"
#include "storage/writer/outbox.hpp"

namespace sitekeep::cli {

/// Tells the --notify addresses. A capture's alerts wait in its archive's outbox until they are
/// taken. What fails here is a warning on standard error, and nothing more.
class Notifier {
 public:
  /// Throws std::invalid_argument.
  explicit Notifier(const NotifyArguments& arguments);

  /// Puts the outcome into the outbox if it is news. A later call for the capture replaces it.
  void keep(const storage::Archive& archive, const CaptureResult& result);
  /// `archive` is empty if it is not known yet.
  void keep_failure(const std::filesystem::path& archive, const std::exception& error);
  /// Sends what waits, the oldest first.
  void send_waiting(const std::filesystem::path& archive);

  /// Past the outbox. Returns how many addresses have not taken it.
  [[nodiscard]] std::size_t send_now(const nlohmann::ordered_json& summary,
                                     const report::Message& message) const;

  struct Tested {
    std::string address;  ///< As "Slack 1a2b3c4d".
    std::string failure;  ///< Empty if it took the message.
  };
  /// Sends each address a test message, past the outbox. `archive` may be empty.
  [[nodiscard]] std::vector<Tested> send_test(const std::filesystem::path& archive) const;

  const report::MessageOptions options;

 private:
  struct Recipient {
    report::Channel channel;
    std::map<std::string, std::string> unkept;  ///< By name, the alerts that no outbox took.
  };

  static void keep_for(Recipient& recipient, const std::filesystem::path& archive,
                       const std::string& name, const std::string& summary);
  void send_outbox(const report::Channel& channel, const std::filesystem::path& archive) const;
  void send(const report::Channel& channel, const storage::Delivery& alert) const;

  std::vector<Recipient> recipients_;
};

}  // namespace sitekeep::cli
