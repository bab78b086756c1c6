#include "cli/jobs/notifier.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "cli/input/secret_value.hpp"
#include "cli/options/site_folder.hpp"
#include "cli/output/failure.hpp"
#include "cli/output/progress_line.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "common/net/upload/remote.hpp"
#include "report/changes/compare_step.hpp"
#include "report/changes/reviewing/known_gaps.hpp"
#include "storage/checks/archive_check.hpp"
#include "storage/writer/outbox.hpp"

namespace sitekeep::cli {
namespace {

void warn_undelivered(const report::Channel& channel, std::string_view cause,
                      std::string_view fate = {}) {
  ProgressLine{false}.note(
      fmt::format("Warning: --notify was not delivered to {}: {}{}", channel.name(), cause, fate));
}

/// Sorts among the ids of captures.
std::string new_alert_name() {
  auto time = format_time(current_time());
  std::erase_if(time, [](char c) { return c == '-' || c == ':'; });
  return fmt::format("{}-run-{}", time, ::getpid());
}

}  // namespace

Notifier::Notifier(const NotifyArguments& arguments)
    : options{report::Words{arguments.language}, arguments.public_url, arguments.alerts_only} {
  for (const auto& address : arguments.addresses) {
    if (address.empty()) continue;
    recipients_.push_back(
        {{secret_value("notify", address), arguments.ca_file, arguments.retry_delay}});
  }
  if (!recipients_.empty() && !options.public_url.empty() && !web::Url::parse(options.public_url))
    throw std::invalid_argument{"--public-url expects an address, as https://archive.example.org"};
}

void Notifier::keep(const storage::Archive& archive, const CaptureResult& result) {
  if (recipients_.empty()) return;
  const storage::Snapshot snapshot{archive};
  const bool is_urgent = !result.phrases.events.empty() || !result.troubles().empty() ||
                         (result.low_disk && result.low_disk->is_alert_due);
  const bool is_news =
      is_urgent || (!options.phrases_only && report::has_news(snapshot, result.info));
  const bool has_open_gaps =
      result.info.counts.gaps > report::KnownGaps{snapshot}.count_in(result.info);
  for (auto& recipient : recipients_) {
    // A program gets the same gaps every night unless they are known, and a person only new ones.
    if (is_news || (has_open_gaps && !options.phrases_only && !recipient.channel.is_for_people()))
      keep_for(recipient, archive.root(), result.info.id,
               dump_json(summary_json(snapshot, result)));
  }
}

void Notifier::keep_failure(const std::filesystem::path& archive, const std::exception& error) {
  Json summary{{"error", message_of(error)},
               {"exit", static_cast<int>(exit_for(error))},
               {"at", format_time(current_time())}};
  if (!archive.empty()) {
    summary["name"] = name_of_site(archive);
    summary["archive"] = storage::Archive{archive}.root().string();
  }
  for (auto& recipient : recipients_)
    keep_for(recipient, archive, new_alert_name(), dump_json(summary));
}

void Notifier::keep_for(Recipient& recipient, const std::filesystem::path& archive,
                        const std::string& name, const std::string& summary) {
  try {
    if (!storage::looks_like_archive(archive)) throw std::runtime_error{"there is no archive"};
    storage::Outbox{storage::Writer{storage::Archive{archive}}, recipient.channel.name(),
                    storage::kAlertsFolder}
        .save({.name = name, .summary = summary}, storage::DeliveryState::pending);
    recipient.unkept.erase(name);
  } catch (const std::runtime_error&) {
    recipient.unkept[name] = summary;  // A full disk is worth an alert too.
  }
}

void Notifier::send_waiting(const std::filesystem::path& archive) {
  for (auto& [channel, unkept] : recipients_) {
    try {
      if (is_directory(archive / storage::kOutboxFolder / storage::kAlertsFolder))
        send_outbox(channel, archive);
    } catch (const std::runtime_error& error) {
      warn_undelivered(channel, error.what(), ". It waits for the next run.");
    }
    for (const auto& [name, summary] : std::exchange(unkept, {})) {
      try {
        send(channel, {.name = name, .summary = summary});
      } catch (const std::runtime_error& error) {
        warn_undelivered(channel, error.what());
      }
    }
  }
}

void Notifier::send_outbox(const report::Channel& channel,
                           const std::filesystem::path& archive) const {
  storage::Outbox outbox{storage::Writer{storage::Archive{archive}}, channel.name(),
                         storage::kAlertsFolder};
  // After this many refusals in one run, only alerts that were never tried are sent. That keeps a
  // long backlog from making every capture slow.
  constexpr int kMostPutOff = 3;
  int put_off = 0;
  for (const auto states = outbox.listing().states; const auto& [name, state] : states) {
    auto alert = outbox.load(name);
    if (put_off >= kMostPutOff && !alert.attempts.empty()) continue;
    try {
      if (!alert.summary.empty() && state == storage::DeliveryState::pending) send(channel, alert);
    } catch (const report::AlertPutOff& error) {
      if (put_off++ == 0) warn_undelivered(channel, error.what(), ". It waits for the next run.");
      alert.attempts = {{format_time(current_time()), error.what()}};
      alert.owed = error.owed;
      outbox.save(alert, storage::DeliveryState::pending);
      continue;
    } catch (const net::RemoteError& error) {
      if (error.kind == net::RemoteError::Kind::transient) throw;
      warn_undelivered(channel, error.what(), ". It is given up, and will not be sent again.");
      alert.attempts.push_back({format_time(current_time()), error.what()});
      alert.summary.clear();
      outbox.save(alert, storage::DeliveryState::failed);
    }
    outbox.forget(name);
  }
}

void Notifier::send(const report::Channel& channel, const storage::Delivery& alert) const {
  channel.send(
      alert.summary,
      channel.is_for_people() ? report::capture_message(alert, options) : report::Message{},
      alert.name + alert.summary, alert.owed);
}

std::vector<Notifier::Tested> Notifier::send_test(const std::filesystem::path& archive) const {
  Json summary{{"test", true}};
  if (!archive.empty()) summary["name"] = name_of_site(archive);
  report::Message message{
      options.words.say("alert_test", {{"site", summary.value("name", "sitekeep")}})};
  message.say(options.words.say("alert_test_text"));
  link_to_room(message, options, "");
  std::vector<Tested> results;
  for (const auto& recipient : recipients_) {
    auto& result = results.emplace_back(Tested{recipient.channel.name()});
    try {
      recipient.channel.send(dump_json(summary), message, new_alert_name());
    } catch (const std::runtime_error& error) {
      result.failure = error.what();
    }
  }
  return results;
}

std::size_t Notifier::send_now(const nlohmann::ordered_json& summary,
                               const report::Message& message) const {
  std::size_t missed = 0;
  for (const auto& recipient : recipients_) {
    try {
      recipient.channel.send(dump_json(summary), message, new_alert_name());
    } catch (const std::runtime_error& error) {
      warn_undelivered(recipient.channel, error.what());
      ++missed;
    }
  }
  return missed;
}

}  // namespace sitekeep::cli
