#include "report/changes/ignoring/rule_proposal.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "common/base/text.hpp"
#include "report/changes/capture_differences.hpp"
#include "report/changes/ignoring/rule_reach.hpp"
#include "report/changes/noise/proposals.hpp"
#include "report/changes/spots/layout.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {
namespace {

/// Selectors or patterns, which together make one rule.
struct RuleParts {
  bool are_selectors = true;
  std::vector<std::string> parts;

  void add(std::string part) {
    constexpr std::size_t kMostParts = 6;
    if (!part.empty() && parts.size() < kMostParts && std::ranges::count(parts, part) == 0)
      parts.push_back(std::move(part));
  }
  [[nodiscard]] storage::action::Ignore rule_for(const std::string& url) const {
    const auto text = fmt::to_string(fmt::join(parts, are_selectors ? ", " : "|"));
    return {are_selectors ? text : "", are_selectors ? "" : text, url};
  }
};

/// "#id", or else "tag.class", or else an empty text.
std::string selector_by_name(const content::Node& node) {
  static const RE2 kId{R"((?m)^(#[A-Za-z_][\w-]*)$)"};
  static const RE2 kClass{R"((?m)^(\.[A-Za-z_][\w-]*)$)"};
  std::string name;
  if (RE2::PartialMatch(node.names, kId, &name)) return name;
  return RE2::PartialMatch(node.names, kClass, &name) ? std::string{tag_of(node)} + name : "";
}

/// Names the elements of one version of a page.
class ElementNames {
 public:
  explicit ElementNames(const content::Outline& page) : nodes_{page.nodes}, bytes_(nodes_.size()) {
    for (const auto& spot : page.spots) bytes_[spot.node] += spot.is_text() ? spot.value.size() : 0;
    for (auto node = nodes_.size() - 1; node > 0; --node) {
      bytes_[nodes_[node].parent] += bytes_[node];
      names_.insert(selector_by_name(nodes_[node]));
    }
  }

  /// Of the nearest element around it that has a name of its own, if that holds little else.
  [[nodiscard]] std::string named(std::uint32_t node) const {
    constexpr std::size_t kLongestLabel = 40;
    const auto most = bytes_[node] + kLongestLabel;
    while (node != 0 && own_name(node).empty()) node = nodes_[node].parent;
    const auto name = own_name(node);
    const bool is_small = bytes_[node] <= most && 2 * bytes_[node] <= bytes_[0];
    return is_small && !may_name_main_text(name) ? name : "";
  }

  /// The way to it from the nearest element with a name of its own, or from the body.
  [[nodiscard]] std::string placed(std::uint32_t node) const {
    std::string way;
    for (; node != 0; node = nodes_[node].parent) {
      if (const auto name = own_name(node); !name.empty()) return name + way;
      const std::string tag{tag_of(nodes_[node])};
      if (tag == "body") return way.empty() ? "" : tag + way;
      way.insert(0, fmt::format(" > {}:nth-child({})", tag, nodes_[node].position));
    }
    return {};
  }

 private:
  [[nodiscard]] std::string own_name(std::uint32_t node) const {
    const auto name = selector_by_name(nodes_[node]);
    return names_.count(name) == 1 ? name : "";
  }

  const std::vector<content::Node>& nodes_;
  std::vector<std::size_t> bytes_;  ///< Of the text within each element.
  std::multiset<std::string> names_;
};

/// Adds the elements of `page` that show what `other` lacks.
void add_selectors(const content::Outline& page, const content::Outline& other, RuleParts& named,
                   RuleParts& placed) {
  std::multiset<std::string_view> values;
  for (const auto& spot : other.spots) values.insert(spot.value);
  const ElementNames names{page};
  for (const auto& spot : page.spots) {
    if (values.extract(spot.value) || spot.kind > content::Spot::Kind::picture) continue;
    named.add(names.named(spot.node));
    placed.add(names.placed(spot.node));
  }
}

/// A pattern for this line with any figures. Empty if it has too few words to know it by.
std::string with_any_figures(std::string line) {
  constexpr std::size_t kLongestLine = 200;
  static const RE2 kWords{R"(\pL.*\pL.*\pL)"};
  static const RE2 kFigure{R"(\d+([.,]\d+)*)"};
  static const RE2 kSign{R"([\\^$.|?*+()\[\]{}])"};
  if (line.size() > kLongestLine || !RE2::PartialMatch(line, kWords)) return {};
  RE2::GlobalReplace(&line, kFigure, "0");
  RE2::GlobalReplace(&line, kSign, R"(\\\0)");
  return '^' + replace_all(line, "0", R"([\d.,]+)") + '$';
}

/// What a pattern is matched against: the lines of the text, and then each other value.
std::vector<std::string> matched_lines(const RuledFile& file) {
  std::vector<std::string> lines;
  for (const auto line : split(file.text, '\n')) lines.emplace_back(line);
  for (const auto& spot : file.outline.spots) {
    if (!spot.is_text()) lines.push_back(spot.value);
  }
  return lines;
}

RuleParts patterns_between(const RuledFile& before, const RuledFile& after) {
  const auto earlier = matched_lines(before);
  std::multiset<std::string> gone{earlier.begin(), earlier.end()};
  auto come = matched_lines(after);
  std::erase_if(come, [&](const std::string& line) { return !gone.extract(line).empty(); });
  std::set<std::string> forms;
  for (const auto& line : gone) forms.insert(with_any_figures(line));
  RuleParts patterns{.are_selectors = false, .parts = {}};
  for (const auto& line : come) {
    if (auto form = with_any_figures(line); forms.contains(form)) patterns.add(std::move(form));
  }
  return patterns;
}

}  // namespace

storage::action::Ignore propose_rule(const storage::Snapshot& snapshot,
                                     const storage::CaptureInfo& capture, const Change& change) {
  const auto entries = snapshot.entries(capture);
  const auto* now = storage::find_stored(entries, change.url, change.variant());
  if (now == nullptr || !change.before) return {"", "", change.url};
  const auto settings = content::rules_in_settings(capture.settings_json);
  const auto in_force = rules_for(rules_in_force(snapshot.abridged_ledger()), change.url);
  const auto rules = with_rules(settings, in_force);
  const auto before = read_under(rules, snapshot, change.url, *change.before);
  const auto after = read_under(rules, snapshot, change.url, version_of(*now));
  RuleParts named;
  RuleParts placed;
  add_selectors(after.outline, before.outline, named, placed);
  add_selectors(before.outline, after.outline, named, placed);
  // A pattern hides only other figures in the same sentence, so it is the narrowest.
  std::vector candidates{patterns_between(before, after), named, placed};
  std::erase_if(candidates, [](const RuleParts& each) { return each.parts.empty(); });

  const auto recorded = snapshot.changes(capture);
  const auto hides_all = [&](const RuleParts& parts) {
    auto tried = in_force;
    tried.push_back({snapshot.ledger().next_sequence(), parts.rule_for(change.url)});
    return !CaptureDifferences{snapshot, settings, capture.varying, entries, recorded, tried}
                .explain(change)
                .empty();
  };
  for (auto& candidate : candidates) {
    if (!hides_all(candidate)) continue;
    // A part may stand for noise that needs no rule.
    for (const auto& part : std::vector{candidate.parts}) {
      auto fewer = candidate;
      std::erase(fewer.parts, part);
      if (!fewer.parts.empty() && hides_all(fewer)) candidate = std::move(fewer);
    }
    return candidate.rule_for(change.url);
  }
  return (candidates.empty() ? RuleParts{} : candidates.front()).rule_for(change.url);
}

}  // namespace sitekeep::report
