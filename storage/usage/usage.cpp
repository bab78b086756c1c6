#include "storage/usage/usage.hpp"

#include "common/base/json.hpp"
#include "storage/writer/upkeep.hpp"

namespace sitekeep::storage {
namespace {

constexpr std::string_view kUsageNote = "usage.json";

/// Calls `visit` with the name and the value of each field that is always there.
void each_usage_field(auto& usage, const auto& visit) {
  visit("measured_at", usage.measured_at);
  visit("captures_bytes", usage.sizes.captures);
  visit("entries_bytes", usage.sizes.entries);
  visit("latest_bytes", usage.sizes.latest);
  visit("outbox_bytes", usage.sizes.outbox);
  visit("reports_bytes", usage.sizes.reports);
  visit("working_bytes", usage.sizes.working);
  visit("other_bytes", usage.sizes.other);
  visit("captures", usage.captures);
  visit("last_capture", usage.last_capture);
  visit("entries", usage.entries);
  visit("last_removal", usage.last_removal);
  visit("reports_changed", usage.reports_changed);
  visit("keeps_reports", usage.keeps_reports);
  visit("expires", usage.expires);
  visit("added_by", usage.added_by);
  visit("added", usage.added);
  visit("kept_since", usage.kept_since);
  visit("knows_growth", usage.knows_growth);
  visit("growth_per_day", usage.growth.per_day);
  visit("reports_per_day", usage.filling_reports.per_day);
  visit("night_needs", usage.night_needs);
  visit("warned_at", usage.warned_at);
}

}  // namespace

std::optional<Usage> noted_usage(const Archive& archive) {
  try {
    const auto path = archive.root() / kUsageNote;
    if (!is_regular_file(path)) return std::nullopt;
    const auto json = nlohmann::json::parse(read_file(path));
    Usage usage;
    each_usage_field(usage,
                     [&](const char* key, auto& value) { get_checked(json.at(key), value); });
    if (json.contains("growth_at_most"))
      usage.growth.most = json.at("growth_at_most").get<std::uint64_t>();
    usage.filling_reports.most = json.value("reports_at_most", std::uint64_t{0});
    return usage;
  } catch (const Json::exception&) {
    return std::nullopt;
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

void note_usage(const Writer& writer, const Usage& usage) {
  Json json;
  each_usage_field(usage, [&](const char* key, const auto& value) { json[key] = value; });
  if (usage.growth.most) json["growth_at_most"] = *usage.growth.most;
  json["reports_at_most"] = usage.filling_reports.most.value_or(0);
  write_note(writer, std::string{kUsageNote}, dump_json(json, 2));
}

}  // namespace sitekeep::storage
