#include "crawler/browser/page_printer.hpp"

#include <fmt/format.h>

#include "common/base/base64.hpp"
#include "common/web/url/percent_encoding.hpp"
#include "crawler/browser/browser_user.hpp"
#include "crawler/browser/chromium.hpp"
#include "crawler/browser/emulation.hpp"
#include "embedded/page_print_js.hpp"

namespace sitekeep::browser {

struct PagePrinter::Parts {
  Parts(const std::filesystem::path& program, Sandbox sandbox, std::filesystem::path folder,
        web::Device device)
      : folder{std::move(folder)},
        device{device},
        chromium{program, "sitekeep", sandbox,
                 [](const std::string&, const std::string&, Json&) {}} {}

  Json call(std::string_view method, Json parameters) {
    return devtools.call(session, method, std::move(parameters), Clock::now() + kPrintingTime);
  }

  /// Loads the page, and returns what `script` gives.
  Json open(const std::filesystem::path& page, std::string_view media, const std::string& script,
            std::string_view fragment = {}) {
    if (chromium.has_sandbox()) share_with_browser(folder, false);
    std::string url = "file://";
    web::append_percent_encoded(url, page.native(), web::kPathSet.with("%\\"));
    call("Emulation.setEmulatedMedia", {{"media", media}});
    if (const auto answer = call("Page.navigate", {{"url", url.append(fragment)}});
        answer.contains("errorText"))
      throw BrowserError{answer.at("errorText").get<std::string>()};
    return devtools.evaluate(session, fmt::format("{}; {}", embedded::kPagePrintJs, script),
                             Clock::now() + kPrintingTime);
  }

  static constexpr std::chrono::minutes kPrintingTime{5};
  std::filesystem::path folder;
  web::Device device;
  Chromium chromium;
  DevTools& devtools = chromium.devtools();
  std::string session = devtools.open_tab(Clock::now() + std::chrono::minutes{1}, device).first;
};

PagePrinter::PagePrinter(const std::filesystem::path& program, Sandbox sandbox,
                         std::filesystem::path folder, web::Device device)
    : parts_{std::make_unique<Parts>(program, sandbox, std::move(folder), device)} {}

PagePrinter::~PagePrinter() = default;

std::string PagePrinter::print(const std::filesystem::path& page, const std::string& css,
                               Look look) {
  const bool screen = look != Look::print;
  const bool is_narrow = look == Look::phone;
  // The scale makes a sheet as wide as the window.
  const double screen_scale = is_narrow ? 1.6 : 0.68;
  parts_->call("Emulation.setDeviceMetricsOverride", {{"width", is_narrow ? 460 : 1100},
                                                      {"height", is_narrow ? 600 : 1400},
                                                      {"deviceScaleFactor", 1},
                                                      {"mobile", false}});
  parts_->open(page, screen ? "screen" : "print",
               fmt::format("prepareToPrint({}, {})", Json(css).dump(), screen));
  const auto printed = parts_->call("Page.printToPDF", {{"printBackground", true},
                                                        {"scale", screen ? screen_scale : 1},
                                                        {"generateTaggedPDF", false}});
  return from_base64(printed.at("data"));
}

std::string PagePrinter::screenshot(const std::filesystem::path& page, web::Window window) {
  set_window(parts_->devtools, parts_->session, parts_->device, window);
  auto clip = parts_->open(page, "screen", "prepareToShoot()", "#sitekeep-framed");
  clip["scale"] = screenshot_scale(parts_->device);
  const auto shot =
      parts_->call("Page.captureScreenshot",
                   {{"clip", clip}, {"captureBeyondViewport", true}, {"optimizeForSpeed", true}});
  return from_base64(shot.at("data"));
}

}  // namespace sitekeep::browser
