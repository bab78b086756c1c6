#include "common/content/documents/compare/parts.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <set>

#include "common/web/text/ascii.hpp"

namespace sitekeep::content {

std::vector<std::string> differing_parts(const Parts& before, const Parts& after) {
  std::vector<std::string> names;
  for (const auto& [name, bytes] : before) {
    if (const auto other = after.find(name); other == after.end() || other->second != bytes)
      names.push_back(name);
  }
  for (const auto& [name, bytes] : after) {
    if (!before.contains(name)) names.push_back(name);
  }
  return names;
}

std::string plain_name_of_part(const std::string& part) {
  static const std::vector<std::pair<const char*, std::string_view>> kNames{
      {"(^|/)(media|pictures|bindata)/", "pictures or other embedded files"},
      {"embeddings/|^object", "embedded objects"},
      {"vbaproject|^basic/|^scripts/", "macros"},
      {R"(\.rels$|manifest|content_types)", "links or the lists of parts"},
      {"^docprops/|^meta\\.xml|summaryinformation|content\\.hpf",
       "the title, the author or other properties"},
      {"comment", "comments"},
      {"notes", "the details of notes"},
      {"chart", "charts"},
      {"drawing|diagram", "drawings"},
      {"numbering", "the numbers or bullets of lists"},
      {"styles|theme|fonttable|^contents/header|^docinfo", "styles, fonts or colours"},
      {"header|footer", "the details of headers or footers"},
      {"master|layout", "master pages or slide layouts"},
      {"settings|workbook\\.xml|presentation\\.xml", "the document's settings"},
      {"slides/", "the shapes or settings of a slide"},
      {"worksheets/", "the formulas, formats or settings of a sheet"},
      {R"(/document\d*\.xml|^content\.xml|section\d)", "formats, fields or objects in the body"}};
  const auto lower = web::ascii::lowered(part);
  for (const auto& [pattern, name] : kNames) {
    if (RE2::PartialMatch(lower, pattern)) return fmt::format("{} ({})", name, part);
  }
  return fmt::format("the contents of the part {}", part);
}

std::vector<std::string> sentences_about(const std::vector<std::string>& plurals) {
  std::vector<std::string> sentences;
  std::set<std::string_view> said;
  for (const auto& plural : plurals) {
    if (said.insert(plural).second)
      sentences.push_back(fmt::format("The text is the same, but {} differ.", plural));
  }
  return sentences;
}

}  // namespace sitekeep::content
