#include "cli/setup/settings_trial.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/input/interrupt.hpp"
#include "cli/jobs/notifier.hpp"
#include "cli/jobs/retention_run.hpp"
#include "cli/options/capture_arguments.hpp"
#include "cli/options/site_folder.hpp"
#include "cli/setup/place_trials.hpp"
#include "cli/setup/site_trial.hpp"
#include "report/pack/capture_proof.hpp"
#include "report/search/phrase_watch.hpp"
#include "report/signing/attestation.hpp"
#include "storage/record/retention.hpp"

namespace sitekeep::cli {
namespace {

Finding try_key(const CaptureArguments& arguments) {
  return attempt("key", "", [&] {
    auto signing = arguments.signing;
    signing.timestamp_url.clear();
    const auto attestors = load_attestors(signing, {}, {});  // That makes a trial signature.
    if (!attestors) return not_set("Captures are not signed. Set `sign-key` and `sign-cert`.");
    const auto& signer = attestors->signer.value();
    const auto until = format_time(signer.valid_until()).substr(0, 10);
    if (signer.valid_until() - current_time() < std::chrono::days{14}) {
      return to_mend(
          fmt::format("The certificate of {} expires on {}, and every capture fails from then on",
                      signer.name(), until),
          "Put a new one into `sign-cert`.");
    }
    return worked(
        fmt::format("Signs as {}. The certificate lasts until {}.", signer.name(), until));
  });
}

Finding try_authority(const CaptureArguments& arguments) {
  const std::string advice = "Check `timestamp-url`.";
  return attempt("timestamp", advice, [&] {
    const auto attestors = load_attestors({.timestamp_url = arguments.signing.timestamp_url},
                                          arguments.crawl.ca_file, arguments.crawl.retry_delay);
    if (!attestors)
      return not_set("No third party vouches for the time of a capture. Set `timestamp-url`.");
    std::string failure;
    if (!report::witnesses_of(attestors.get(), failure).stamp("A trial by sitekeep check."))
      return to_mend("The authority gave no time-stamp: " + failure, advice);
    return worked("The authority gave a valid time-stamp.");
  });
}

Finding try_retention(const CaptureArguments& arguments, const storage::Archive& archive) {
  return attempt("retention", "", [&] {
    static_cast<void>(lock_period(arguments.delivery));
    const auto wanted = retention_of(arguments);
    const auto ledger = storage::Ledger::read_abridged(archive.root());
    const auto* in_force = storage::InForce{ledger}.period();
    const auto* afterwards = arguments.expire
                                 ? "Older captures are removed."
                                 : "Nothing is removed until `sitekeep expire` is run.";
    if (wanted && would_lengthen(*wanted, ledger)) {
      return worked(fmt::format("The next capture sets a period of {}. {}",
                                storage::period_in_words(*wanted), afterwards));
    }
    if (in_force == nullptr) return not_set("No period protects the records. Set `retention`.");
    if (const auto warning = wanted ? longer_period_warning(*wanted, archive) : std::nullopt)
      return to_mend(*warning);
    return worked(fmt::format("The ledger keeps records for {}. {}",
                              storage::period_in_words(*in_force), afterwards));
  });
}

/// One for each address, so that a wrong one hides no other.
Findings try_alerts(const CaptureArguments& arguments, const storage::Archive& archive,
                    bool sends_alerts) {
  const auto all = alert_settings_of(arguments);
  Findings findings;
  for (std::size_t index = 0; index < all.addresses.size(); ++index) {
    if (all.addresses[index].empty()) continue;
    const auto advice = fmt::format("Check address {} of `notify`.", index + 1);
    findings.push_back(attempt("alerts", advice, [&] {
      auto one = all;
      one.addresses = {all.addresses[index]};
      const Notifier notifier{one};
      if (!sends_alerts)
        return not_tried(
            fmt::format("Address {} got no message, because of --no-alerts.", index + 1));
      const auto sent = notifier.send_test(archive.root()).at(0);
      if (!sent.failure.empty())
        return to_mend(
            fmt::format("{} did not take a test message: {}", sent.address, sent.failure), advice);
      return worked(fmt::format("Address {} ({}) took a test message.", index + 1, sent.address));
    }));
  }
  if (!findings.empty()) return findings;
  return {attempt("alerts", "",
                  [] { return not_set("Nobody is told of changes or failures. Set `notify`."); })};
}

}  // namespace

SettingsTrial try_settings(const std::filesystem::path& file, bool sends_alerts,
                           const CommandTable& commands,
                           const std::function<void(const Finding&)>& on_finding) {
  SettingsTrial trial;
  const auto add = [&](const Findings& findings) {
    for (const auto& finding : findings) on_finding(trial.findings.emplace_back(finding));
    throw_if_interrupted();
  };
  CaptureArguments arguments;
  add({attempt("settings", "Nothing else can be tried until that is mended.", [&] {
    auto readers = commands();
    std::ranges::find(readers, "capture", &Command::name)->options = capture_options(arguments);
    trial.archive = read_scheduled_site(file, readers).archive;
    return worked(file.string() + " can be read, and every key is known.");
  })});
  if (trial.archive.empty()) {
    trial.name = name_in_wrong_settings(file);
    return trial;
  }
  trial.name = name_of_site(trial.archive);
  const storage::Archive archive{trial.archive};
  add({try_archive(archive)});
  add(try_site(arguments, archive));
  add({try_browser(arguments)});
  add({try_key(arguments)});
  add({try_authority(arguments)});
  add({try_retention(arguments, archive)});
  add({try_replica(arguments, archive)});
  add({try_delivery(arguments, archive)});
  add(try_alerts(arguments, archive, sends_alerts));
  for (const auto& doubt : report::doubts_in_phrases(arguments.phrases))
    add({attempt("alerts", "", [&] { return to_mend(doubt); })});
  return trial;
}

}  // namespace sitekeep::cli
