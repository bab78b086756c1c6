#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "cli/options/delivery_arguments.hpp"
#include "cli/options/journey_files.hpp"
#include "cli/options/notify_arguments.hpp"
#include "cli/options/option.hpp"
#include "cli/options/replica_arguments.hpp"
#include "cli/options/signing_arguments.hpp"
#include "common/content/ignore_rules.hpp"
#include "crawler/rules/seeds.hpp"
#include "crawler/rules/settings.hpp"
#include "report/pack/pack.hpp"
#include "storage/record/ledger.hpp"

namespace sitekeep::cli {

/// Everything that `capture` can be told.
struct CaptureArguments {
  std::vector<std::string> urls;
  std::filesystem::path seed_list;
  std::vector<std::string> only;  ///< As they were typed.
  crawl::Settings crawl{.user_agent = default_user_agent()};
  JourneyFiles journey_files;
  std::string report = "always";
  report::PackOptions pack;
  SigningArguments signing;
  std::int64_t keep_reports = 0;  ///< 0 for all.
  content::IgnoreRules ignore;
  std::string operator_name;
  NotifyArguments notify;
  std::vector<std::string> phrases;
  DeliveryArguments delivery;
  std::shared_ptr<net::Destination> destination;  ///< Set by prepare(); null for none.
  std::string device;                             ///< Empty for the archive's; see choose_device().
  bool lacks_settings_file = false;               ///< Everything was typed.
  bool new_scope = false;
  bool quiet = false;
  bool dry_run = false;
  std::string retention;
  bool expire = false;
  std::string replicate;
  std::optional<Replica> replica;  ///< Set by prepare().
  std::int64_t parallel = 4;
  std::chrono::milliseconds resume_within = std::chrono::hours{12};

  [[nodiscard]] static std::string default_user_agent();
};

/// The options of `capture`. They point into `arguments`.
[[nodiscard]] std::vector<Option> capture_options(CaptureArguments& arguments);

/// Reads the secrets that are given by reference, checks what belongs together, and returns the
/// seeds. Writes nothing, and contacts nobody. Throws std::invalid_argument.
[[nodiscard]] std::vector<crawl::TypedSeed> prepare(CaptureArguments& arguments);

/// Who is told of the capture, with its language and its authorities.
[[nodiscard]] NotifyArguments alert_settings_of(const CaptureArguments& arguments);

// The parts of prepare(), for trying each by itself. They throw as it does.

/// The seeds, the login, and all else that the crawl is told.
[[nodiscard]] std::vector<crawl::TypedSeed> prepare_crawl(CaptureArguments& arguments);
void prepare_delivery(CaptureArguments& arguments);
void prepare_replica(CaptureArguments& arguments);
/// What --retention says, if it is given.
[[nodiscard]] std::optional<storage::action::Retain> retention_of(
    const CaptureArguments& arguments);

}  // namespace sitekeep::cli
