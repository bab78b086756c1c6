#include "storage/record/change.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "common/base/file.hpp"
#include "common/base/json.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::storage {
namespace {

constexpr std::array<std::string_view, 8> kKindNames{"changed",    "added",        "removed",
                                                     "redirected", "inaccessible", "unlinked",
                                                     "unchecked",  "cosmetic"};

ChangeKind parse_kind(const std::string& name) {
  const auto* const found = std::ranges::find(kKindNames, name);
  if (found == kKindNames.end()) throw std::invalid_argument{"unknown change \"" + name + "\""};
  return static_cast<ChangeKind>(found - kKindNames.begin());
}

void parse_version(const Json& json, Version& before, std::string& path) {
  json.at("sha256").get_to(before.sha256);
  get_checked(json.at("size"), before.size);
  get_if_set(json, "media_type", before.media_type);
  get_if_set(json, "charset", before.charset);
  get_if_set(json, "fetched_at", before.fetched_at);
  const auto record = parse_location(json.at("record").get<std::string>());
  if (!record) throw std::invalid_argument{"the record is not in a capture's folder"};
  before.record = *record;

  get_if_set(json, "path", path);
  if (!path.empty() && (!path.starts_with("before/") || !stays_inside(path))) {
    throw std::invalid_argument{"the path is not below before/"};
  }
}

Json version_json(const Version& version, const std::string& path) {
  Json json{{"sha256", version.sha256}, {"size", version.size}};
  put_if_set(json, "media_type", version.media_type);
  put_if_set(json, "charset", version.charset);
  put_if_set(json, "fetched_at", version.fetched_at);
  json["record"] = to_string(version.record);
  put_if_set(json, "path", path);
  return json;
}

Json pixels_json(const PixelDifference& pixels) {
  Json json{{"width", pixels.width}, {"height", pixels.height}, {"regions", Json::array()}};
  for (const auto& [x, y, width, height] : pixels.regions)
    json["regions"].push_back({{"x", x}, {"y", y}, {"width", width}, {"height", height}});
  return json;
}

PixelDifference parse_pixels(const Json& json) {
  PixelDifference pixels{json.at("width"), json.at("height")};
  for (const auto& box : json.at("regions"))
    pixels.regions.push_back({box.at("x"), box.at("y"), box.at("width"), box.at("height")});
  return pixels;
}

}  // namespace

std::string_view to_string(ChangeKind kind) {
  return kKindNames.at(static_cast<std::size_t>(kind));
}

bool is_real_change(ChangeKind kind) {
  return kind != ChangeKind::cosmetic && kind != ChangeKind::unchecked;
}

bool has_real_change(const std::map<std::string, std::uint64_t>& totals) {
  return std::ranges::any_of(totals, [](const auto& total) {
    return total.second > 0 && total.first != to_string(ChangeKind::cosmetic) &&
           total.first != to_string(ChangeKind::unchecked);
  });
}

Version version_of(const ManifestEntry& entry) {
  return {entry.sha256,  entry.size,       entry.media_type,
          entry.charset, entry.fetched_at, entry.content_record()};
}

std::string_view Change::variant() const {
  if (film) return kFilmVariant;
  return rendered ? kDomVariant : "";
}

void withhold_earlier(Change& change) {
  for (auto* path : {&change.before_path, &change.screenshot_path}) {
    if (!path->empty()) change.withheld_paths.push_back(std::exchange(*path, {}));
  }
  change.before.reset();
  change.screenshot.reset();
  change.message.append(change.message.empty() ? "" : " ")
      .append("The earlier version is withheld, since it holds a password, token or cookie.");
}

std::string to_json_line(const Change& change) {
  Json json{{"url", change.url},
            {"since", change.since.empty() ? Json{} : Json(change.since)},
            {"change", to_string(change.kind)}};
  put_if_set(json, "status", change.status);
  put_if_set(json, "location", change.location);
  if (change.was) json["was"] = to_string(*change.was);
  put_if_set(json, "unlinked", change.unlinked);
  put_if_set(json, "same_as", change.same_as);
  put_if_set(json, "message", change.message);
  put_if_set(json, "rendered", change.rendered);
  put_if_set(json, "film", change.film);
  put_if_set(json, "edit", change.edit);
  put_if_set(json, "edit_line", change.edit_line);
  put_if_set(json, "edit_places", change.edit_places);
  put_if_set(json, "varies", change.varies);
  put_if_set(json, "looks_only", change.looks_only);
  if (change.pixels) json["pixels"] = pixels_json(*change.pixels);
  if (change.before) json["before"] = version_json(*change.before, change.before_path);
  if (change.screenshot)
    json["screenshot_before"] = version_json(*change.screenshot, change.screenshot_path);
  return dump_json(json);
}

Change parse_change_line(std::string_view line) {
  try {
    const auto json = Json::parse(line);
    Change change{.url = json.at("url").get<std::string>(),
                  .kind = parse_kind(json.at("change").get<std::string>())};
    get_if_set(json, "since", change.since);
    get_if_set(json, "status", change.status);
    get_if_set(json, "location", change.location);
    if (json.contains("was")) change.was = parse_kind(json.at("was").get<std::string>());
    get_if_set(json, "unlinked", change.unlinked);
    get_if_set(json, "same_as", change.same_as);
    get_if_set(json, "message", change.message);
    get_if_set(json, "rendered", change.rendered);
    get_if_set(json, "film", change.film);
    get_if_set(json, "edit", change.edit);
    get_if_set(json, "edit_line", change.edit_line);
    get_if_set(json, "edit_places", change.edit_places);
    get_if_set(json, "varies", change.varies);
    get_if_set(json, "looks_only", change.looks_only);
    if (json.contains("pixels")) change.pixels = parse_pixels(json.at("pixels"));
    if (json.contains("before"))
      parse_version(json.at("before"), change.before.emplace(), change.before_path);
    if (json.contains("screenshot_before")) {
      parse_version(json.at("screenshot_before"), change.screenshot.emplace(),
                    change.screenshot_path);
    }
    return change;
  } catch (const Json::exception& error) {
    throw std::invalid_argument{json_fault(error)};
  }
}

}  // namespace sitekeep::storage
