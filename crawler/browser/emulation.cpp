#include "crawler/browser/emulation.hpp"

namespace sitekeep::browser {

void set_window(DevTools& devtools, const std::string& session, web::Device device,
                web::Window window) {
  devtools.post(session, "Emulation.setDeviceMetricsOverride",
                {{"width", window.width},
                 {"height", window.height},
                 {"deviceScaleFactor", window.pixel_ratio},
                 {"mobile", device == web::Device::phone}});
}

void emulate(DevTools& devtools, const std::string& session, web::Device device,
             Clock::time_point deadline) {
  set_window(devtools, session, device, web::window_of(device));
  if (device != web::Device::phone) return;
  devtools.call(session, "Emulation.setTouchEmulationEnabled",
                {{"enabled", true}, {"maxTouchPoints", 5}}, deadline);
  const auto browser = devtools.call("", "Browser.getVersion", Json::object(), deadline);
  const Json brand{{"brand", "Chromium"}, {"version", web::kPhoneBrowserVersion}};
  const Json hints{{"brands", Json::array({brand})}, {"mobile", true},     {"platform", "Android"},
                   {"platformVersion", "10.0.0"},    {"architecture", ""}, {"model", "K"}};
  devtools.call(session, "Emulation.setUserAgentOverride",
                {{"userAgent", browser.at("userAgent")},
                 {"platform", "Linux armv81"},
                 {"userAgentMetadata", hints}},
                deadline);
}

}  // namespace sitekeep::browser
