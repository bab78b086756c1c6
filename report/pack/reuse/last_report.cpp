#include "report/pack/reuse/last_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "common/base/error.hpp"
#include "common/base/json.hpp"
#include "common/base/programs.hpp"
#include "common/content/documents/document_file.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::report {
namespace {

storage::Subject last_report_note() { return {"report", "report"}; }

std::string name_and_stamp(const std::filesystem::path& report) {
  return fmt::format("{} {}", report.filename().native(), stamp_of(report));
}

}  // namespace

LastReport::LastReport(const storage::Snapshot& snapshot)
    : derived_{storage::Writer::derived(snapshot)} {}

void LastReport::begin(std::string_view language, const std::filesystem::path& spool_folder) {
  new_notes_.emplace(spool_folder);
  maker_ = fmt::format("{} {} {}", own_stamp(), language, content::pdf_reader_version());
  try {
    open(spool_folder);
  } catch (const StorageError&) {
    old_notes_.reset();
  } catch (const Json::exception&) {
    old_notes_.reset();
  }
}

void LastReport::end() {
  directory_ = {};
  members_ = decltype(members_){};
  old_notes_.reset();
}

void LastReport::open(const std::filesystem::path& spool_folder) {
  const auto last = Json::parse(rows_.find(last_report_note(), maker_).value_or(""));
  const auto path = derived_.snapshot().archive().reports() / last.at("report").get<std::string>();
  // The notes are not found if the file has been touched.
  if (!old_notes_.emplace(spool_folder).load(rows_, name_and_stamp(path), last.at("notes"))) return;
  zip_ = File::open_to_read(path);
  directory_ = read_zip_directory(*zip_);
  members_.reserve(directory_.places.size());
  each_zip_member(*zip_, directory_.places, [&](std::size_t number, const auto& member) {
    const std::string_view name = member.name;
    members_.emplace_back(std::hash<std::string_view>{}(name.substr(name.find('/') + 1)), number);
  });
  std::ranges::sort(members_);
}

std::optional<std::string> LastReport::note(std::string_view key) {
  auto found = old_notes_ ? old_notes_->find(key) : std::nullopt;
  if (found) has_served_ = true;
  return found;
}

const ZipPlace& LastReport::place_of(std::string_view path) const {
  const auto found = std::ranges::equal_range(members_, std::hash<std::string_view>{}(path), {},
                                              [](const auto& member) { return member.first; });
  if (found.size() != 1) throw DamageError{zip_->path(), fmt::format("lacks {}", path)};
  return directory_.places[found.front().second];
}

void LastReport::copy(std::string_view path, const std::string& sha256, BagWriter& bag,
                      const std::string& new_path) const {
  bag.add_packed(new_path, sha256, zip_.value(), place_of(path));
}

std::string LastReport::read(std::string_view path) const {
  const auto& place = place_of(path);
  std::string bytes;
  try {
    read_zip_entry(*zip_, place, [&](std::string_view piece) { bytes += piece; });
  } catch (const BadMember& fault) {
    throw DamageError{zip_->path(), fault.what()};
  }
  return bytes;
}

void LastReport::remember(const std::filesystem::path& report) {
  if (!new_notes_) return;
  const auto last = dump_json(
      {{"report", report.filename()}, {"notes", new_notes_->save(rows_, name_and_stamp(report))}});
  rows_.put(std::array{storage::DerivedRow{last_report_note(), maker_, last}});
}

void LastReport::forget() { rows_.put(std::array{storage::DerivedRow{last_report_note()}}); }

}  // namespace sitekeep::report
