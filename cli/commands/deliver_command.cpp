#include <nlohmann/json.hpp>

#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/input/interrupt.hpp"
#include "cli/jobs/delivery_run.hpp"
#include "cli/options/archive_choice.hpp"
#include "cli/options/delivery_arguments.hpp"
#include "cli/output/output.hpp"
#include "storage/catalog/catalog.hpp"

namespace sitekeep::cli {
namespace {

struct DeliverArguments {
  std::vector<std::string> to;
  DeliveryArguments delivery;
  report::CourierOptions courier;
  std::int64_t attempts = courier.attempts;
  bool quiet = false;
};

Exit run_deliver(DeliverArguments arguments, const CommonOptions& common) {
  if (!arguments.to.empty()) arguments.delivery.addresses = arguments.to;
  const auto destination = load_destination(arguments.delivery);
  if (!destination) {
    throw std::invalid_argument{
        "name the destination, as in: sitekeep deliver --to /mnt/audit/sites"};
  }
  const auto archive = existing_archive(common);
  storage::require_known_format(archive);
  defer_interrupts();
  ProgressLine progress{!arguments.quiet};
  arguments.courier.attempts = static_cast<int>(arguments.attempts);
  const auto round = run_deliveries(archive, *destination, arguments.courier, progress);
  if (common.json) {
    print_json(delivery_json(round));
  } else if (!arguments.quiet || exit_of(round) != Exit::done) {
    if (round.outcome() == report::DeliveryRound::Outcome::nothing_to_send) {
      print_line("Nothing to send to " + round.destination);
    }
    print_deliveries(round);
  }
  return exit_of(round);
}

}  // namespace

Command deliver_command() {
  const auto arguments = std::make_shared<DeliverArguments>();
  auto& settings = arguments->delivery.settings;
  std::vector<Option> options{
      secret({"to", "DEST",
              "Where to send the reports. Besides a folder, SFTP and S3, it may be an https "
              "address that takes PUT requests [the place that --deliver names]",
              &arguments->to}),
      {"retry-failed", "", "Try again the reports that were given up",
       &arguments->courier.retry_failed},
      {"attempts", "N",
       "How often a report is tried before it is given up. The tries of earlier runs count too",
       Number{&arguments->attempts, 1, 100}},
      {"retry-delay", "TIME",
       "The wait before the second try. It doubles with each further try, up to 32 times this "
       "value",
       &arguments->courier.retry_delay},
      {"stall-timeout", "TIME", "Give up a transfer that makes no progress for this long",
       &settings.stall_timeout},
      {"ca-file", "FILE",
       "Also trust the certificate authorities in this file. It is in PEM format, and is needed "
       "for an https server whose certificate your own organisation has issued",
       &settings.ca_file},
      {"quiet", "", "Print nothing unless a delivery fails", &arguments->quiet}};
  std::ranges::move(delivery_options(arguments->delivery), std::back_inserter(options));
  return {"deliver", "Send each report that a destination does not have yet",
          "sitekeep deliver --archive example.com --to sftp://audit@files.example.com/in/",
          std::move(options),
          [arguments](const CommonOptions& common) { return run_deliver(*arguments, common); }};
}

}  // namespace sitekeep::cli
