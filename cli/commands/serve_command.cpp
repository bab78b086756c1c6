#include <fmt/format.h>
#include <malloc.h>
#include <nlohmann/json.hpp>

#include <memory>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

#include "cli/commands/commands.hpp"
#include "cli/input/interrupt.hpp"
#include "cli/jobs/audit_choice.hpp"
#include "cli/jobs/exhibit_search.hpp"
#include "cli/jobs/many_captures.hpp"
#include "cli/jobs/prompt_replication.hpp"
#include "cli/jobs/site_status.hpp"
#include "cli/jobs/size_words.hpp"
#include "cli/jobs/status_causes.hpp"
#include "cli/options/history_choice.hpp"
#include "cli/options/ledger_arguments.hpp"
#include "cli/options/signing_arguments.hpp"
#include "cli/output/output.hpp"
#include "common/web/url/url.hpp"
#include "crawler/browser/chromium_process.hpp"
#include "server/http/http_server.hpp"
#include "server/reading_room.hpp"

namespace sitekeep::cli {
namespace {

struct ServeArguments {
  std::vector<std::string> folders;
  std::string listen = "127.0.0.1:8420";
  std::chrono::milliseconds overdue_after = std::chrono::hours{36};
  server::RoomOptions room;
};

/// The archives with a review that their replica lacks. The main thread sends them, so that no
/// reviewer waits for a store.
class UnsentReviews {
 public:
  void add(const std::filesystem::path& archive) {
    const std::scoped_lock lock{mutex_};
    archives_.insert(archive);
  }

  std::set<std::filesystem::path> take() {
    const std::scoped_lock lock{mutex_};
    return std::exchange(archives_, {});
  }

 private:
  std::mutex mutex_;
  std::set<std::filesystem::path> archives_;
};

server::Packers room_packers(std::chrono::milliseconds overdue_after,
                             const CommandTable& commands) {
  server::Packers packers;
  packers.attestors = [=](const auto& settings) {
    return attestors_in_settings(settings, commands);
  };
  packers.choose_exhibit = [](const storage::Snapshot& snapshot, const auto& urls,
                              const std::string& id, const std::string& language) {
    return choose_exhibit(
        {.urls = urls, .capture = id, .to = id.empty() ? "now" : "", .language = language},
        snapshot);
  };
  packers.search_exhibit = [=](const std::filesystem::path& archive, const std::string& text,
                               const server::TypedPeriod& period, const report::PackOptions& pack) {
    return search_for_exhibit(
               {.from = period.from, .to = period.to, .search = text, .language = pack.language},
               {archive.string()}, commands, pack.progress)
        .exhibit;
  };
  packers.audit_request = [=](const std::filesystem::path& archive,
                              const server::TypedPeriod& period) {
    return audit_request({{archive.string()}, period.from, period.to, overdue_after}, commands);
  };
  return packers;
}

server::RoomOptions room_options(const ServeArguments& arguments, const CommonOptions& common,
                                 const CommandTable& commands) {
  auto room = arguments.room;
  room.system_user = LedgerArguments{}.entry(storage::action::Review{}).by;
  room.sites = [arguments, commands] {
    std::vector<server::SiteLine> lines;
    for (const auto& status : read_statuses(arguments.folders, arguments.overdue_after, commands))
      lines.push_back({status.archive, std::string{state_word(status)}, status.last, status.error,
                       status.known_gaps,
                       [status](const auto& words) { return causes_of(status, words); },
                       [status](const auto& words) { return size_in_words(status, words); }});
    return lines;
  };
  room.settings_of = [arguments, common, commands](const std::filesystem::path& archive) {
    const bool is_configured = !common.config.empty() && !common.archive.empty() &&
                               storage::Archive{common.archive}.root() == archive;
    return is_configured ? std::filesystem::path{common.config}
                         : settings_of(archive, arguments.folders, commands);
  };
  room.packers = room_packers(arguments.overdue_after, commands);
  room.capture_page = capture_single_page;
  room.overdue_after = std::chrono::floor<std::chrono::seconds>(arguments.overdue_after);
  room.log = [](std::string_view message) { print_notes({std::string{message}}); };
  room.progress = interruptible();
  try {
    room.browser = browser::find_browser({});
  } catch (const std::invalid_argument&) {
    print_notes({"Chromium is not installed, so exhibits will have no PDF."});
  }
  return room;
}

Exit run_serve(ServeArguments arguments, const CommonOptions& common,
               const CommandTable& commands) {
  if (arguments.folders.empty()) arguments.folders.push_back(common.archive);
  const auto& public_url = arguments.room.public_url;
  const auto proxy = web::Url::parse(public_url);
  if (!public_url.empty() && (!proxy || proxy->path() != "/"))
    throw std::invalid_argument{
        "--public-url expects an address without a path, as https://archive.example.org"};
  const server::Listener listener{arguments.listen};
  if (!listener.is_loopback && arguments.room.users.empty())
    throw std::invalid_argument{
        fmt::format("other machines can reach {}, so the reading room needs accounts. Give them "
                    "with --users FILE",
                    arguments.listen)};
  arguments.room.authority = listener.authority;
  ::mallopt(M_ARENA_MAX, 4);  // Or each of many threads keeps the memory of its largest page.
  UnsentReviews unsent;
  arguments.room.on_new_entry = [&](const auto& archive) { unsent.add(archive); };
  const auto options = room_options(arguments, common, commands);
  server::ReadingRoom room{options};
  defer_interrupts();
  const server::HttpServer http{
      listener, [&](const server::Request& request) { return room.answer(request); }};

  const auto url = (proxy ? proxy->origin() : "http://" + listener.authority) + '/';
  if (common.json) {
    print_json({{"url", url},
                {"token", room.token().empty() ? nlohmann::ordered_json{}
                                               : nlohmann::ordered_json(room.token())}});
  } else {
    print_line("The reading room is at " + server::with_query(url, {{"token", room.token()}}));
  }
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds{100})) {
    throw_if_interrupted();
    room.tend();
    for (const auto& archive : unsent.take())
      replicate_by_settings(storage::Archive{archive}, options.settings_of(archive), commands);
  }
}

}  // namespace

Command serve_command(const CommandTable& commands) {
  const auto arguments = std::make_shared<ServeArguments>();
  return {
      "serve",
      "Open the reading room: browse, search and review in a browser",
      "sitekeep serve /srv/archives",
      {{"dir", "DIR",
        "Archives, settings files, or a folder of either. With settings files, the room can also "
        "sign downloads and capture a page now [the current folder]",
        &arguments->folders, true},
       {"listen", "HOST:PORT",
        "The address and port to listen on. Port 0 takes any free one. An address that other "
        "machines can reach needs --users",
        &arguments->listen},
       {"users", "FILE",
        "The file of accounts that may sign in. Each line is NAME:HASH:SITES:RIGHTS, where "
        "`htpasswd -nB NAME` prints the first two, SITES is a list of names or *, and RIGHTS may "
        "list review and operate [no accounts; whoever has the printed link has every right]",
        &arguments->room.users},
       {"public-url", "URL",
        "The address at which people reach the room. Give it if a reverse proxy stands in front, "
        "as https://archive.example.org",
        &arguments->room.public_url},
       {"overdue-after", "TIME",
        "The age at which a site's last capture is too old. Raise it for a site that is not "
        "captured every night",
        &arguments->overdue_after}},
      [arguments, commands](const CommonOptions& common) {
        return run_serve(*arguments, common, commands);
      }};
}

}  // namespace sitekeep::cli
