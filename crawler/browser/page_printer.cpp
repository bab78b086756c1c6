#include "crawler/browser/page_printer.hpp"

#include <fmt/format.h>

#include "common/base/base64.hpp"
#include "common/web/url/percent_encoding.hpp"
#include "crawler/browser/browser_user.hpp"
#include "crawler/browser/chromium.hpp"
#include "embedded/page_print_js.hpp"

namespace sitekeep::browser {

struct PagePrinter::Parts {
  Parts(const std::filesystem::path& program, Sandbox sandbox, std::filesystem::path folder)
      : folder{std::move(folder)},
        chromium{program, "sitekeep", sandbox,
                 [](const std::string&, const std::string&, Json&) {}} {}

  Json call(std::string_view method, Json parameters) {
    return devtools.call(session, method, std::move(parameters), Clock::now() + kPrintingTime);
  }

  /// Loads the page, and returns what `script` gives.
  Json open(const std::filesystem::path& page, std::string_view media, int width, int height,
            const std::string& script, std::string_view fragment = {}) {
    if (chromium.has_sandbox()) share_with_browser(folder, false);
    std::string url = "file://";
    web::append_percent_encoded(url, page.native(), web::kPathSet.with("%\\"));
    call("Emulation.setEmulatedMedia", {{"media", media}});
    call("Emulation.setDeviceMetricsOverride",
         {{"width", width}, {"height", height}, {"deviceScaleFactor", 1}, {"mobile", false}});
    if (const auto answer = call("Page.navigate", {{"url", url.append(fragment)}});
        answer.contains("errorText"))
      throw BrowserError{answer.at("errorText").get<std::string>()};
    return devtools.evaluate(session, fmt::format("{}; {}", embedded::kPagePrintJs, script),
                             Clock::now() + kPrintingTime);
  }

  static constexpr std::chrono::minutes kPrintingTime{5};
  std::filesystem::path folder;
  Chromium chromium;
  DevTools& devtools = chromium.devtools();
  std::string session = devtools.open_tab(Clock::now() + std::chrono::minutes{1}).first;
};

PagePrinter::PagePrinter(const std::filesystem::path& program, Sandbox sandbox,
                         std::filesystem::path folder)
    : parts_{std::make_unique<Parts>(program, sandbox, std::move(folder))} {}

PagePrinter::~PagePrinter() = default;

std::string PagePrinter::print(const std::filesystem::path& page, const std::string& css,
                               Look look) {
  const bool screen = look == Look::screen;
  parts_->open(page, screen ? "screen" : "print", 1100, 1400,
               fmt::format("prepareToPrint({}, {})", Json(css).dump(), screen));
  const auto printed = parts_->call(
      "Page.printToPDF",
      {{"printBackground", true}, {"scale", screen ? 0.68 : 1}, {"generateTaggedPDF", false}});
  return from_base64(printed.at("data"));
}

std::string PagePrinter::screenshot(const std::filesystem::path& page) {
  const auto clip = parts_->open(page, "screen", 1280, 800, "prepareToShoot()", "#sitekeep-framed");
  const auto shot =
      parts_->call("Page.captureScreenshot",
                   {{"clip", clip}, {"captureBeyondViewport", true}, {"optimizeForSpeed", true}});
  return from_base64(shot.at("data"));
}

}  // namespace sitekeep::browser
