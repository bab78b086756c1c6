#include "crawler/browser/replay/step_maker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "common/content/secret_search.hpp"
#include "common/web/url/url.hpp"
#include "crawler/browser/replay/selectors.hpp"

namespace sitekeep::browser {
namespace {

using Lack = std::optional<std::string>;

void list_frames(const Json& node, std::string& list) {
  list += node.at("frame").value("loaderId", "") + address_of_frame(node);
  for (const auto& child : node.value("childFrames", Json::array())) list_frames(child, list);
}

bool is_count_right(const Json& condition, std::size_t found) {
  const auto surplus = static_cast<double>(found) - condition.at("count").get<double>();
  if (condition.at("operator") == "==") return surplus == 0;
  return condition.at("operator") == ">=" ? surplus >= 0 : surplus <= 0;
}

}  // namespace

Action StepMaker::make(const Step& step) {
  Action action{.step = &step};
  frame_ = {};
  const auto before = step.leads_on ? whereabouts() : "";
  if (has_page_) {
    if (replay_.signs_in ? step.is_secret : !step.waits()) tab_.expect_clicks();
    if (!step.waits() && step.kind != Step::Kind::key_up) tab_.run("beginStep");
  }
  act(step, action);
  if (step.leads_on) {
    keep_trying(step, [&]() -> Lack {
      if (whereabouts() != before) return std::nullopt;
      return "it led to another page when it was recorded, and now it does not";
    });
  }
  return action;
}

void StepMaker::act(const Step& step, Action& action) {
  switch (step.kind) {
    case Step::Kind::navigate:
      action.value = step.value;
      open(step.value);
      break;
    case Step::Kind::click:
    case Step::Kind::double_click:
    case Step::Kind::hover:
      point_at(step, action);
      break;
    case Step::Kind::change:
      change(step, action);
      break;
    case Step::Kind::key_down:
      // The Recorder may have caught a letter of the password on its own.
      action.value = step.value.size() == 1 && replay_.journey->has_secret()
                         ? content::kHiddenSecret
                         : step.value;
      hands_.press(step.value);
      break;
    case Step::Kind::key_up:
      hands_.release(step.value);
      break;
    case Step::Kind::scroll:
      scroll(step, action);
      break;
    case Step::Kind::wait_for_element:
    case Step::Kind::wait_for_expression:
      keep_trying_in_frame(step, [&]() -> Lack {
        if (meets_condition(step)) return std::nullopt;
        return "what it waits for did not happen in time";
      });
      break;
    case Step::Kind::set_viewport:
      tab_.resize(static_cast<int>(step.x), static_cast<int>(step.y));
      break;
    case Step::Kind::close:
      if (!step.target.empty()) tab_.evaluate_on({}, "history.back()");
      break;
    case Step::Kind::passed_over:
      break;
  }
}

void StepMaker::keep_trying(const Step& step, const Attempt& attempt) {
  const auto limit = Clock::now() + step.timeout.value_or(tab_.options.timeout);
  while (true) {
    Lack lack;
    try {
      lack = attempt();
    } catch (const BrowserError& error) {
      if (!tab_.page_traffic().loss().empty()) throw;
      lack = error.what();  // The page may be giving way to the next.
    }
    if (!lack) return;
    if (Clock::now() >= limit || replay_.is_stopped) throw BrowserError{*lack};
    std::this_thread::sleep_for(std::chrono::milliseconds{100});
  }
}

void StepMaker::keep_trying_in_frame(const Step& step, const Attempt& attempt) {
  keep_trying(step, [&]() -> Lack {
    auto frame = frame_of(tab_, step);
    if (!frame) return "the frame or tab in which it was recorded is not there";
    frame_ = *std::move(frame);
    document_ = frame_document(tab_, frame_);
    return attempt();
  });
}

void StepMaker::use_element(const Step& step, Action& action,
                            const std::function<Lack(const Handle&)>& use) {
  keep_trying_in_frame(step, [&]() -> Lack {
    Lack lack = "nothing on the page matches its selectors";
    for (const auto& selector : step.selectors) {
      const auto found = select_elements(tab_, document_, selector);
      const auto usable = std::ranges::find_if(
          found, [&](const Handle& each) { return tab_.run("isUsable", nullptr, each) == true; });
      if (!found.empty()) lack = "its element is hidden or disabled";
      if (usable == found.end()) continue;
      const auto seen = tab_.run("describe", nullptr, *usable);
      action.selector = fmt::to_string(fmt::join(selector, " >> "));
      action.element = seen.at("element");
      action.label = seen.at("label");
      return use(*usable);
    }
    return lack;
  });
}

void StepMaker::open(const std::string& url) {
  if (!std::exchange(has_page_, true)) {
    tab_.load(url);
    return;
  }
  const auto arrival = tab_.call("Page.navigate", {{"url", url}});
  if (arrival.contains("errorText"))
    throw BrowserError{"the browser did not show it: " + arrival.value("errorText", "")};
}

void StepMaker::point_at(const Step& step, Action& action) {
  std::optional<Point> point;
  use_element(step, action, [&](const Handle& element) -> Lack {
    const auto aimed = tab_.run("aim", {step.x, step.y}, element);
    if (aimed.is_string()) return aimed.get<std::string>();
    if (aimed.is_null()) return std::nullopt;
    point = {aimed.at(0), aimed.at(1)};
    for (const auto& id : frame_.path) {
      const auto corner = tab_.run("contentCorner", nullptr, frame_element(tab_, id));
      point = {point->x + corner.at(0).get<double>(), point->y + corner.at(1).get<double>()};
    }
    return std::nullopt;
  });
  if (!point) return;
  if (step.kind == Step::Kind::hover) {
    hands_.move_to(*point);
  } else {
    hands_.click(*point, step.button, step.kind == Step::Kind::double_click ? 2 : 1);
  }
}

void StepMaker::change(const Step& step, Action& action) {
  Handle field;
  Json begun;
  use_element(step, action, [&](const Handle& element) -> Lack {
    field = element;
    if (step.is_secret && !replay_.may_get_secret(frame_.url)) {
      const auto url = web::Url::parse(frame_.url);
      return fmt::format(
          "it would type a secret into a page of {0}. If that is right, add "
          "--auth-origin {0}",
          url ? url->origin() : "another site");
    }
    begun = tab_.run("beginChange", {{"value", step.value}, {"isSecret", step.is_secret}}, field);
    return begun.is_string() ? Lack{begun.get<std::string>()} : std::nullopt;
  });
  if (begun.at("needsTyping") == true) hands_.type(step.value);
  action.is_password = begun.value("isPassword", false);
  action.value = step.is_secret ? content::kHiddenSecret : begun.value("shown", step.value);
}

void StepMaker::scroll(const Step& step, Action& action) {
  const auto scroll_inside = [&](const Handle& box) -> Lack {
    tab_.run("scrollInside", {step.x, step.y}, box);
    return std::nullopt;
  };
  if (step.selectors.empty()) {
    keep_trying_in_frame(step, [&] { return scroll_inside(document_); });
  } else {
    use_element(step, action, scroll_inside);
  }
}

bool StepMaker::meets_condition(const Step& step) {
  if (step.kind == Step::Kind::wait_for_expression) {
    const auto expression = step.value.substr(0, step.value.find_last_not_of("; \n") + 1);
    return tab_.evaluate_on(document_, "Boolean(await (" + expression + "\n))") == true;
  }
  const auto condition = Json::parse(step.value);
  std::vector<Handle> found;
  for (const auto& selector : step.selectors) {
    if (found.empty()) found = select_elements(tab_, document_, selector);
  }
  const bool is_met = is_count_right(condition, found.size()) &&
                      std::ranges::all_of(found, [&](const Handle& each) {
                        return tab_.run("meetsCondition", condition, each) == true;
                      });
  return is_met == condition.at("visible").get<bool>();
}

std::string StepMaker::whereabouts() {
  std::string list;
  list_frames(frame_tree(tab_), list);
  return list;
}

}  // namespace sitekeep::browser
