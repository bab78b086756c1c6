#include "crawler/browser/chromium.hpp"

#include <vector>

#include "common/base/error.hpp"
#include "crawler/browser/browser_user.hpp"

namespace sitekeep::browser {
namespace {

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
  constexpr const char* kPageSettings =
      "--blink-settings=lazyLoadEnabled=false,"
      // Animated pictures show their first frame.
      "imageAnimationPolicy=2,"
      // A page is painted beyond its window, so that a screenshot needs no new layout.
      "mainFrameClipsContent=false,"
      // Its display-mode is `browser`, although its window fills the screen.
      "displayModeOverride=1";
  return {program,
          // No name resolves, and no address either.
          "--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server",
          "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
          "--webrtc-ip-handling-policy=disable_non_proxied_udp", "--block-new-web-contents",
          kFeaturesOff, "--enable-features=CDPScreenshotNewSurface", "--disable-back-forward-cache",
          "--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows",
          "--disable-renderer-backgrounding", "--disable-ipc-flooding-protection",
          "--disable-field-trial-config", "--disable-client-side-phishing-detection",
          // Of the browser's own buttons and bars. A page's animations keep their pace.
          "--animation-duration-scale=0", kPageSettings, "--force-color-profile=srgb",
          "--hide-scrollbars", "--mute-audio", "--user-agent=" + user_agent};
}

}  // namespace

Chromium::Chromium(const std::filesystem::path& program, const std::string& user_agent,
                   Sandbox sandbox, const DevTools::OnEvent& on_event) {
  auto command = browser_command(program, user_agent);
  const auto start = [&] {
    devtools_.reset();
    process_.emplace(command, has_sandbox_);
    devtools_.emplace(process_->socket(), on_event);
    try {
      // A Chromium that finds no sandbox ends before it answers.
      devtools_->call("", "Browser.getVersion", Json::object(),
                      Clock::now() + std::chrono::minutes{1});
    } catch (const BrowserError& error) {
      const auto said = process_->last_words();
      throw StorageError{program, std::string{"cannot be run as a headless Chromium: "} +
                                      error.what() + (said.empty() ? "" : ". It said: " + said)};
    }
  };
  try {
    start();
  } catch (const StorageError&) {
    if (sandbox == Sandbox::required || !is_root()) throw;
    has_sandbox_ = false;
    command.emplace_back("--no-sandbox");
    start();
  }
}

}  // namespace sitekeep::browser
