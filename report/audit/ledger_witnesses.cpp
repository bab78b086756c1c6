#include "report/audit/ledger_witnesses.hpp"

#include <fmt/format.h>

#include <vector>

#include "common/base/digest.hpp"
#include "common/formats/file_set.hpp"
#include "storage/record/ledger.hpp"
#include "storage/writer/report_names.hpp"
#include "storage/writer/upkeep.hpp"

namespace sitekeep::report {
namespace {

void witness_report(const storage::Archive& archive, std::string_view name,
                    LedgerWitnesses& witnesses) {
  constexpr std::string_view kEntries = "/data/ledger/";
  constexpr std::uint64_t kLargestEntry = 64U << 20U;
  try {
    const auto files = open_zip(archive.reports() / name);
    std::vector<std::size_t> entries;
    files->each_member([&](std::size_t index, const FileSet::Member& member) {
      const auto place = member.name.find(kEntries);
      if (place != std::string::npos && place == member.name.find('/') &&
          member.size <= kLargestEntry)
        entries.push_back(index);
    });
    for (const auto index : entries) {
      std::string text;
      files->read(index, [&](std::string_view piece) { text += piece; });
      const auto sequence = storage::parse_ledger_entry(text).sequence;
      witnesses.emplace(sha256_hex(text),
                        fmt::format("The report {} holds entry {} of the ledger", name, sequence));
    }
  } catch (const std::invalid_argument&) {
    return;
  } catch (const std::runtime_error&) {
    return;  // It is damaged, or has just been removed.
  }
}

}  // namespace

LedgerWitnesses read_ledger_witnesses(const storage::Archive& archive) {
  LedgerWitnesses witnesses;
  for (const auto& note : storage::replica_notes(archive)) {
    if (note.ledger_digest.empty()) continue;
    witnesses.emplace(note.ledger_digest,
                      fmt::format("The replica at {} was sent a ledger entry by {}",
                                  note.destination, note.replicated_at));
  }
  storage::each_name_in(archive.reports(), [&](std::string_view name) {
    const auto parts = storage::parse_report_name(name);
    if (parts && parts->format == "zip" && archive.is_finished(parts->capture_id))
      witness_report(archive, name, witnesses);
  });
  return witnesses;
}

}  // namespace sitekeep::report
