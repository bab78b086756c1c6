#include "storage/record/stored_bytes.hpp"

#include "common/base/error.hpp"
#include "storage/record/raw/raw_readers.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::storage {

constexpr std::string_view kInherited = "Sitekeep-Header-";

namespace {

File open_warc(const Snapshot& snapshot, const RecordLocation& location) {
  const auto path = snapshot.archive().captures() / location.file;
  try {
    return File::open_to_read(path);
  } catch (const StorageError&) {
    if (std::filesystem::exists(path)) throw;
    throw DamageError{path, "the file is missing"};
  }
}

}  // namespace

WarcRecord read_record(const Snapshot& snapshot, const RecordLocation& location,
                       const ByteSink& payload) {
  const auto place = removals_of(snapshot).place_of(location);
  return read_record(open_warc(snapshot, place), place.offset, payload);
}

WarcRecord read_content(const Snapshot& snapshot, const RecordLocation& location,
                        const std::string& sha256, const ByteSink& sink) {
  const auto place = removals_of(snapshot).place_of(location);
  return read_content(open_warc(snapshot, place), place.offset, sha256, sink);
}

std::string read_content(const Snapshot& snapshot, const ManifestEntry& entry) {
  std::string bytes;
  read_content(snapshot, entry.content_record(), entry.sha256,
               [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

std::string read_content(const Snapshot& snapshot, const Version& version) {
  return read_content(snapshot, ManifestEntry{.sha256 = version.sha256, .record = version.record});
}

PackedRecord copy_record(const Snapshot& snapshot, const RecordLocation& location,
                         const ByteSink& sink) {
  const auto place = removals_of(snapshot).place_of(location);
  const auto warc = open_warc(snapshot, place);
  PackedRecord packed{read_record(warc, place.offset)};
  packed.length = packed.record_length = packed.record.end - place.offset;
  if (!packed.record.warc.first(kVariantField).empty()) {
    packed.request = read_record(warc, packed.record.end,
                                 [&](std::string_view piece) { packed.request_body += piece; });
    packed.length = packed.request->end - place.offset;
  }
  if (sink) warc.read_range(place.offset, packed.length, sink);
  return packed;
}

HeaderFields content_headers(const WarcRecord& record) {
  if (!record.http.start_line.empty()) return record.http;
  HeaderFields headers{
      .fields = {{"Content-Type", std::string{record.warc.first("Content-Type")}}}};
  for (const auto& [name, value] : record.warc.fields) {
    if (name.starts_with(kInherited))
      headers.fields.push_back({name.substr(kInherited.size()), value});
  }
  return headers;
}

std::vector<HeaderFields::Field> inherited_fields(const HeaderFields& headers) {
  std::vector<HeaderFields::Field> fields;
  for (const char* name : {"Link", "Refresh"}) {
    for (const auto value : headers.all(name))
      fields.push_back({std::string{kInherited} + name, std::string{value}});
  }
  return fields;
}

}  // namespace sitekeep::storage
