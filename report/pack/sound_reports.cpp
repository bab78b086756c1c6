#include "report/pack/sound_reports.hpp"

#include <array>

#include "common/base/json.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::report {
namespace {

storage::Subject sound_reports_note() { return {"sound reports", "sound reports"}; }

}  // namespace

SoundReports::SoundReports(const storage::Snapshot& snapshot)
    : derived_{storage::Writer::derived(snapshot)} {
  try {
    const auto note = nlohmann::json::parse(notes_.find(sound_reports_note(), "").value_or("{}"));
    for (const auto& [path, row] : note.items()) {
      const Known known{row.at(0), row.at(1), {row.at(2), row.at(3)}};
      if (known.stamp != 0 && known.stamp == stamp_now(path)) known_.emplace(path, known);
    }
  } catch (const Json::exception&) {
    known_.clear();
  }
}

std::uint64_t SoundReports::stamp_now(const std::string& path) const {
  return stamp_of(derived_.snapshot().archive().root() / path);
}

bool SoundReports::has(const std::string& path) const {
  return known_.contains(path) && known_.at(path).is_sound;
}

void SoundReports::add(const std::filesystem::path& report) {
  const std::string path = "reports" / report.filename();
  if (const auto stamp = stamp_now(path); stamp != 0) known_[path] = {stamp, true};
}

std::optional<SoundReports::Hold> SoundReports::hold_on(const std::string& path) const {
  if (!known_.contains(path) || known_.at(path).hold.entry == 0) return std::nullopt;
  return known_.at(path).hold;
}

void SoundReports::note_hold(const std::string& path, Hold hold) {
  known_.try_emplace(path, Known{stamp_now(path)}).first->second.hold = std::move(hold);
}

void SoundReports::save() {
  auto note = Json::object();
  for (const auto& [path, known] : known_) {
    if (known.stamp == stamp_now(path))
      note[path] = {known.stamp, known.is_sound, known.hold.entry, known.hold.keeper};
  }
  notes_.put(std::array{storage::DerivedRow{sound_reports_note(), "", dump_json(note)}});
}

}  // namespace sitekeep::report
