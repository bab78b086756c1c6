#include "common/content/documents/office/zipped_document.hpp"

#include <re2/re2.h>

#include <set>

#include "common/base/text.hpp"
#include "common/content/document.hpp"
#include "common/content/documents/office/office_text.hpp"
#include "common/web/mime/signatures.hpp"

namespace sitekeep::content {
namespace {

constexpr const char* kMainParts = R"(word/document\d*\.xml|content\.xml|contents/section\d+\.xml)";
constexpr const char* kFurtherParts =
    R"(word/(footnotes|endnotes|comments)\d*\.xml|xl/(workbook|comments\d*)\.xml|)"
    R"(ppt/(notesslides|comments)/[^/]*\.xml|xl/threadedcomments/[^/]*\.xml|)"
    R"(\w+/(charts/chart|diagrams/data|drawings/drawing)\d*\.xml|chart/[^/]*\.xml|styles\.xml|)"
    R"(object \d+/content\.xml|contents/masterpage\d+\.xml)";

/// Headers and footers, and the layouts and masters that the slides use.
std::set<std::string> parts_behind_pages(const Package& package) {
  const auto headers = package.names(R"(word/(header|footer)\d*\.xml)");
  std::set<std::string> parts{headers.begin(), headers.end()};
  for (const auto& slide : package.names(R"(ppt/slides/[^/]*\.xml)")) {
    for (const auto& layout : package.related(slide, "slideLayout")) {
      if (!parts.insert(layout).second) continue;
      for (const auto& master : package.related(layout, "slideMaster")) parts.insert(master);
    }
  }
  return parts;
}

/// Word shows such a file as a part of the document.
void read_imported_files(const Package& package, ReadText& read) {
  for (const auto& name : package.related("word/document.xml", "aFChunk")) {
    const auto bytes = package.read(name);
    const bool is_page = RE2::PartialMatch(name, R"(\.x?html?$)");
    if ((is_page || name.ends_with(".txt")) && web::match_document(bytes).empty()) {
      read.text += read_words({is_page ? "text/html" : "text/plain"}, bytes).text;
    } else {
      read.partly_unread = kEmbeddedFiles;
    }
  }
}

bool has_embedded_files(const Package& package) {
  // A chart embeds a workbook with its data, but the chart itself repeats them.
  auto files = package.names(R"(\w+/embeddings/.*|bindata/.*\.ole|object \d+)");
  for (const auto& chart : package.names(R"(\w+/charts/[^/]*\.xml)")) {
    for (const auto& workbook : package.related(chart, "package")) std::erase(files, workbook);
  }
  return !files.empty();
}

}  // namespace

ReadText read_zipped_document(const char* path) {
  const Package package{path};
  if (package.read("meta-inf/manifest.xml").find("encryption-data") != std::string::npos)
    throw Unreadable{ReaderExit::encrypted};
  if (!package.is_document()) throw Unreadable{ReaderExit::other_format};
  OfficeText reader{CellFormats{package}};
  ReadText read;
  for (const auto& names : {package.names(R"(xl/sharedstrings\.xml)"), package.sheets_or_slides(),
                            package.names(kMainParts), package.names(kFurtherParts)}) {
    for (const auto& name : names) read.text += reader.read(package.read(name));
  }
  read_imported_files(package, read);
  // Each program numbers and repeats these parts in its own way.
  std::set<std::string, std::less<>> texts;
  for (const auto& name : parts_behind_pages(package)) {
    texts.emplace(trim(reader.read(package.read(name))));
  }
  for (const auto& text : texts) read.text += text + '\n';
  if (has_embedded_files(package)) read.partly_unread = kEmbeddedFiles;
  return read;
}

}  // namespace sitekeep::content
