#include "common/content/documents/compare/zip_differences.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <set>

#include "common/base/digest.hpp"
#include "common/content/documents/compare/lasting_markup.hpp"
#include "common/content/documents/compare/parts.hpp"
#include "common/content/documents/document_child.hpp"
#include "common/content/documents/traits/trait_rules.hpp"

namespace sitekeep::content {
namespace {

/// By the members' names as they are written. Dates, order and compression do not count.
Parts members_of_zip(const FileSet& zip) {
  Parts members;
  zip.each_member([&](std::size_t index, const FileSet::Member& member) {
    Hasher hasher;
    zip.read(index, [&](std::string_view piece) { hasher.update(piece); });
    members[member.name] += fmt::format("{} {}", static_cast<int>(member.type), hasher.hex());
  });
  return members;
}

/// It follows the end record of the directory, which has 22 bytes.
std::string comment_of_zip(const char* path) {
  const auto bytes = read_file(path);
  return bytes.substr(std::min(bytes.rfind("PK\5\6") + 22, bytes.size()));
}

std::vector<std::string> member_differences(const FileSet& before_zip, const FileSet& after_zip) {
  const auto before = members_of_zip(before_zip);
  const auto after = members_of_zip(after_zip);
  auto names = differing_parts(before, after);
  for (auto& name : names) {
    const auto* verb = after.contains(name) ? "differs" : "was removed";
    name = fmt::format("In the ZIP, {} {}.", name, before.contains(name) ? verb : "was added");
  }
  return names;
}

std::vector<std::string> differing_members(const Package& before, const Package& after) {
  static const RE2 kXml{R"(\.(xml|rels|rdf|hpf|vml)$)", RE2::Latin1};
  std::set<std::string> names;
  for (const auto* package : {&before, &after}) {
    for (const auto& name : package->names(R"(\C*)")) names.insert(name);
  }
  std::vector<std::string> differing;
  for (const auto& name : names) {
    if (is_save_time_member(name)) continue;
    const auto one = before.read(name);
    const auto other = after.read(name);
    if (before.has(name) != after.has(name) ||
        (one != other &&
         (!RE2::PartialMatch(name, kXml) || lasting_markup(one) != lasting_markup(other))))
      differing.push_back(name);
  }
  return differing;
}

/// As "LibreOffice/7.4.7.2$Linux_X86_64 LibreOffice_project/40$Build-2".
std::string program_of(const Package& package) {
  return tree_of(package, "docprops/app.xml").at("Application").inner_text() +
         tree_of(package, "meta.xml").at("meta/generator").inner_text();
}

/// A tool that patches a file leaves the program's name in it, but packs the ZIP in another way.
bool is_written_by_libreoffice(const Package& package, const char* path) {
  using namespace std::string_view_literals;
  constexpr auto kStreamedMember = "PK\3\4\x14\0\x08\x08\x08\0"sv;
  return program_of(package).starts_with("LibreOffice") &&
         read_file(path).find(kStreamedMember) != std::string::npos;
}

}  // namespace

std::vector<std::string> zip_differences(const char* before_path, const char* after_path) {
  const Package before{before_path};
  const Package after{after_path};
  if (!before.zip().flaw().empty() || !after.zip().flaw().empty())
    throw Unreadable{ReaderExit::broken};
  if (!before.is_document() || !after.is_document() || !before.is_sound() || !after.is_sound()) {
    auto sentences = member_differences(before.zip(), after.zip());
    if (comment_of_zip(before_path) != comment_of_zip(after_path))
      sentences.emplace_back("The ZIP's comment differs.");
    return sentences;
  }
  auto members = differing_members(before, after);
  if (members.empty()) return {};
  // LibreOffice never writes the same markup twice, so there only what the markup means can tell.
  const bool is_rewritten = is_written_by_libreoffice(after, after_path);
  const auto rewriting = is_rewritten && program_of(before) == program_of(after)
                             ? Rewriting::of_own_file
                             : Rewriting::of_foreign_file;
  const auto traits = differing_traits(traits_of(before), traits_of(after), rewriting);
  if (is_rewritten) return sentences_about(traits);
  for (auto& member : members) member = plain_name_of_part(member);
  members.insert(members.begin(), traits.begin(), traits.end());
  return sentences_about(members);
}

}  // namespace sitekeep::content
