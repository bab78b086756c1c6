#include "storage/custody/erasure_alerts.hpp"

#include "common/base/error.hpp"
#include "common/base/json.hpp"
#include "storage/writer/outbox.hpp"

namespace sitekeep::storage {
namespace {

void clean_summary(Json& value, const ErasureRequest& request) {
  if (value.is_string()) value = request.cleaned(value.get_ref<const std::string&>());
  if (!value.is_structured()) return;
  for (const auto& member : value.items()) {
    // The message is made from these two.
    if (member.key() != "archive" && member.key() != "capture_id")
      clean_summary(member.value(), request);
  }
}

/// Returns whether that changed it.
bool clean_alert(Delivery& alert, const ErasureRequest& request, const ErasurePlan& plan) {
  auto summary = Json::parse(alert.summary, nullptr, false);
  if (!summary.is_object()) return false;
  const auto before = std::pair{summary, alert.withheld};
  clean_summary(summary, request);
  const auto withhold = [&](const char* name, bool every_line) {
    const auto list = plan.lists.find(alert.name + name);
    if (list == plan.lists.end()) return;
    for (const auto& url : list->second) {
      if (every_line || request.erases_address(url)) alert.withheld.insert(bar_of(url));
    }
  };
  withhold("/changes.jsonl", true);
  withhold("/manifest.jsonl", false);  // A message gives no titles.
  alert.summary = dump_json(summary);
  return std::pair{summary, alert.withheld} != before;
}

}  // namespace

std::set<std::string> alerts_to_clean(const Archive& archive, const ErasureRequest& request,
                                      const ErasurePlan& plan) {
  std::set<std::string> paths;
  for (const auto& outbox : list_outboxes(archive, kAlertsFolder)) {
    for (const auto& [name, state] : outbox.states) {
      const auto path = outbox.path_of(name, state);
      try {
        if (auto alert = read_delivery(path); clean_alert(alert, request, plan))
          paths.insert(path.lexically_relative(archive.root()));
      } catch (const StorageError&) {
        continue;  // It has just been sent, or is damaged and never will be.
      }
    }
  }
  return paths;
}

void clean_alerts(const Writer& writer, const ErasureRequest& request, const ErasurePlan& plan) {
  for (const auto& listing : list_outboxes(writer.archive(), kAlertsFolder)) {
    if (listing.states.empty() || listing.destination.empty()) continue;
    Outbox outbox{writer, listing.destination, kAlertsFolder};
    for (const auto states = outbox.listing().states; const auto& [name, state] : states) {
      if (auto alert = outbox.load(name); clean_alert(alert, request, plan))
        outbox.save(alert, state);
    }
  }
}

}  // namespace sitekeep::storage
