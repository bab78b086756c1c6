#include "report/view/showing/cascade.hpp"

#include <algorithm>
#include <ranges>
#include <tuple>

#include "common/base/error.hpp"
#include "common/web/html/html_tokenizer.hpp"
#include "common/web/mime/charset.hpp"
#include "common/web/text/ascii.hpp"
#include "report/view/view_paths.hpp"

namespace sitekeep::report {
namespace {

constexpr std::ptrdiff_t kStepsOfAnyPage = 200'000;
constexpr std::ptrdiff_t kStepsPerElement = 50;

/// `line` runs from the element up to the root.
bool selects_first(const content::Selectors& selector, const std::vector<content::Element>& line) {
  content::Selectors::Surroundings around;
  for (const auto& element : line | std::views::reverse) {
    around.parent = selector.match(element, around);
    around.ancestors |= around.parent;
  }
  return selector.selects(around.parent);
}

content::Element for_selectors(const Cascade::Tag& tag) {
  return {tag.name, [&tag](const char* name) {
            return tag.has(name) ? std::optional<std::string>{tag.get(name)} : std::nullopt;
          }};
}

/// Null if the file is damaged. The page can still be read, and the sheet's own copy tells of it.
std::shared_ptr<const SheetRules> rules_of(const Resolver& site,
                                           const storage::ManifestEntry& file) {
  try {
    return site.sheet_rules->get(file.sha256 + file.media_type + ' ' + file.charset, [&] {
      return SheetRules{web::decode_body({file.media_type, file.charset}, site.read(file)).text};
    });
  } catch (const DamageError&) {
    return nullptr;
  }
}

/// The declarations that apply to one element, to be put in the order of the cascade.
class Contest {
 public:
  void add(const std::vector<Declaration>& declarations, When when, std::size_t specificity,
           std::size_t sheet, std::size_t order) {
    for (const auto& each : declarations) {
      entries_.push_back({{each.is_important, specificity, sheet, order, entries_.size()},
                          {&each, when == When::always}});
    }
  }

  [[nodiscard]] std::vector<ElementStyle::Given> strongest_first() {
    std::ranges::sort(entries_, std::greater{}, &Entry::rank);
    std::vector<ElementStyle::Given> given;
    given.reserve(entries_.size() + 1);
    for (const auto& entry : entries_) given.push_back(entry.given);
    return given;
  }

 private:
  struct Entry {
    std::tuple<bool, std::size_t, std::size_t, std::size_t, std::size_t> rank;
    ElementStyle::Given given;
  };
  std::vector<Entry> entries_;
};

}  // namespace

std::string_view Cascade::Tag::get(std::string_view attribute) const {
  const auto found = attributes.find(attribute);
  return found == attributes.end() ? std::string_view{} : found->second;
}

Cascade::Cascade(const PageTree& tree, Linker& linker)
    : tree_{tree}, steps_left_{kStepsOfAnyPage + kStepsPerElement * tree.size()} {
  const auto& site = linker.state.site;
  for (const auto& sheet : linker.sheets) {
    const auto when = sheet.applies ? when_of_media(sheet.media) : When::never;
    if (sheet.file != nullptr) {
      add_file(site, sheet.file, when);
      continue;
    }
    auto rules = site.sheet_rules->get('<' + sheet.css, [&] { return SheetRules{sheet.css}; });
    for (const auto& address : rules->imports) add_file(site, linker.stored_file(address), when);
    add_sheet(std::move(rules), when);
  }
}

void Cascade::add_file(const Resolver& site, const storage::ManifestEntry* file, When when) {
  constexpr std::size_t kMostFiles = 200;
  if (file == nullptr || view_kind(*file) != ViewKind::style) return;
  const auto rules = file->size > kMaxViewedBytes / 4 || ++files_read_ > kMostFiles
                         ? nullptr
                         : rules_of(site, *file);
  if (!rules) {
    asked_addresses.add_all();
    return;
  }
  const auto base = rules->imports.empty() ? std::nullopt : web::Url::parse(file->url);
  for (const auto& address : rules->imports) {
    if (!base || files_read_ > kMostFiles) break;
    auto url = web::Url::parse(address, &*base);
    add_file(site, url ? site.find(*std::move(url)).stored : nullptr, when);
  }
  add_sheet(rules, when);
}

void Cascade::add_sheet(std::shared_ptr<const SheetRules> rules, When when) {
  asked_addresses.add(rules->asked_addresses);
  if (when != When::never) sheets_.push_back({std::move(rules), when});
}

Cascade::Known& Cascade::known(PageTree::Index index) {
  const auto [found, is_new] = known_.try_emplace(index);
  auto& element = found->second;
  if (!is_new) return element;
  auto& [name, attributes] = element.tag;
  web::HtmlTokenizer tokenizer{tree_[index].source};
  if (const auto* token = tokenizer.next()) {
    name = token->name;
    for (const auto& each : token->attributes) {
      const auto [place, is_first] = attributes.try_emplace(web::ascii::lowered(each.name));
      if (is_first) web::append_unescaped(place->second, each.value, web::EscapeContext::attribute);
    }
  }
  if (index <= PageTree::kBody) name = index == PageTree::kHtml ? "html" : "body";
  auto& keys = element.keys;
  keys = {0, name_key('<', name), name_key('#', element.tag.get("id"))};
  for (const auto& attribute : attributes) keys.push_back(name_key('[', attribute.first));
  const auto classes = element.tag.get("class");
  for (auto begin = web::ascii::kSpace.skip(classes); begin < classes.size();) {
    const auto end = web::ascii::kSpace.find(classes, begin);
    keys.push_back(name_key('.', classes.substr(begin, end - begin)));
    begin = web::ascii::kSpace.skip(classes, end);
  }
  for (const auto key : keys) element.names.set(key % element.names.size());
  element.own_style = telling_declarations(element.tag.get("style"));
  return element;
}

std::vector<ElementStyle::Given> Cascade::given_to(PageTree::Index index) {
  std::vector<content::Element> line;
  NameBits names;
  for (auto at = index; steps_left_-- > 0; at = tree_[at].parent) {
    const auto& element = known(at);
    line.push_back(for_selectors(element.tag));
    names |= element.names;
    if (at == PageTree::kHtml) break;
  }
  const auto& element = known(index);
  Contest contest;
  for (std::size_t sheet = 0; sheet < sheets_.size() && steps_left_ > 0; ++sheet) {
    for (const auto key : element.keys) {
      const auto* rules = sheets_[sheet].rules->rules_for(key);
      steps_left_ -= 1 + (rules == nullptr ? 0 : std::ssize(*rules));
      if (rules == nullptr || steps_left_ <= 0) continue;
      for (const auto& rule : *rules) {
        const auto when = std::max(rule.when, sheets_[sheet].when);
        // What a site leaves out of its print is its own affair, unless that is all of the page.
        if ((rule.names & ~names).any() || (when == When::in_print && index > PageTree::kBody))
          continue;
        steps_left_ -= std::ssize(line) + std::ssize(*rule.declarations);
        if (steps_left_ > 0 && selects_first(rule.selector, line))
          contest.add(*rule.declarations, when, rule.specificity, sheet, rule.order);
      }
    }
  }
  if (steps_left_ <= 0) return {};
  contest.add(element.own_style, When::always, SIZE_MAX, 0, 0);
  auto given = contest.strongest_first();
  static const Declaration kNotDisplayed{"display", "none"};
  const auto& tag = element.tag;
  if (tag.has("hidden") || (tag.name == "dialog" && !tag.has("open")))
    given.push_back({&kNotDisplayed});
  return given;
}

const ElementStyle& Cascade::style_of(PageTree::Index index) {
  auto& style = known(index).style;
  if (!style) style.emplace(given_to(index));
  return *style;
}

}  // namespace sitekeep::report
