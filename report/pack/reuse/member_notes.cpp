#include "report/pack/reuse/member_notes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>

// In the spool, each note follows its length and its key.

namespace sitekeep::report {
namespace {

constexpr std::size_t kNoteLengthBytes = sizeof(std::uint64_t);
constexpr std::size_t kNoteHeadBytes = kNoteLengthBytes + 32;
constexpr std::size_t kNoteRowBytes = 1'000'000;

storage::Subject row_of_notes_at(std::uint64_t offset) {
  const auto name = fmt::format("report {}", offset);
  return {name, name};
}

std::uint64_t leading_number(std::string_view bytes) {
  std::uint64_t number = 0;
  std::memcpy(&number, bytes.data(), std::min(bytes.size(), sizeof number));
  return number;
}

}  // namespace

void MemberNotes::add(std::string_view key, std::string_view note) {
  const std::uint64_t length = note.size();
  std::string bytes{reinterpret_cast<const char*>(&length), kNoteLengthBytes};
  bytes.append(key).append(note);
  const std::scoped_lock lock{mutex_};
  spool_.append(bytes);
}

std::uint64_t MemberNotes::save(storage::RowStore& rows, const std::string& report) const {
  for (std::uint64_t offset = 0; offset < spool_.size(); offset += kNoteRowBytes) {
    rows.put(std::array{
        storage::DerivedRow{row_of_notes_at(offset), report, spool_.read(offset, kNoteRowBytes)}});
  }
  return spool_.size();
}

bool MemberNotes::load(storage::RowStore& rows, const std::string& report, std::uint64_t size) {
  for (std::uint64_t offset = 0; offset < size; offset += kNoteRowBytes)
    spool_.append(rows.find(row_of_notes_at(offset), report).value_or(""));
  if (spool_.size() != size) return false;
  for (std::uint64_t offset = 0; offset < size;) {
    const auto head = spool_.read(offset, kNoteHeadBytes);
    offsets_.emplace_back(leading_number(std::string_view{head}.substr(kNoteLengthBytes)), offset);
    offset += kNoteHeadBytes + leading_number(head);
  }
  std::ranges::sort(offsets_);
  return true;
}

std::optional<std::string> MemberNotes::find(std::string_view key) const {
  const auto start = leading_number(key);
  const auto found = std::ranges::lower_bound(offsets_, std::pair{start, std::uint64_t{0}});
  if (found == offsets_.end() || found->first != start) return std::nullopt;
  const std::scoped_lock lock{mutex_};
  const auto head = spool_.read(found->second, kNoteHeadBytes);
  if (!head.ends_with(key)) return std::nullopt;
  return spool_.read(found->second + kNoteHeadBytes, leading_number(head));
}

}  // namespace sitekeep::report
