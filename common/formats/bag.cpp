#include "common/formats/bag.hpp"

#include <fmt/format.h>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "common/base/file.hpp"
#include "common/base/text.hpp"

namespace sitekeep {
namespace {

std::string bag_manifest_line(std::string_view path, std::string_view sha256) {
  return fmt::format("{}  {}\n", sha256, path);
}

}  // namespace

void BagWriter::add(const std::string& path, const std::string& sha256, const ByteSource& source) {
  record(path, sha256, zip_.add(folder_ + "/" + path, source));
}

void BagWriter::add(const std::string& path, const ByteSource& source) {
  Hasher hasher;
  const auto size = zip_.add(folder_ + "/" + path, [&](const ByteSink& sink) {
    source([&](std::string_view piece) {
      hasher.update(piece);
      sink(piece);
    });
  });
  record(path, hasher.hex(), size);
}

void BagWriter::add_text(std::string_view path, std::string_view bytes) {
  add(std::string{path}, [&](const ByteSink& sink) { sink(bytes); });
}

void BagWriter::add_packed(const std::string& path, const std::string& sha256, const File& zip,
                           const ZipPlace& place) {
  zip_.add_packed(folder_ + "/" + path, zip, place);
  record(path, sha256, place.size);
}

void BagWriter::record(const std::string& path, std::string sha256, std::uint64_t size) {
  // BagIt would percent-encode the first three, and sha256sum does not decode.
  if (!stays_inside(path) || path.find_first_of("%\r\n\\") != std::string::npos) {
    throw StorageError{path, "cannot be a name in a bag"};
  }
  const std::scoped_lock lock{mutex_};
  if (!path.starts_with(kPayloadFolder)) {
    tags_.emplace(path, std::move(sha256));
    return;
  }
  payload_.add(path, std::move(sha256));
  ++payload_files_;
  payload_bytes_ += size;
}

std::string BagWriter::seal(const Fields& info) {
  std::string info_text;
  for (const auto& [label, value] : info) {
    info_text += fmt::format("{}: {}\n", label, printable(value));
  }
  info_text += fmt::format("Payload-Oxum: {}.{}\n", payload_bytes_, payload_files_);
  add_text(kBagDeclaration, "BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n");
  add_text(kBagInfo, info_text);
  add(std::string{kPayloadManifest}, [&](const ByteSink& sink) {
    payload_.visit([&](auto path, auto sha256) { sink(bag_manifest_line(path, sha256)); });
  });

  const auto manifest = tag_manifest();
  add_unlisted(kTagManifest, manifest);
  return sha256_hex(manifest);
}

std::string BagWriter::tag_manifest() const {
  std::string text;
  for (const auto& [path, sha256] : tags_) text += bag_manifest_line(path, sha256);
  return text;
}

void BagWriter::add_unlisted(std::string_view name, std::string_view bytes) {
  zip_.add(fmt::format("{}/{}", folder_, name), [&](const ByteSink& sink) { sink(bytes); });
}

}  // namespace sitekeep
