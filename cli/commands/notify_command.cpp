#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/jobs/notifier.hpp"
#include "cli/output/output.hpp"
#include "cli/output/progress_line.hpp"
#include "common/base/text.hpp"

namespace sitekeep::cli {
namespace {

Exit run_notify(const NotifyArguments& arguments, const CommonOptions& common) {
  if (arguments.addresses.empty())
    throw std::invalid_argument{
        "name an address with --notify, or a site's settings with --config"};
  std::size_t sent = 0;
  std::size_t missed = 0;
  for (const auto& [address, failure] : Notifier{arguments}.send_test(common.archive)) {
    ++(failure.empty() ? sent : missed);
    if (!failure.empty())
      ProgressLine{false}.note(
          fmt::format("Warning: --notify was not delivered to {}: {}", address, failure));
  }
  if (common.json) {
    print_json({{"sent", sent}, {"failed", missed}});
  } else {
    print_line("Sent " + format_count(sent, "test message") + '.');
  }
  return missed == 0 ? Exit::done : Exit::failed;
}

}  // namespace

Command notify_command() {
  const auto arguments = std::make_shared<NotifyArguments>();
  return {"notify", "Send a test message to each address that gets alerts",
          "sitekeep notify --config example.toml",
          all_notify_options(*arguments, "Where to send the test message"),
          [arguments](const CommonOptions& common) { return run_notify(*arguments, common); }};
}

}  // namespace sitekeep::cli
