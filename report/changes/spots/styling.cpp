#include "report/changes/spots/styling.hpp"

#include <fmt/format.h>

#include <set>
#include <unordered_map>

#include <algorithm>
#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "common/content/document.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/word_set.hpp"
#include "common/web/url/tokens.hpp"
#include "storage/record/stored_bytes.hpp"

namespace sitekeep::report {
namespace {

/// Whether a browser may hide or shrink the content of such an element, or give it another sense.
bool alters_content(std::string_view tag) {
  static constexpr web::ascii::WordSet kTags{
      "details",  "dialog", "noscript", "datalist", "select", "textarea", "button",
      "object",   "video",  "audio",    "canvas",   "rp",     "title",    "meter",
      "progress", "svg",    "ol",       "small",    "mfrac",  "msup",     "msub",
      "msubsup",  "msqrt",  "mroot",    "mover",    "munder", "mphantom"};
  return kTags.has(tag);
}

/// Whether a class or an id is made of words, as ".fa-check", so that a person chose it.
bool is_chosen_name(std::string_view name) {
  static constexpr auto kWords = web::ascii::ByteSet{"-_"}.with_range('a', 'z');
  return (name.starts_with('.') || name.starts_with('#')) && kWords.skip(name, 1) == name.size() &&
         !web::looks_random(name.substr(name.find_last_of("-_.#") + 1));
}

/// For each element: a hash of what `effect_of` gives for the names of it and of those around it.
/// An element whose names all give 0 is as good as absent.
std::vector<std::uint64_t> hash_ancestors(
    const Outline& page, const std::function<std::uint64_t(std::string_view)>& effect_of) {
  std::vector<std::uint64_t> hashes(page.nodes.size());
  for (std::size_t i = 1; i < hashes.size(); ++i) {
    std::uint64_t own = 0;
    for (std::string_view names = page.nodes[i].names; !names.empty();)
      own += effect_of(web::ascii::take_until(names, '\n'));
    const auto outer = hashes[page.nodes[i].parent];
    hashes[i] = own == 0 ? outer : Fingerprint{}.with(outer).with(own).value();
  }
  return hashes;
}

std::uint64_t hash_name(std::string_view name) { return Fingerprint{}.with(name).value(); }

bool is_drawn(const SpotPair& pair) {
  const auto& spot = pair.either();
  return (pair.is_whole() || spot.kind == Spot::Kind::shape) && !is_from_source(spot) &&
         !spot.hidden && spot.kind != Spot::Kind::description;
}

/// Whether the hashes differ for a pair's elements. A shape that came or went is set against its
/// parent, so that it counts only if it has a look of its own.
bool differ_at(const SpotPair& pair, const Outline& before, const std::vector<std::uint64_t>& was,
               const Outline& after, const std::vector<std::uint64_t>& now) {
  if (pair.is_whole()) return was[pair.before->node] != now[pair.after->node];
  const auto& page = pair.after != nullptr ? after : before;
  const auto& hashes = pair.after != nullptr ? now : was;
  return hashes[pair.either().node] != hashes[page.nodes[pair.either().node].parent];
}

/// The elements around a spot, from the outside in, as "div.note" or "p style=color:red".
std::vector<std::string> ancestors_of(const Outline& page, const Spot* spot) {
  constexpr std::size_t kMostAncestors = 200;
  std::vector<std::string> names;
  for (auto node = spot != nullptr ? spot->node : 0; node != 0 && names.size() < kMostAncestors;
       node = page.nodes[node].parent) {
    const auto spaced = replace_all(page.nodes[node].names, "\nstyle=", " style=");
    names.push_back(replace_all(spaced, "\n", ""));
  }
  std::ranges::reverse(names);
  return names;
}

/// Names only the elements that differ.
Restyled describe_restyling(const Outline& before, const Outline& after, const SpotPair& pair) {
  constexpr std::size_t kLongestQuote = 40;
  auto was = ancestors_of(before, pair.before);
  auto now = ancestors_of(after, pair.after);
  while (!was.empty() && !now.empty() && was.back() == now.back()) {
    was.pop_back();
    now.pop_back();
  }
  const auto depth = pair.is_whole() ? std::ranges::mismatch(was, now).in1 - was.begin()
                                     : std::ssize(was) + std::ssize(now) - 1;
  const auto quote = cut_text(words_of(pair.either()), kLongestQuote);
  const auto spot_of = [&](const std::vector<std::string>& names) {
    const auto first = names.begin() + std::min(depth, std::ssize(names));
    return Spot{.kind = Spot::Kind::shape,
                .lead = quote.empty() ? "" : fmt::format("Around \"{}\"", quote),
                .value = fmt::to_string(fmt::join(first, names.end(), " > "))};
  };
  return {spot_of(was), spot_of(now),
          Fingerprint{}.with("styling").with(static_cast<std::uint64_t>(depth))};
}

}  // namespace

std::uint64_t Styling::Sheets::effect_of(const std::string& name) const {
  std::uint64_t sum = 0;
  for (const auto& sheet : known) {
    for (const auto effect : sheet->rules.effects_of(name)) sum += effect;
  }
  return sum;
}

std::shared_ptr<const Styling::Sheet> Styling::sheet_of(const Outline& outline) {
  auto sheet = std::make_shared<Sheet>(Sheet{content::StyleRules{outline.spots}});
  for (const auto& spot : outline.spots) {
    if (spot.kind == Spot::Kind::style_file)
      sheet->imports.push_back(spot.value.substr(0, spot.value.find('#')));
  }
  return sheet;
}

std::shared_ptr<const Styling::Sheet> Styling::stored_sheet(StoredFiles::Side side,
                                                            const std::string& url) {
  constexpr std::size_t kMostKept = 200;
  const auto* version = files_.style_sheet(side, url);
  if (version == nullptr || version->size > content::kMaxDocumentBytes) return nullptr;
  const std::scoped_lock lock{mutex_};
  if (sheets_.size() > kMostKept) sheets_.clear();
  auto& sheet = sheets_[url + version->sha256];
  try {
    if (!sheet) {
      sheet = sheet_of(reader_.read(url, {version->media_type, version->charset},
                                    read_content(snapshot_, *version)));
    }
  } catch (const DamageError&) {
    return nullptr;
  }
  return sheet;
}

Styling::Sheets Styling::sheets_of(const Outline& page, StoredFiles::Side side) {
  Sheets sheets{{sheet_of(page)}};
  std::set<std::string> seen;
  for (std::size_t i = 0; i < sheets.known.size(); ++i) {
    const auto importer = sheets.known[i];
    for (const auto& url : importer->imports) {
      if (!seen.insert(url).second) continue;
      auto sheet = stored_sheet(side, url);
      sheets.are_all_known &= sheet != nullptr;
      if (sheet) sheets.known.push_back(std::move(sheet));
    }
  }
  return sheets;
}

std::vector<std::uint64_t> Styling::looks_of(const Outline& page, const Sheets& own,
                                             const Sheets& other) {
  std::unordered_map<std::string_view, std::uint64_t> effects;
  const bool has_script = std::ranges::any_of(page.spots, [](const Spot& spot) {
    return spot.kind == Spot::Kind::script_file || spot.kind == Spot::Kind::code;
  });
  const auto effect_of = [&](const std::string& name) -> std::uint64_t {
    const bool is_tag = web::ascii::is_alpha(web::ascii::at(name, 0));
    if (name.starts_with("style=") || alters_content(name)) return hash_name(name);
    if (!is_tag && !(own.are_all_known && other.are_all_known)) return hash_name(name);
    // A class that a build has renamed is known by what it does. Other changes to a style sheet
    // are that file's own.
    const auto effect = own.effect_of(name);
    const bool is_in_both = effect != 0 && other.effect_of(name) != 0;
    // A script may style a class, and a link may lead to an id.
    const bool may_be_used =
        effect == 0 && is_chosen_name(name) && (name.starts_with('#') || has_script);
    return is_in_both || may_be_used ? hash_name(name) : effect;
  };
  return hash_ancestors(page, [&](std::string_view name) {
    const auto [effect, is_new] = effects.try_emplace(name);
    if (is_new) effect->second = effect_of(std::string{name});
    return effect->second;
  });
}

std::vector<Restyled> Styling::compare(const Outline& before, const Outline& after,
                                       const std::vector<SpotPair>& pairs) {
  const auto old_names = hash_ancestors(before, hash_name);
  const auto new_names = hash_ancestors(after, hash_name);
  std::vector<const SpotPair*> renamed;
  for (const auto& pair : pairs) {
    if (is_drawn(pair) && differ_at(pair, before, old_names, after, new_names))
      renamed.push_back(&pair);
  }
  if (renamed.empty()) return {};
  const auto old_sheets = sheets_of(before, StoredFiles::before);
  const auto new_sheets = sheets_of(after, StoredFiles::after);
  const auto old_looks = looks_of(before, old_sheets, new_sheets);
  const auto new_looks = looks_of(after, new_sheets, old_sheets);

  constexpr std::size_t kMostDescribed = 500;
  std::vector<Restyled> found;
  for (const auto* pair : renamed) {
    if (!differ_at(*pair, before, old_looks, after, new_looks)) continue;
    auto restyled = describe_restyling(before, after, *pair);
    const bool is_repeated = !found.empty() && found.back().before.value == restyled.before.value &&
                             found.back().after.value == restyled.after.value;
    if (!is_repeated) found.push_back(std::move(restyled));
    if (found.size() == kMostDescribed) break;
  }
  return found;
}

}  // namespace sitekeep::report
