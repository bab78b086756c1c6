#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "cli/delivery_arguments.hpp"
#include "cli/option.hpp"
#include "cli/signing_arguments.hpp"
#include "crawler/crawl/seeds.hpp"
#include "crawler/crawl/settings.hpp"
#include "report/changes/ignore_rules.hpp"
#include "report/pack.hpp"
#include "storage/capture_info.hpp"

namespace sitekeep::cli {

/// Everything that `capture` can be told.
struct CaptureArguments {
  std::vector<std::string> urls;
  std::filesystem::path seed_list;
  crawl::Settings crawl{.user_agent = default_user_agent()};
  std::string report = "always";
  report::PackOptions pack;
  SigningArguments signing;
  std::int64_t keep_reports = 0;  ///< 0 for all.
  report::IgnoreRules ignore;
  std::string operator_name;
  std::string notify;
  DeliveryArguments delivery;
  std::shared_ptr<report::Destination> destination;  ///< Set by prepare(); null for none.
  bool new_scope = false;
  bool quiet = false;
  std::chrono::milliseconds resume_within = std::chrono::hours{12};

  [[nodiscard]] static std::string default_user_agent();
};

/// The options of `capture`. They point into `arguments`.
[[nodiscard]] std::vector<Option> capture_options(CaptureArguments& arguments);

/// Reads the secrets that are given by reference, checks what belongs together, and returns the
/// seeds. Writes nothing, and contacts nobody. Throws std::invalid_argument.
[[nodiscard]] std::vector<crawl::TypedSeed> prepare(CaptureArguments& arguments);

}  // namespace sitekeep::cli
