// The two ways to read a ledger: whole, and abridged.

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <ranges>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "common/base/file.hpp"
#include "storage/record/archive.hpp"
#include "storage/record/ledger.hpp"

namespace sitekeep::storage {
namespace {

/// An abridged ledger has this many of the newest entries, whatever they are.
constexpr std::uint64_t kNewestEntries = 16;

/// 0 unless the text begins with a number.
std::uint64_t leading_number(std::string_view text) {
  std::uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

std::vector<std::uint64_t> sequences_in(const std::filesystem::path& root) {
  std::vector<std::uint64_t> found;
  each_name_in(root / kLedgerFolder, [&](std::string_view name) {
    const auto sequence = leading_number(name);
    if (std::string_view{ledger_path(sequence)}.substr(kLedgerFolder.size() + 1) == name)
      found.push_back(sequence);
  });
  std::ranges::sort(found);
  return found;
}

/// Throws std::invalid_argument, with the cause.
LedgerEntry read_ledger_entry(const std::filesystem::path& root, std::uint64_t sequence) {
  auto entry = parse_ledger_entry(read_file(root / ledger_path(sequence)));
  if (entry.sequence != sequence)
    throw std::invalid_argument{fmt::format("it says that it is entry {}", entry.sequence)};
  return entry;
}

/// Those of the entry that follows one with shortcuts.
Shortcuts shortcuts_after(const LedgerEntry& entry) {
  if (entry.as<action::Review>() && entry.shortcuts->size() <= 1) return *entry.shortcuts;
  return {{entry.sequence, entry.digest}};
}

/// Changes whenever a file in the folder is added, removed or renamed.
std::string stamp_of_ledger_folder(const std::filesystem::path& root) {
  struct statx status{};
  if (::statx(AT_FDCWD, (root / kLedgerFolder).c_str(), 0, STATX_INO | STATX_CTIME, &status) != 0)
    return new_salt();  // It fits no note.
  return fmt::format("{} {}.{}", status.stx_ino, status.stx_ctime.tv_sec, status.stx_ctime.tv_nsec);
}

/// How the end note begins. It has a checksum, so that its own damage is not blamed on the ledger.
std::string end_claim(std::uint64_t sequence, std::string_view digest) {
  const auto claim = fmt::format("{} {}", sequence, digest);
  return fmt::format("{} {}", claim, sha256_hex(claim));
}

std::string read_end_note(const std::filesystem::path& root) {
  try {
    return exists(root / kLedgerLock) ? read_file(root / kLedgerLock) : "";
  } catch (const std::runtime_error&) {
    return {};
  }
}

/// The newest entries, and all that their shortcuts lead to. Nothing if anything does not fit.
std::optional<Ledger> follow_shortcuts(const std::filesystem::path& root, std::uint64_t last) {
  Ledger ledger{.whole_from = last - kNewestEntries + 1};
  auto& entries = ledger.entries;  // The newest first, until all are read.
  Shortcuts wanted;
  const auto take = [&](std::uint64_t sequence) {
    const auto& entry = entries.emplace_back(read_ledger_entry(root, sequence));
    const auto named = wanted.extract(sequence);
    const auto fits = [&](const auto& shortcut) {
      return shortcut.first < sequence && wanted.insert(shortcut).first->second == shortcut.second;
    };
    return (!named || named.mapped() == entry.digest) &&
           (!entry.shortcuts || std::ranges::all_of(*entry.shortcuts, fits));
  };
  try {
    if (!take(last) || !entries.front().shortcuts) return std::nullopt;
    for (auto sequence = last - 1; sequence >= ledger.whole_from; --sequence) {
      if (!take(sequence)) return std::nullopt;
      const auto& entry = entries.back();
      const auto& next = entries[entries.size() - 2];
      if (next.previous != entry.digest ||
          (entry.shortcuts && next.shortcuts && *next.shortcuts != shortcuts_after(entry)))
        return std::nullopt;
    }
    while (!wanted.empty()) {
      if (!take(wanted.rbegin()->first)) return std::nullopt;
    }
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  } catch (const StorageError&) {
    return std::nullopt;
  }
  std::ranges::reverse(entries);
  return ledger;
}

}  // namespace

Ledger Ledger::read(const std::filesystem::path& root, std::uint64_t until) {
  Ledger ledger;
  std::uint64_t last = 0;
  std::optional<std::string> last_digest = "";  // Nothing if that entry cannot be read.
  for (const auto sequence : sequences_in(root)) {
    if (sequence > until) break;
    const auto path = ledger_path(sequence);
    if (sequence != last + 1) {
      ledger.damage[ledger_path(last + 1)] = "is missing from the ledger";
      last_digest.reset();
    }
    try {
      auto entry = read_ledger_entry(root, sequence);
      if (last_digest && entry.previous != *last_digest)
        ledger.damage[last == 0 ? path : ledger_path(last)] = fmt::format(
            "was altered: it does not fit the digest that entry {} remembers", sequence);
      if (ledger.damage.empty() && entry.shortcuts && *entry.shortcuts != ledger.next_shortcuts())
        ledger.damage[path] = "was altered: its references to earlier entries do not match them";
      last_digest = ledger.entries.emplace_back(std::move(entry)).digest;
    } catch (const std::invalid_argument& error) {
      ledger.damage[path] = fmt::format("is damaged: {}", error.what());
      last_digest.reset();
    }
    last = sequence;
  }
  return ledger;
}

Ledger Ledger::read_abridged(const std::filesystem::path& root) {
  // The note only spares us the listing of the folder. It is believed if no file has come or gone
  // since it was written, and if the entry that it names is there, unaltered, and the last.
  const auto note = read_end_note(root);
  auto last = leading_number(note);
  const bool is_noted = last > 0 && note.ends_with(stamp_of_ledger_folder(root) + '\n') &&
                        !exists(root / ledger_path(last + 1));
  if (!is_noted) {
    const auto sequences = sequences_in(root);
    if (sequences.empty()) return {};
    last = sequences.back() == sequences.size() ? sequences.back() : 0;
  }
  auto ledger = last > kNewestEntries ? follow_shortcuts(root, last) : std::nullopt;
  if (ledger && last == leading_number(note) && note.find(ledger->digest()) == std::string::npos)
    ledger.reset();
  if (!ledger) ledger = read(root);
  ledger->is_as_left =
      is_noted && !ledger->entries.empty() && note == end_note(root, ledger->entries.back());
  return *std::move(ledger);
}

std::string Ledger::end_note(const std::filesystem::path& root, const LedgerEntry& newest) {
  return fmt::format("{} {}\n", end_claim(newest.sequence, newest.digest),
                     stamp_of_ledger_folder(root));
}

std::string Ledger::lost_end(const std::filesystem::path& root) {
  const auto note = read_end_note(root);
  const auto last = leading_number(note);
  const auto digest = note.substr(note.find(' ') + 1, 64);
  if (!note.starts_with(end_claim(last, digest))) return {};
  const auto path = root / ledger_path(last);
  const bool is_there = is_regular_file(path) && sha256_of_file(path) == digest;
  return is_there ? "" : ledger_path(last);
}

Shortcuts Ledger::next_shortcuts() const {
  if (!entries.empty() && entries.back().shortcuts) return shortcuts_after(entries.back());
  Shortcuts all;
  for (const auto& entry : entries) {
    if (!entry.as<action::Review>()) all.emplace(entry.sequence, entry.digest);
  }
  return all;
}

bool Ledger::has_all_after(std::string_view digest) const {
  return whole_from == 1 || std::ranges::any_of(entries, [&](const LedgerEntry& entry) {
           return entry.sequence >= whole_from && entry.digest == digest;
         });
}

}  // namespace sitekeep::storage
