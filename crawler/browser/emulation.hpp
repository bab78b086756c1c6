#pragma once

#include <string>

#include "common/web/site/device.hpp"
#include "crawler/browser/devtools.hpp"

namespace sitekeep::browser {

void set_window(DevTools& devtools, const std::string& session, web::Device device,
                web::Window window);

/// Gives a tab the device's window, pixel ratio, touch screen and client hints. The user agent
/// stays the one that the browser was started with. Throws BrowserError.
void emulate(DevTools& devtools, const std::string& session, web::Device device,
             Clock::time_point deadline);

/// The `scale` of a clip that gives a screenshot one pixel for each CSS pixel, so that masks and
/// limits mean the same on every device.
[[nodiscard]] constexpr double screenshot_scale(web::Device device) {
  return 1.0 / web::window_of(device).pixel_ratio;
}

}  // namespace sitekeep::browser
