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
  // Chromium puts a socket two folders below this, and a socket's path has at most 107 bytes.
  constexpr std::size_t kLongestParent = 36;
  std::error_code unusable;
  auto parent = std::filesystem::temp_directory_path(unusable);
  if (!parent.is_absolute() || parent.native().size() > kLongestParent) parent = "/tmp";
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

}  // namespace

std::filesystem::path find_browser(const std::filesystem::path& named) {
  constexpr std::string_view kAdvice =
      "Install one, as with `sudo apt-get install chromium`, or give its path with --browser";
  if (!named.empty()) {
    auto found = named.has_parent_path() ? absolute(named) : find_in_path(named);
    if (is_program(found)) return found;
    throw std::invalid_argument{
        fmt::format("--browser: there is no program {}, and rendering needs Chromium or Chrome. {}",
                    named.string(), kAdvice)};
  }
  for (const char* name : {"chromium", "chromium-browser", "google-chrome", "google-chrome-stable",
                           "chrome", "chromium-headless-shell", "chrome-headless-shell"}) {
    if (auto found = find_in_path(name); !found.empty()) return found;
  }
  throw std::invalid_argument{
      fmt::format("rendering needs Chromium or Chrome, and PATH has neither. {}", kAdvice)};
}

ChromiumProcess::ChromiumProcess(std::vector<std::string> command) : profile_{make_profile()} {
  try {
    start(std::move(command));
  } catch (...) {
    stop();
    throw;
  }
}

ChromiumProcess::~ChromiumProcess() { stop(); }

void ChromiumProcess::start(std::vector<std::string> command) {
  auto [lifeline, guardians] = File::socket_pair();
  auto [socket, browsers] = File::socket_pair();
  lifeline_ = std::move(lifeline);
  socket_ = std::move(socket);
  const auto log = File::create(profile_ / "errors");
  ChildOptions options{.program = "/bin/sh",
                       .files = {&guardians, &log, &log},
                       .environment = browser_environment(profile_),
                       .own_session = true};
  guardian_.emplace(
      std::vector<std::string>{"/bin/sh", "-c", kGuardianScript, "sitekeep-guardian", profile_},
      options);

  command.insert(command.begin(), {"/bin/sh", "-c", kLaunchScript, "sitekeep"});
  command.insert(command.end(), kAutomationFlags.begin(), kAutomationFlags.end());
  command.push_back("--user-data-dir=" + (profile_ / "profile").string());
  // A link would take the colour of a visited one by the order in which pages are rendered.
  make_folders(profile_ / "profile/Default");
  File::create(profile_ / "profile/Default/Preferences")
      .write(R"({"history": {"saving_disabled": true}})");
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
  const auto log = File::open_to_read(profile_ / "errors");
  std::string text(std::min<std::uint64_t>(log.size(), 800), '\0');
  text.resize(log.read_at(log.size() - text.size(), text.data(), text.size()));
  std::ranges::replace(text, '\n', ' ');
  return std::string{trim(text)};
}

std::vector<std::string> browser_command(const std::filesystem::path& program,
                                         const std::string& user_agent) {
  // Without site isolation, a page's frames stay in its process and so in its session.
  constexpr const char* kFeaturesOff =
      "--disable-features=IsolateSandboxedIframes,OriginKeyedProcessesByDefault,BackForwardCache,"
      "RenderDocument,ProactivelySwapBrowsingInstance,ProcessPerSiteUpToMainFrameThreshold,"
      "SpareRendererForSitePerProcess,Prerender2,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,"
      "PaintHolding,Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,"
      "WebRtcHideLocalIpsWithMdns,InitialWebUI,WebUIReloadButton,WebUIOmniboxPopup,"
      "WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI";
  std::vector<std::string> command{
      program,
      // No name resolves, and no address either.
      "--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server",
      "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
      "--webrtc-ip-handling-policy=disable_non_proxied_udp", "--block-new-web-contents",
      kFeaturesOff, "--enable-features=CDPScreenshotNewSurface", "--disable-back-forward-cache",
      "--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows",
      "--disable-renderer-backgrounding", "--disable-ipc-flooding-protection",
      "--disable-field-trial-config", "--disable-client-side-phishing-detection",
      // Animated pictures show their first frame.
      "--blink-settings=lazyLoadEnabled=false,imageAnimationPolicy=2", "--force-color-profile=srgb",
      "--hide-scrollbars", "--mute-audio", "--user-agent=" + user_agent};
  if (::geteuid() == 0) command.emplace_back("--no-sandbox");  // Chromium has none for root.
  return command;
}

}  // namespace sitekeep::browser
