#include "common/content/documents/traits/theme.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "common/web/text/ascii.hpp"

namespace sitekeep::content {

Theme::Theme(const Package& package) {
  const auto names = package.names(R"(\w+/theme/theme\d+\.xml)");
  if (names.empty()) return;
  const auto theme = tree_of(package, names.front());
  for (const auto& entry : theme.at("themeElements/clrScheme").children) {
    colours_[std::string{entry.name()}] =
        web::ascii::lowered(entry.at("srgbClr").get("val") + entry.at("sysClr").get("lastClr"));
  }
  for (const std::string number : {"1", "2"}) {
    colours_["tx" + number] = colours_["dk" + number];
    colours_["bg" + number] = colours_["lt" + number];
  }
}

std::string Theme::colour(const std::string& name) const {
  return colours_.contains(name) ? colours_.at(name) : name;
}

void Theme::resolve_colours(XmlNode& node) const {
  for (auto& child : node.children) resolve_colours(child);
  if (node.name() != "schemeClr" && node.name() != "srgbClr") return;
  constexpr std::size_t kWhole = 100'000;
  const auto share = [&](const char* name, std::size_t otherwise) {
    return static_cast<double>(number_in(node.at(name).get("val"), otherwise)) / kWhole;
  };
  const auto channels = channels_of(colour(node.get("val")));
  if (!channels) return;
  node.tag = "a:srgbClr";
  std::string mixed;
  for (const auto channel : *channels) {
    constexpr double kGamma = 2.3;
    const auto light = std::pow(channel / 255, kGamma) * share("shade", kWhole);
    const auto tinted = std::clamp(1 - (1 - light) * share("tint", kWhole), 0.0, 1.0);
    mixed += fmt::format("{:02x}", std::lround(255 * std::pow(tinted, 1 / kGamma)));
  }
  node.set("val", with_lightness(mixed, share("lumMod", kWhole), share("lumOff", 0)));
  for (const auto* name : {"shade", "tint", "lumMod", "lumOff"}) node.remove(name);
}

std::string with_lightness(const std::string& colour, double factor, double offset) {
  const auto channels = channels_of(colour);
  if (!channels || !std::isfinite(factor + offset)) return colour;
  const auto [least, most] = std::ranges::minmax(*channels);
  const auto before = (least + most) / 2 / 255;
  const auto after = std::clamp(before * factor + offset, 0.0, 1.0);
  const auto room = [](double lightness) { return 1 - std::abs(2 * lightness - 1); };
  const auto scale = room(before) > 0 ? room(after) / room(before) : 0;
  std::string result;
  for (const auto channel : *channels)
    result += fmt::format("{:02x}", std::lround(after * 255 + (channel - before * 255) * scale));
  return result;
}

std::optional<std::array<double, 3>> channels_of(std::string_view colour) {
  unsigned rgb = 0;
  const auto* end = colour.data() + colour.size();
  if (colour.size() != 6 || std::from_chars(colour.data(), end, rgb, 16).ptr != end)
    return std::nullopt;
  const auto channel = [&](unsigned shift) { return static_cast<double>((rgb >> shift) & 255U); };
  return std::array{channel(16), channel(8), channel(0)};
}

}  // namespace sitekeep::content
