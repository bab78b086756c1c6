#include "common/content/documents/traits/rewriting_noise.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <span>

#include "common/base/text.hpp"
#include "common/content/documents/traits/theme.hpp"

namespace sitekeep::content {
namespace {

/// What differs even when LibreOffice saves its own file again.
constexpr auto kDrifting = std::to_array<const char*>({
    // Ids and names that it makes up.
    R"((docPr|cNvPr|cfRule|fld|list)@id(=off)?$|^ext/id#$|/(axId|crossAx)@val$|@continue-list$)",
    R"(/bookmarkStart(@name)?$|fieldmark(-start)?@name$|docPr@name$|^reference to slideMaster$)",
    R"(@relativeHeight$|/custom-shape@z-index|^/Properties$|docVar|themeFontLang)",
    // Defaults that it spells out at one save and leaves out at the next.
    R"(@pPr/(autoSpaceD.|kinsoku|overflowPunct|pBdr|suppressAutoHyphens|widowControl)@val$)",
    R"(@list/rPr@val$|@pPr/tabLst/tab@algn$|font/charset@val$|@(writing-mode|num-list-format)$)",
    R"(@layout-grid-|@background-size$|^sectPr/docGrid|^sectPr/pgNumType$|^spPr/ln@w=off$)",
    R"(^w?sp/style$|^style/\w+Ref|cNvSpPr(@txBox)?$|^wsp/nvSpPr$|^nvSpPr/cNvPr$|bodyPr@[lrtb]Ins)",
    R"(^sdtPr/(showingPlcHdr|temporary)$|^wsp/bodyPr@wrap$)",
    // A workbook that it writes has no theme, so these name no colour.
    R"(^spPr\.solidFill/schemeClr@val$)",
    // Wrappers, whose contents count by themselves.
    R"(/(r|span)$|^r/t$|/table-(cell|row|column)$)",
    // What it computes from the fonts at hand.
    R"(@dist[TBLR]|@min-height$|pageMargins@(top|bottom)$|@font-name-complex$|/(ea|cs)@typeface$)",
});

/// What it writes with other values than the program before it did.
constexpr auto kRestated = std::to_array<const char*>({
    // Versions, settings and properties of the program.
    R"(@(version|transformation)$|^config-item|/config-item|^(Properties|property)/|(^|/)ext(Lst)?[/@])",
    // Ids, and the names of parts.
    R"([eE]ndnote(Reference)?@id|[fF]ootnote(Reference)?@id|^nvPr/ph|cNvPr@name$|cfRule@priority)",
    R"(^cm(Lst)?/|^reference to (header|footer|notesMaster|worksheet)$|^/table@|^table/autoFilter)",
    // Fonts and languages, which it takes from the theme.
    R"(@typeface$|/(lang|szCs)@|@theme\w+$|^r/fldChar)",
    // Tab stops, and the measures of tables, notes and page headers.
    R"(@pPr/tabs/|^tbl(Pr|Grid)/|^tcPr/tcW|^(tc|comment)/p@pPr/spacing|notesSz|effectExtent)",
    R"(pageMargins@(header|footer)$)",
    // How charts and data bars are styled.
    R"(dataBar|formatCode|/defRPr|^pt/v)",
});

/// What it spells out where the program before it left the default unsaid, or the other way round.
constexpr auto kOptional = std::to_array<const char*>({
    R"(=off$|@space$|^/\w+$|AlternateContent|^Choice/|extLst|^(c/[is]{2}|[is]{2}/t|p/hyperlink)$)",
    // Settings, and the lists of authors.
    R"(^((webS|s)ettings|compat|mathPr|(hdrS|s)hapeDefaults|shapelayout|(foot|end)notePr)/|^template$)",
    R"(^(coreProperties|people|person|commentsEx|cmAuthorLst|sequence-decls)/|^r/annotationRef$)",
    R"(^(presentationPr|sldMasterIdLst|sldGuideLst|guide|clr|defaultTextStyle|lvl\dpPr|defPPr)/)",
    R"(^/presentation@|^presentation/(sldSz|defaultTextStyle)|/(phoneticPr|tableStyleInfo|tableParts))",
    R"(^(workbook|bookViews|sheetViews?|sheetPr|printSettings|tableColumns)/|printerSettings$)",
    // Fonts.
    R"(/(rFonts|latin|kern|buFont)@|font/(name|rFont|family|scheme)@|rPr@(kern|lang|altLang)$)",
    // The page.
    R"(^sectPr/(cols(@space)?$|footnotePr|formProt|pgMar@(header|footer)|pgNumType|pgSz@(code|orient)))",
    R"(^sectPr/(textDirection|type)|^master-styles/|@(hyphenation-[\w-]+|opacity)$)",
    R"(^worksheet/(dimension|headerFooter|mergeCells@|pageSetup|printOptions|sheet(Format)?Pr))",
    R"(^headerFooter/\w+$|^sld/(cSld@name|clrMapOvr)|clrMapOvr/|/clrMapOvr$|^bg(Pr|Ref)?[/.])",
    // Paragraphs, fields and tables.
    R"(@list(@tplc|/(pStyle|pPr/tabs))|@pPr/(pBdr|framePr)|^comment/p@|^(ffData|checkBox)/)",
    R"(^txBody/p@pPr(/(bu|spcBef)|@(defTabSz|eaLnBrk|hangingPunct|marL))|^p/(pPr|endParaRPr))",
    R"(^r/instrText|^(tbl(Borders|CellMar|PrEx)|tc(Borders|Mar)|trPr)/|/(tblPrEx|trPr)$)",
    R"(^tcPr/tc(Borders|Mar)$|^tc/p@pPr/ind@hanging$|^endParaRPr[/.]|^(pPr|lnSpc)/)",
    R"(col@(bestFit|customWidth)$|^sheetData/row(@(ht|dyDescent|thick\w+))?$|c@protection@locked$)",
    // How shapes are anchored, outlined and locked.
    R"(^(drawing|anchor|sizeRel[HV]|cNv\w+|nv\w+Pr|bodyPr|txBody|prst\w+)/\w+(@|#|$)|^wsp/bodyPr)",
    R"(^(spPr|ln|defRPr|schemeClr|(ln|fill|effect|font)Ref)[/.]|twoCellAnchor@editAs$|^xfrm/\w+$)",
    // How charts are styled.
    R"(^(chart(Space)?|plotArea|barChart|dLbls?|dPt|ser|tx(Pr)?|cat|str(Ref|Lit|Cache))/)",
});

bool matches_any(const std::string& key, std::span<const char* const> patterns) {
  return std::ranges::any_of(patterns,
                             [&](const char* pattern) { return RE2::PartialMatch(key, pattern); });
}

/// How far a save may move a number under that key.
double rounding_of(const std::string& key) {
  static const RE2 kEmu{R"(@(c?[xy]|dist[TBLR]|[lrtb]Ins|mar[LRTB]|indent)$|Off(set)?#$|tr@h$)"};
  static const RE2 kTwips{R"((tblInd|tblW|tcW|gridCol|pgSz|pgMar|/ind)@\w+$)"};
  static const RE2 kHundredthsOfPoint{R"(spcPts@val$|rPr@spc$)"};
  static const RE2 kCellSize{R"(/col@width$|/row@ht$)"};
  if (RE2::PartialMatch(key, kEmu)) return 12'700;
  if (RE2::PartialMatch(key, kTwips)) return 20;
  if (RE2::PartialMatch(key, kHundredthsOfPoint)) return 3;
  return RE2::PartialMatch(key, kCellSize) ? 0.75 : 0;
}

/// In points, for a length with a unit. An absent one is zero.
std::optional<double> points_in(const std::string& length) {
  static const RE2 kLength{R"((-?[\d.]+)(in|cm|mm))"};
  double number = 0;
  std::string unit;
  if (length.empty()) return 0;
  if (!RE2::FullMatch(length, kLength, &number, &unit)) return std::nullopt;
  return number * 72 / (unit == "in" ? 1 : 2.54) / (unit == "mm" ? 10 : 1);
}

}  // namespace

Noise noise_of_trait(const std::string& key, Rewriting rewriting) {
  if (matches_any(key, kDrifting)) return Noise::value;
  if (rewriting == Rewriting::of_own_file) return Noise::none;
  // A column's width counts digits of the default font, which it may replace.
  if (key == "cols/col@width") return Noise::scale;
  if (matches_any(key, kRestated)) return Noise::value;
  return matches_any(key, kOptional) ? Noise::presence : Noise::none;
}

bool is_same_value(const std::string& key, const std::string& one, const std::string& other) {
  if (one == other) return true;
  if (key.ends_with("formatting-entry@value"))
    return to_lower(one) == to_lower(other);  // Names in a formula.
  if (const auto a = points_in(one), b = points_in(other); a && b) return std::abs(*a - *b) < 1;
  if (const auto a = channels_of(one), b = channels_of(other);
      a && b && RE2::PartialMatch(key, "@rgb$|Clr@val$"))
    return std::ranges::equal(*a, *b, [](double x, double y) { return std::abs(x - y) <= 2; });
  return std::abs(std::strtod(one.c_str(), nullptr) - std::strtod(other.c_str(), nullptr)) <
         rounding_of(key);
}

}  // namespace sitekeep::content
