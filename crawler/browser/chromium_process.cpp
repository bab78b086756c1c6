#include "crawler/browser/chromium_process.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <stdexcept>

#include "common/base/error.hpp"
#include "common/base/file.hpp"
#include "common/base/programs.hpp"
#include "common/base/text.hpp"
#include "crawler/browser/browser_user.hpp"

namespace sitekeep::browser {
namespace {

/// Reads the browser's process group, then waits for the end of its input. A dying browser may
/// still add a file, hence the repeats.
constexpr const char* kGuardianScript = R"sh(trap '' HUP INT TERM
read -r group && { read -r _; kill -s KILL -- "-$group"; }
for _ in 1 2 3 4 5 6 7 8 9; do rm -rf -- "$1" && break; sleep 0.2; done)sh";

/// Tells the guardian the process group, on descriptor 5, before the browser can do anything.
constexpr const char* kLaunchScript = R"sh(echo $$ >&5 && exec "$@" 5>&-)sh";

constexpr std::array kAutomationFlags{"--headless",
                                      "--remote-debugging-pipe",
                                      "--no-first-run",
                                      "--no-startup-window",
                                      "--disable-gpu",
                                      "--disable-background-networking",
                                      "--disable-breakpad",
                                      "--disable-component-update",
                                      "--disable-crash-reporter",
                                      "--disable-default-apps",
                                      "--disable-extensions",
                                      "--disable-component-extensions-with-background-pages",
                                      "--disable-sync",
                                      "--disable-site-isolation-trials",
                                      "--password-store=basic"};

std::filesystem::path make_profile() {
  const auto parent = temporary_folder();
  std::string name = parent / "sitekeep-tabs-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) throw_errno(parent, "make a browser profile");
  return name;
}

std::vector<std::string> browser_environment(const std::filesystem::path& profile) {
  std::vector<std::string> lines{"HOME=" + profile.string(), "TMPDIR=" + profile.string()};
  for (const char* name : {"PATH", "LANG", "LC_ALL", "TZ", "LD_LIBRARY_PATH", "FONTCONFIG_FILE",
                           "FONTCONFIG_PATH", "CHROME_DEVEL_SANDBOX"}) {
    if (const char* value = std::getenv(name)) lines.push_back(fmt::format("{}={}", name, value));
  }
  return lines;
}

/// Empty if there is none.
std::filesystem::path look_for_browser(const std::filesystem::path& named) {
  if (!named.empty()) {
    auto found = named.has_parent_path() ? absolute(named) : find_in_path(named);
    return is_program(found) ? found : "";
  }
  for (const char* name : {"chromium", "chromium-browser", "google-chrome", "google-chrome-stable",
                           "chrome", "chromium-headless-shell", "chrome-headless-shell"}) {
    if (auto found = find_in_path(name); !found.empty()) return found;
  }
  return {};
}

}  // namespace

bool is_installed(const std::filesystem::path& named) { return !look_for_browser(named).empty(); }

std::filesystem::path find_browser(const std::filesystem::path& named) {
  constexpr std::string_view kAdvice =
      "Install one, as with `sudo apt-get install chromium`, or give its path with --browser";
  if (auto found = look_for_browser(named); !found.empty()) return found;
  if (!named.empty()) {
    throw std::invalid_argument{
        fmt::format("--browser: there is no program {}, and rendering needs Chromium or Chrome. {}",
                    named.string(), kAdvice)};
  }
  throw std::invalid_argument{
      fmt::format("rendering needs Chromium or Chrome, and PATH has neither. {}", kAdvice)};
}

ChromiumProcess::ChromiumProcess(std::vector<std::string> command, bool drops_root)
    : profile_{make_profile()} {
  try {
    start(std::move(command), drops_root);
  } catch (...) {
    stop();
    throw;
  }
}

ChromiumProcess::~ChromiumProcess() { stop(); }

void ChromiumProcess::start(std::vector<std::string> command, bool drops_root) {
  auto [lifeline, guardians] = File::socket_pair();
  auto [socket, browsers] = File::socket_pair();
  lifeline_ = std::move(lifeline);
  socket_ = std::move(socket);
  const auto log = File::create(profile_ / "errors");
  log_ = File::open_to_read(profile_ / "errors");
  ChildOptions options{.program = "/bin/sh",
                       .files = {&guardians, &log, &log},
                       .environment = browser_environment(profile_),
                       .own_session = true};
  guardian_.emplace(
      std::vector<std::string>{"/bin/sh", "-c", kGuardianScript, "sitekeep-guardian", profile_},
      options);

  if (drops_root) command = as_browser_user(std::move(command));
  command.insert(command.begin(), {"/bin/sh", "-c", kLaunchScript, "sitekeep"});
  command.insert(command.end(), kAutomationFlags.begin(), kAutomationFlags.end());
  command.push_back("--user-data-dir=" + (profile_ / "profile").string());
  // A link would take the colour of a visited one by the order in which pages are rendered.
  make_folders(profile_ / "profile/Default");
  File::create(profile_ / "profile/Default/Preferences")
      .write(R"({"history": {"saving_disabled": true}})");
  if (drops_root) share_with_browser(profile_, true);
  options.files = {nullptr, &log, &log, &browsers, &browsers, &lifeline_};
  options.folder = profile_;
  options.without_network = true;  // Without the privilege, the browser's flags keep it in.
  browser_.emplace(std::move(command), options);
}

void ChromiumProcess::stop() noexcept {
  // The browser's own children fall to us for now, so that we can wait until they are gone.
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  ::shutdown(lifeline_.descriptor(), SHUT_RDWR);
  if (guardian_) guardian_->wait();
  if (browser_) {
    const pid_t group = -browser_->id();
    ::kill(group, SIGKILL);  // In case someone has killed the guardian.
    browser_->wait();
    while (::waitpid(group, nullptr, 0) > 0 || errno == EINTR) {
    }
  }
  ::prctl(PR_SET_CHILD_SUBREAPER, 0);
  std::error_code ignored;
  std::filesystem::remove_all(profile_, ignored);
}

std::string ChromiumProcess::last_words() const {
  std::string text(std::min<std::uint64_t>(log_.size(), 800), '\0');
  text.resize(log_.read_at(log_.size() - text.size(), text.data(), text.size()));
  std::ranges::replace(text, '\n', ' ');
  return std::string{trim(text)};
}

}  // namespace sitekeep::browser
