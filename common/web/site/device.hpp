#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sitekeep::web {

// A desktop has a mouse and a window of 1280 by 800, and sends no client hints. A phone has a touch
// screen and a window of 360 by 800 at a pixel ratio of 3. It lays out a page without a `viewport`
// 980 wide. It sends the user agent of Chrome on Android, with Sec-CH-UA, Sec-CH-UA-Mobile and
// Sec-CH-UA-Platform.
//
// The device holds for the crawl, the browser's check, rendering, the scores of viewing copies, and
// a login in the browser. An archive whose captures record no device goes on as a desktop's. The
// first capture with another device fetches everything in full. A capture warns if its user agent
// and its device disagree.

/// What a visitor reads a site on.
enum class Device { desktop, phone };

/// "desktop" or "phone".
[[nodiscard]] std::string_view to_string(Device device);
[[nodiscard]] std::optional<Device> device_named(std::string_view name);

/// A browser's window, in CSS pixels.
struct Window {
  int width;
  int height;
  int pixel_ratio;
};

[[nodiscard]] constexpr Window window_of(Device device) {
  return device == Device::phone ? Window{360, 800, 3} : Window{1280, 800, 1};
}

/// The phone is one with Android, and this version of Chromium.
inline constexpr std::string_view kPhoneBrowserVersion = "140";

/// Whether servers take this user agent for a phone's.
[[nodiscard]] bool is_phone_agent(std::string_view user_agent);

/// A phone's user agent. It ends with the crawler's name, if `user_agent` has one.
[[nodiscard]] std::string phone_agent_for(std::string_view user_agent);

/// The client hints that the device sends unasked, as whole header lines.
[[nodiscard]] std::vector<std::string> client_hints(Device device);

}  // namespace sitekeep::web
