#include <nlohmann/json.hpp>

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/jobs/notifier.hpp"
#include "cli/output/output.hpp"
#include "common/base/text.hpp"

namespace sitekeep::cli {
namespace {

Exit run_notify(const NotifyArguments& arguments, const CommonOptions& common) {
  if (arguments.addresses.empty())
    throw std::invalid_argument{
        "name an address with --notify, or a site's settings with --config"};
  const Notifier notifier{arguments};
  const auto& words = notifier.options.words;
  report::Message message{words.say("alert_test")};
  message.say(words.say("alert_test_text"));
  link_to_room(message, notifier.options, "");
  const auto missed = notifier.send_now({{"test", true}}, message);
  const auto sent = arguments.addresses.size() - missed;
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
  return {"notify", "Send a test message to each --notify address",
          "sitekeep notify --config example.toml",
          all_notify_options(*arguments, "A webhook, chat or mailbox"),
          [arguments](const CommonOptions& common) { return run_notify(*arguments, common); }};
}

}  // namespace sitekeep::cli
