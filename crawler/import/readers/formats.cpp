#include "crawler/import/readers/formats.hpp"

#include <algorithm>
#include <array>

#include "common/base/text.hpp"
#include "common/formats/bag_check.hpp"
#include "common/web/text/encoding.hpp"
#include "crawler/cache/legacy_manifest.hpp"
#include "crawler/import/readers/readers.hpp"
#include "crawler/import/readers/warc_unpacker.hpp"
#include "crawler/import/readers/wget_log.hpp"

namespace sitekeep::ingest {
namespace {

constexpr std::array<std::array<std::string_view, 2>, 6> kFormatWords{
    {{"warc", "a WARC"},
     {"wacz", "a WACZ"},
     {"report", "a sitekeep report"},
     {"legacy", "a cache with a manifest"},
     {"httrack", "an HTTrack project"},
     {"wget", "a wget mirror"}}};

bool starts_as_wget_log(std::string_view start) {
  return !parse_wget_log(web::decode_text(start, web::kUtf8)).fetches.empty();
}

}  // namespace

std::string_view to_string(Format format) {
  return kFormatWords.at(static_cast<std::size_t>(format))[0];
}

std::string_view describe(Format format) {
  return kFormatWords.at(static_cast<std::size_t>(format))[1];
}

FileKind identify_file(std::string_view start) {
  if (start.empty()) throw BadInput{Step::complete, "the file is empty"};
  if (start.starts_with("PK")) return FileKind::zip;
  // A start that is cut or damaged is for the reader to name.
  if (starts_as_warc(start) || std::string_view{"WARC/"}.starts_with(plain_start(start)))
    return FileKind::warc;
  if (starts_as_wget_log(start)) return FileKind::wget_log;
  throw BadInput{Step::identify, "it is not a WARC, ARC, WACZ, report ZIP or wget log"};
}

Identified identify_files(const Input& input) {
  if (input.has(kHttrackCache)) return {Format::httrack};
  std::vector<std::string> warcs;
  std::vector<std::string> logs;
  bool has_manifest = false;
  bool has_pages = false;
  for (const auto& name : input.names()) {
    has_pages |= name.starts_with("pages/");
    if (name.find('/') != std::string::npos) continue;
    has_manifest |= is_legacy_manifest(name);
    const auto start = input.start(name);
    if (starts_as_warc(start)) {
      warcs.push_back(name);
    } else if (starts_as_wget_log(start)) {
      logs.push_back(name);
    }
  }
  // A mirror may hold a site's own manifest.json or datapackage.json, so names come last. With
  // --warc-file, wget leaves a log and a WARC, and the WARC knows more.
  if (has_manifest && has_pages) return {Format::legacy};
  if (!warcs.empty()) return {Format::warc, warcs};
  if (!logs.empty()) return {Format::wget, logs};
  if (const auto root = find_bag(input.files())) return {Format::report, {*root}};
  if (input.has("datapackage.json")) return {Format::wacz};
  if (has_manifest) throw BadInput{Step::complete, "it has a manifest, but no files in pages/"};
  if (input.has("catalog.sqlite")) {
    throw BadInput{Step::identify, "it is a sitekeep archive; import its reports, or their WACZs"};
  }
  throw BadInput{
      Step::identify,
      "its top folder holds no WARC, no manifest of a cache, no hts-cache/new.zip and no wget "
      "log; a mirror's files alone do not say which URLs they came from"};
}

}  // namespace sitekeep::ingest
