#include "crawler/browser/page_pictures.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/base64.hpp"
#include "common/content/pictures/screenshot_masks.hpp"
#include "crawler/browser/emulation.hpp"

namespace sitekeep::browser {
namespace {

/// A picture takes four bytes a pixel while it is made.
constexpr int kTallestScreenshot = 32'000;
constexpr int kWidestScreenshot = 3'840;

std::string bytes_of(const Json& result) {
  return from_base64(result.at("data").get_ref<const std::string&>());
}

}  // namespace

Screenshot take_screenshot(PageDriver& tab) {
  const auto size = tab.run("pageSize");
  if (size.is_null())
    return {.warning =
                "The page stopped loading before it showed any content, so it has no screenshot."};
  Screenshot taken;
  const int width = size.at("width");
  const int height = size.at("height");
  if (width > kWidestScreenshot || height > kTallestScreenshot) {
    taken.warning =
        fmt::format("The page measures {} by {} pixels; its screenshot has at most {} by {}.",
                    width, height, kWidestScreenshot, kTallestScreenshot);
  }
  const Json clip{{"x", 0},
                  {"y", 0},
                  {"width", std::clamp(width, 1, kWidestScreenshot)},
                  {"height", std::clamp(height, 1, kTallestScreenshot)},
                  {"scale", screenshot_scale(tab.options.device)}};
  const auto& masked = tab.options.masked;
  std::vector<content::Region> masks;
  for (const auto& box :
       tab.run("holdStill", {{"selectors", masked.selectors}, {"patterns", masked.patterns}}))
    masks.push_back({box.at(0), box.at(1), box.at(2), box.at(3)});
  const auto changes = tab.run("changeCount");
  // The page is painted whole already. With captureBeyondViewport, Chromium would shrink the window
  // to one pixel and back, so that the page is laid out twice more and its scripts see a resize.
  auto png =
      bytes_of(tab.call("Page.captureScreenshot", {{"clip", clip}, {"optimizeForSpeed", true}}));
  taken.was_drawn_meanwhile = tab.run("changeCount") != changes;
  tab.run("letGo");
  taken.png = content::with_masks(std::move(png), masks);
  return taken;
}

std::string print_page(PageDriver& tab) {
  return bytes_of(tab.call("Page.printToPDF", {{"printBackground", true}}));
}

}  // namespace sitekeep::browser
