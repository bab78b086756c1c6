#include "common/content/documents/traits/trait_rules.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <set>

namespace sitekeep::content {
namespace {

struct NamedTrait {
  const char* keys;
  std::string_view plural;
};

/// The traits that have a name in plain words. No difference in one of them is noise.
constexpr auto kNamedTraits = std::to_array<NamedTrait>({
    {R"(^(picture|reference to image)$|/srcRect@[ltrb]$|@clip$)", "pictures"},
    {R"(^other file$|^reference to (oleObject|video|audio|media)$)", "embedded files or macros"},
    {R"(^link$|/a@href$|hyperlink@(anchor|location)$)", "the targets of links"},
    {R"(checkBox@checked$|[bB]tn@value$|checkbox/checked@val$|ddList/(result|listEntry)@val$|)"
     R"(@(current-state|current-selected|current-value|checked)$|/fieldmark-start/param@value$)",
     "check boxes or other form fields"},
    {R"(/p@list(@order|/(start|numFmt|lvlText)@val)$|buAutoNum@|@(start-value|num-format)$)",
     "the numbers or bullets of lists"},
    {R"(^~.*(vertAlign@val|@baseline|@text-position)$)", "superscripts or subscripts"},
    {R"(^~.*(strike(@val)?|@text-line-through-style)$|/c@font/strike@val$|^p/(ins|del|moveFrom)$)",
     "struck words or tracked changes"},
    {R"(^~.*(/vanish@val|@display)$|/r@hidden$|cNvPr@hidden$|/section@display$)",
     "hidden words or shapes"},
    {R"(/(row|col)@hidden$|/table-(row|column)@visibility$)", "hidden rows or columns"},
    {R"(/sheet@state$|/table@table-properties@display)", "hidden sheets"},
    {R"(/sld@show=off$|drawing-page-properties@visibility$)", "hidden slides"},
    {R"(^c/v#$|/table-cell@(date-|time-|boolean-)?value$)", "the exact values of cells"},
    {R"(^c/f#$|/table-cell@formula$)", "formulas"},
    {R"(/mergeCell@ref$|(gridSpan|vMerge)@val$|/tc@(gridSpan|rowSpan)$|@number-\w+-spanned$)",
     "merged cells"},
    {R"((^~rPr/|(^~|/c@)font/)(b|i|u|caps|smallCaps)@val$|^~rPr@(b|i|u|cap)$|)"
     R"(^~.*@(font-weight|font-style|text-underline-style|text-transform)$)",
     "bold, italic, underlined or capital letters"},
    {R"((^~rPr/|(^~|/c@)font/)sz@val$|^~rPr@sz$|^~.*@font-size$)", "the sizes of letters"},
    {R"(^~rPr/(color@val|highlight@val|shd@fill|(solidFill|highlight)/srgbClr@val)$|)"
     R"((^~|/c@)font/color@rgb$|^~.*@(background-)?color$)",
     "the colours of letters"},
    {R"(/c@fill/patternFill/fgColor@rgb$|/p@pPr/shd@fill$|^tcPr/shd@fill$|/sld@background$|)"
     R"(@(background|fill)-color$|^(spPr|tcPr)\.solidFill/srgbClr@val$)",
     "the colours of backgrounds"},
    {R"(/p@pPr(/jc@val|@algn)$|/c@alignment@horizontal$|@text-align$)", "the alignments of text"},
    {R"(^spPr/prstGeom@prst$|/sld@shapes-behind$|^spTree/(sp|cxnSp|pic|grpSp)$|^graphicData/(wsp|wgp|chart)$|/(custom-shape|line|rect)$)",
     "drawn shapes"},
    {R"(^(inline|anchor)/extent@c[xy]$|^xfrm/(off@[xy]|ext@c[xy])$|/xfrm@rot$|/posOffset#$|^from/(col|row)#$|/frame@(x|y|width|height)$)",
     "the places or sizes of pictures and shapes"},
    {R"(^(numCache|strCache)/pt$|^plotArea/\w+Chart$|/(min|max)@val$)", "charts"},
    {R"(^sectPr/pgSz@[wh]$|^r/br@type$|/p@pPr/pageBreakBefore@val$|@page-(width|height)$)",
     "the sizes or breaks of pages"},
    {R"((docPr|cNvPr)@descr$|^frame/(title|desc)#$)", "the descriptions of pictures"},
    {R"(/c@border/\w+@style$)", "the borders of cells"},
    {R"(/cfRule@(type|operator)$|^cfRule/formula#$|/dataValidation@sqref$)", "the rules for cells"},
    {R"(^r/sym@char$|/oMath$)", "symbols or equations"},
    {R"(^(coreProperties|meta)/(title|subject|description|keywords?|creator)#$)",
     "the title, the author or other properties"},
});

bool is_within_a_quarter(const std::string& one, const std::string& other) {
  const auto number = std::strtod(one.c_str(), nullptr);
  return std::abs(number - std::strtod(other.c_str(), nullptr)) < number / 4;
}

bool has_same_values(const std::string& key, const Traits& before, const Traits& after,
                     Noise noise) {
  const auto covers = [&](const Traits& one, const Traits& other) {
    return !one.contains(key) || std::ranges::all_of(one.at(key), [&](const auto& entry) {
      if (other.contains(key) && other.at(key).contains(entry.first)) {
        const auto& value = other.at(key).at(entry.first);
        return is_same_value(key, entry.second, value) ||
               (noise == Noise::scale && is_within_a_quarter(entry.second, value));
      }
      return noise == Noise::presence || is_same_value(key, entry.second, "");
    });
  };
  return noise == Noise::value || (covers(before, after) && covers(after, before));
}

}  // namespace

std::vector<std::string> differing_traits(const Traits& before, const Traits& after,
                                          Rewriting rewriting) {
  std::set<std::string> keys;
  for (const auto* traits : {&before, &after}) {
    for (const auto& [key, values] : *traits) keys.insert(key);
  }
  std::vector<std::string> plurals;
  std::vector<std::string> unnamed;
  for (const auto& key : keys) {
    if (has_same_values(key, before, after, Noise::none)) continue;
    const auto matches = [&](const char* pattern) { return RE2::PartialMatch(key, pattern); };
    const auto* named = std::ranges::find_if(kNamedTraits, matches, &NamedTrait::keys);
    if (named != kNamedTraits.end()) {
      plurals.emplace_back(named->plural);
    } else if (!has_same_values(key, before, after, noise_of_trait(key, rewriting))) {
      unnamed.push_back(key);
    }
  }
  if (!unnamed.empty())
    plurals.push_back(fmt::format("details of the format or layout (such as {})", unnamed.front()));
  return plurals;
}

}  // namespace sitekeep::content
