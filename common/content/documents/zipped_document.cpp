#include "common/content/documents/zipped_document.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <map>
#include <set>

#include "common/base/digest.hpp"
#include "common/content/documents/office_text.hpp"
#include "common/formats/file_set.hpp"

namespace sitekeep::content {
namespace {

class Package {
 public:
  explicit Package(const char* path) : zip_{open_zip(path)} {}

  /// The bytes of each member whose name matches, in the order 1, 2, 10.
  [[nodiscard]] std::vector<std::string> read(const char* pattern) const {
    const RE2 wanted{pattern};
    std::map<std::pair<std::size_t, std::string>, std::size_t> order;
    zip_->each_member([&](std::size_t index, const FileSet::Member& member) {
      if (member.type == FileSet::Member::Type::file && RE2::FullMatch(member.name, wanted))
        order[{member.name.size(), member.name}] = index;
    });
    std::vector<std::string> parts;
    for (const auto& [name, index] : order) {
      auto& bytes = parts.emplace_back();
      zip_->read(index, [&](std::string_view piece) { bytes += piece; });
    }
    return parts;
  }

 private:
  std::unique_ptr<FileSet> zip_;
};

constexpr const char* kMainParts =
    R"(word/document\d*\.xml|xl/worksheets/[^/]*\.xml|ppt/slides/[^/]*\.xml|content\.xml|Contents/section\d+\.xml)";
constexpr const char* kFurtherParts =
    R"(word/(header|footer|footnotes|endnotes|comments)\d*\.xml|xl/(workbook|comments\d*)\.xml|ppt/notesSlides/[^/]*\.xml|)"
    R"(\w+/(charts/chart|diagrams/data|drawings/drawing)\d*\.xml|styles\.xml|Object \d+/content\.xml|Contents/masterpage\d+\.xml)";

}  // namespace

std::string read_zipped_document(const char* path, Part part) {
  const Package package{path};
  for (const auto& manifest : package.read(R"(META-INF/manifest\.xml)")) {
    if (manifest.find("encryption-data") != std::string::npos)
      throw Unreadable{ReaderExit::encrypted};
  }
  const auto main = package.read(kMainParts);
  if (main.empty() || package.read(R"(mimetype|\[Content_Types\]\.xml)").empty())
    throw Unreadable{ReaderExit::other_format};
  OfficeText text;
  for (const auto& xml : package.read(R"(xl/sharedStrings\.xml)")) text.read(xml);
  for (const auto& xml : main) text.read(xml);
  for (const auto& xml : package.read(kFurtherParts)) text.read(xml);
  if (part == Part::text) return text.text();

  for (const auto& xml : package.read(R"(.*\.rels)")) text.read(xml);
  auto rest = text.links();
  for (const auto& bytes : package.read(R"((.*/)?(media|embeddings|Pictures|Media|BinData)/.*)"))
    rest.insert(sha256_hex(bytes));
  return fmt::to_string(fmt::join(rest, "\n"));
}

}  // namespace sitekeep::content
