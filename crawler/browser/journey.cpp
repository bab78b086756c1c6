#include "crawler/browser/journey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "common/base/digest.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "common/web/url/url.hpp"

namespace sitekeep::browser {
namespace {

using Recorded = nlohmann::json;
using Kind = Step::Kind;

constexpr std::size_t kMostSteps = 500;
constexpr double kWidestWindow = 3840;

[[noreturn]] void refuse_recording(const std::string& cause) { throw std::invalid_argument{cause}; }

std::string text_field(const Recorded& from, const char* name) {
  if (!from.contains(name) || !from[name].is_string())
    refuse_recording(fmt::format(R"(it needs "{}", as a text in quotes)", name));
  return from[name];
}

double number_field(const Recorded& from, const char* name, std::optional<double> absent = {}) {
  if (absent && !from.contains(name)) return *absent;
  if (!from.contains(name) || !from[name].is_number())
    refuse_recording(fmt::format(R"(it needs "{}", as a number)", name));
  return from[name];
}

std::optional<std::chrono::milliseconds> timeout_in(const Recorded& from) {
  if (!from.contains("timeout")) return std::nullopt;
  const auto time = number_field(from, "timeout");
  if (time < 1 || time > 30'000)
    refuse_recording(R"(its "timeout" must be from 1 to 30000 milliseconds)");
  return std::chrono::milliseconds{static_cast<int>(time)};
}

std::vector<Selector> selectors_in(const Recorded& from) {
  const auto is_text = [](const Recorded& part) { return part.is_string(); };
  const auto is_selector = [&](const Recorded& each) {
    return is_text(each) ||
           (each.is_array() && !each.empty() && std::ranges::all_of(each, is_text));
  };
  const auto list = from.value("selectors", Recorded{});
  if (!list.is_array() || list.empty() || !std::ranges::all_of(list, is_selector))
    refuse_recording(R"(it needs "selectors", as in [["#amount"]])");
  std::vector<Selector> selectors;
  for (const auto& each : list)
    selectors.push_back(each.is_array() ? each.get<Selector>() : Selector{each.get<std::string>()});
  return selectors;
}

Kind kind_named(const std::string& type) {
  static const std::map<std::string, Kind> kKinds{{"navigate", Kind::navigate},
                                                  {"click", Kind::click},
                                                  {"doubleClick", Kind::double_click},
                                                  {"hover", Kind::hover},
                                                  {"change", Kind::change},
                                                  {"keyDown", Kind::key_down},
                                                  {"keyUp", Kind::key_up},
                                                  {"scroll", Kind::scroll},
                                                  {"waitForElement", Kind::wait_for_element},
                                                  {"waitForExpression", Kind::wait_for_expression},
                                                  {"setViewport", Kind::set_viewport},
                                                  {"close", Kind::close},
                                                  {"emulateNetworkConditions", Kind::passed_over}};
  if (const auto found = kKinds.find(type); found != kKinds.end()) return found->second;
  std::vector<std::string> known;
  known.reserve(kKinds.size());
  for (const auto& [name, kind] : kKinds) known.push_back(name);
  refuse_recording(fmt::format(R"(a step of the type "{}" cannot be replayed. These can: {})",
                               cut_text(type, 60), fmt::join(known, ", ")));
}

void read_click(const Recorded& from, Step& step) {
  static const std::map<std::string, std::string> kButtons{{"primary", "left"},
                                                           {"auxiliary", "middle"},
                                                           {"secondary", "right"},
                                                           {"back", "back"},
                                                           {"forward", "forward"}};
  // Without a place, as a person would write the step, the middle is clicked.
  step.x = number_field(from, "offsetX", -1);
  step.y = number_field(from, "offsetY", -1);
  if (!from.contains("button")) return;
  const auto button = kButtons.find(text_field(from, "button"));
  if (button == kButtons.end())
    refuse_recording(R"(its "button" must be primary, auxiliary, secondary, back or forward)");
  step.button = button->second;
}

void read_address(const Recorded& from, Step& step) {
  step.value = text_field(from, "url");
  if (step.value.starts_with("chrome://") || step.value == "about:blank") {
    step.kind = Kind::passed_over;  // The recording began in an empty tab.
  } else if (const auto url = web::Url::parse(step.value); !url) {
    refuse_recording(R"(its "url" is not an http or https address)");
  } else if (!url->username().empty()) {
    refuse_recording(R"(its "url" holds a user's name; give that with --basic-auth)");
  }
}

std::string condition_in(const Recorded& from) {
  const auto comparison = from.contains("operator") ? text_field(from, "operator") : ">=";
  if (comparison != ">=" && comparison != "==" && comparison != "<=")
    refuse_recording(R"(its "operator" must be >=, == or <=)");
  Recorded condition{{"operator", comparison},
                     {"count", number_field(from, "count", 1)},
                     {"visible", from.value("visible", true)}};
  for (const auto* name : {"attributes", "properties"}) {
    condition[name] = from.value(name, Recorded::object());
    if (!condition[name].is_object())
      refuse_recording(fmt::format(R"(its "{}" must be names and values in braces)", name));
  }
  return condition.dump();
}

void read_details(const Recorded& from, Step& step) {
  switch (step.kind) {
    case Kind::navigate:
      read_address(from, step);
      return;
    case Kind::click:
    case Kind::double_click:
    case Kind::hover:
      step.selectors = selectors_in(from);
      read_click(from, step);
      return;
    case Kind::change:
      step.selectors = selectors_in(from);
      step.value = text_field(from, "value");
      return;
    case Kind::key_down:
    case Kind::key_up:
      step.value = text_field(from, "key");
      return;
    case Kind::scroll:
      if (from.contains("selectors")) step.selectors = selectors_in(from);
      step.x = number_field(from, "x", 0);
      step.y = number_field(from, "y", 0);
      return;
    case Kind::wait_for_element:
      step.selectors = selectors_in(from);
      step.value = condition_in(from);
      return;
    case Kind::wait_for_expression:
      step.value = text_field(from, "expression");
      return;
    case Kind::set_viewport:
      step.x = std::clamp(number_field(from, "width"), 1.0, kWidestWindow);
      step.y = std::clamp(number_field(from, "height"), 1.0, kWidestWindow);
      return;
    case Kind::close:
    case Kind::passed_over:
      return;
  }
}

Step read_step(const Recorded& from) {
  Step step{.type = text_field(from, "type"), .timeout = timeout_in(from)};
  step.kind = kind_named(step.type);
  read_details(from, step);
  if (from.value("target", "main") != "main") step.target = from["target"];
  get_if_set(from, "frame", step.frame);
  for (const auto& event : from.value("assertedEvents", Recorded::array())) {
    if (text_field(event, "type") != "navigation")
      refuse_recording(R"(each of its "assertedEvents" must be of the type "navigation")");
    step.leads_on = step.kind != Kind::navigate;
  }
  return step;
}

Recorded read_recording(std::string_view text) {
  constexpr int kDeepest = 40;
  try {
    auto recording = Recorded::parse(text, [](int depth, auto, auto&) {
      if (depth > kDeepest) refuse_recording("it is nested more deeply than any recording");
      return true;
    });
    if (recording.contains("steps") && recording["steps"].is_array()) return recording;
  } catch (const Recorded::parse_error& error) {
    // The library's own message quotes the text, which may hold a password.
    const auto line = std::ranges::count(text.substr(0, error.byte - 1), '\n') + 1;
    refuse_recording(fmt::format(
        "line {} is not JSON. In Chrome's Recorder, export the recording as JSON", line));
  } catch (const Recorded::out_of_range&) {
    refuse_recording("it holds a number that is too large");
  }
  refuse_recording(R"(it has no list of "steps", so it is not a recording from Chrome's Recorder)");
}

}  // namespace

const Step& Journey::start() const {
  return *std::ranges::find(steps, Kind::navigate, &Step::kind);
}

bool Journey::has_secret() const { return std::ranges::any_of(steps, &Step::is_secret); }

Journey parse_journey(std::string name, std::string_view text) {
  const auto recording = read_recording(text);
  if (recording["steps"].size() > kMostSteps)
    refuse_recording(fmt::format("it has more than {} steps", kMostSteps));
  Journey journey{.name = std::move(name), .sha256 = sha256_hex(text)};
  const auto timeout = timeout_in(recording);
  bool has_page = false;
  for (const auto& each : recording["steps"]) {
    const auto number = static_cast<int>(journey.steps.size()) + 1;
    try {
      auto& step = journey.steps.emplace_back(read_step(each));
      step.number = number;
      if (!step.timeout) step.timeout = timeout;
      has_page |= step.kind == Kind::navigate;
      if (!has_page && step.kind != Kind::set_viewport && step.kind != Kind::passed_over)
        refuse_recording(R"(no step of the type "navigate" has opened a page for it)");
    } catch (const std::invalid_argument& error) {
      refuse_recording(fmt::format("step {}: {}", number, error.what()));
    } catch (const Recorded::exception& error) {
      refuse_recording(
          fmt::format("step {}: a field is of the wrong kind ({})", number, json_fault(error)));
    }
  }
  if (!has_page) refuse_recording(R"(it has no step of the type "navigate", so it opens no page)");
  return journey;
}

std::string name_of(const Step& step) {
  std::vector<std::string> ways;
  ways.reserve(step.selectors.size());
  for (const auto& selector : step.selectors)
    ways.emplace_back(cut_text(fmt::to_string(fmt::join(selector, " >> ")), 150));
  if (step.kind == Kind::navigate || step.kind == Kind::wait_for_expression)
    ways.emplace_back(cut_text(step.value, 200));
  return fmt::format("step {} ({}{}{})", step.number, step.type, ways.empty() ? "" : " ",
                     fmt::join(ways, ", "));
}

}  // namespace sitekeep::browser
