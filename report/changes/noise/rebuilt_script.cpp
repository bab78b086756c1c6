#include "report/changes/noise/rebuilt_script.hpp"

#include <algorithm>
#include <unordered_map>

#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"
#include "report/changes/spots/wording.hpp"

namespace sitekeep::report {
namespace {

constexpr auto kNameBytes = web::ascii::kAlnum.with("_$");

bool is_quote(char c) { return c == '"' || c == '\'' || c == '`'; }

/// A string, a word or one other character.
std::string_view take_script_token(std::string_view& source) {
  auto end = std::max<std::size_t>(kNameBytes.skip(source), 1);
  if (is_quote(source.front())) {
    while (end < source.size() && source[end] != source.front()) end += source[end] == '\\' ? 2 : 1;
    end = std::min(end + 1, source.size());
  }
  const auto token = source.substr(0, end);
  source.remove_prefix(end);
  return token;
}

bool is_short_name(std::string_view token) {
  return token.size() <= 2 && kNameBytes.has(token.front()) && !web::ascii::is_digit(token.front());
}

/// Whether two names of an element in a template, as "tab-6QXvIHg", differ only in a made-up end.
bool are_made_up_ids(std::string_view head, std::string_view was, std::string_view now) {
  const auto stem = was.substr(0, was.find('-') + 1);
  const bool is_id = head.ends_with(R"( id=")") || head.ends_with(R"( for=")") ||
                     head.ends_with(R"("radio" name=")");
  return is_id && !stem.empty() && now.starts_with(stem) && was.size() == now.size();
}

bool is_same_string(std::string_view was, std::string_view now, const StoredFiles& files) {
  return std::ranges::equal(pieces_of(was), pieces_of(now), [&](auto old_word, auto new_word) {
    return old_word == new_word ||
           (files.is_renamed_part(StoredFiles::before, old_word) &&
            files.is_renamed_part(StoredFiles::after, new_word)) ||
           are_made_up_ids({now.data(), new_word.data()}, old_word, new_word);
  });
}

std::string_view without_source_map(std::string_view script) {
  const auto mark = script.rfind("//# sourceMappingURL=");
  const bool is_last_line = mark != std::string_view::npos &&
                            trim(script.substr(mark)).find('\n') == std::string_view::npos;
  return is_last_line ? script.substr(0, mark) : script;
}

}  // namespace

bool is_same_script(std::string_view before, std::string_view after, const StoredFiles& files) {
  before = without_source_map(before);
  after = without_source_map(after);
  std::unordered_map<std::string_view, std::string_view> new_names;
  std::unordered_map<std::string_view, std::string_view> old_names;
  const auto* const start = after.data();
  // Whether the word that was just taken names a property.
  const auto is_property = [&](std::string_view word) {
    const std::string_view head{start, word.data()};
    const bool may_be_key = head.ends_with('{') || head.ends_with(',');
    return (head.ends_with('.') && !head.ends_with("...")) ||
           (may_be_key && after.starts_with(':'));
  };
  while (!before.empty() && !after.empty()) {
    const auto was = take_script_token(before);
    const auto now = take_script_token(after);
    if (is_short_name(was) && is_short_name(now) && !is_property(now)) {
      // In `import{o as t}`, the first name belongs to another file.
      if (was == now && after.starts_with(" as ")) continue;
      if (new_names.try_emplace(was, now).first->second != now ||
          old_names.try_emplace(now, was).first->second != was)
        return false;
    } else if (was != now && !(is_quote(now.front()) && is_same_string(was, now, files))) {
      return false;
    }
  }
  return before.empty() && after.empty();
}

}  // namespace sitekeep::report
