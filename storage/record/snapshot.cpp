#include "storage/record/snapshot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <ranges>
#include <tuple>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "storage/record/raw/raw_readers.hpp"
#include "storage/record/read_captures.hpp"
#include "storage/record/witnesses.hpp"

namespace sitekeep::storage {
namespace {

std::string start_in_id(std::string_view id) {
  return fmt::format("{}-{}-{}:{}:{}Z", id.substr(0, 4), id.substr(4, 2), id.substr(6, 5),
                     id.substr(11, 2), id.substr(13, 2));
}

/// Whether `capture` stands after `other`, which was written before it.
bool stands_after(const CaptureInfo& capture, const CaptureInfo& other) {
  if (!capture.imported) return true;
  return other.imported ? site_time(capture) >= site_time(other)
                        : site_time(capture) > site_time(other);
}

}  // namespace

struct Snapshot::Chain {
  std::vector<CaptureInfo> captures;
  std::vector<const CaptureInfo*> written;
  std::vector<CaptureInfo> expired;
  std::vector<std::string> unfinished;
  std::set<std::string> breaks;
  std::set<std::string> unclosed;
};

struct Snapshot::Shared {
  explicit Shared(Archive layout) : archive{std::move(layout)} {}

  Archive archive;
  Removals removals{Ledger::read_abridged(archive.root()), archive.captures()};
  /// Listed after the ledger is read, so that it has every capture which an entry remembers.
  std::vector<std::string> begun = archive.begun_ids();
  std::uint64_t damage_stamp = stamp_of(archive.root() / kDamageNote);
  std::mutex witness_mutex;  ///< For these two, which are read when they are first asked for.
  std::optional<std::vector<std::string>> losses;
  std::optional<std::string> recorded_damage;
  std::mutex ledger_mutex;
  std::optional<Ledger> whole_ledger;  ///< Read when it is first asked for.
  std::mutex chain_mutex;
  std::unique_ptr<const Chain> chain;  ///< Read when it is first asked for.
  std::mutex mutex;                    ///< For the rest.
  std::set<std::string> checked;
  std::set<std::string> damaged;
  std::map<std::string, std::set<std::string>> warned_urls;  ///< By capture.
};

Snapshot::Snapshot(Archive archive) : state_{std::make_shared<Shared>(std::move(archive))} {}

const Removals& removals_of(const Snapshot& snapshot) { return snapshot.state_->removals; }

Snapshot Snapshot::exact() const {
  auto copy = *this;
  copy.is_exact_ = true;
  return copy;
}

const Archive& Snapshot::archive() const { return state_->archive; }

bool Snapshot::is_current() const {
  const auto has_ended = [&](const std::string& id) { return archive().is_finished(id); };
  return archive().begun_ids() == state_->begun &&
         stamp_of(archive().root() / kDamageNote) == state_->damage_stamp &&
         std::ranges::none_of(read_chain().unfinished, has_ended) &&
         !exists(archive().root() / ledger_path(abridged_ledger().next_sequence()));
}

const Ledger& Snapshot::ledger() const {
  const auto& abridged = abridged_ledger();
  if (abridged.whole_from == 1) return abridged;
  const std::scoped_lock lock{state_->ledger_mutex};
  auto& whole = state_->whole_ledger;
  if (whole) return *whole;
  const auto last = abridged.entries.back().sequence;
  whole = Ledger::read(archive().root(), last);
  if (whole->digest() != abridged.digest())
    whole->damage.emplace(ledger_path(last), "was altered or removed while this command ran");
  return *whole;
}

const Ledger& Snapshot::abridged_ledger() const { return state_->removals.ledger(); }

const Ledger& Snapshot::ledger_since(const CaptureInfo& capture) const {
  return abridged_ledger().has_all_after(capture.ledger) ? abridged_ledger() : ledger();
}

const LedgerEntry* Snapshot::expiry_of(const std::string& capture_id) const {
  return state_->removals.expiry_of(capture_id);
}

const LedgerEntry* Snapshot::erasure_of_url(std::string_view url) const {
  return state_->removals.erasure_of_url(url);
}

bool Snapshot::is_address_erased(std::string_view url) const {
  const auto* erasure = erasure_of_url(url);
  return erasure != nullptr && erasure->as<action::Erase>()->address_too;
}

void Snapshot::read_capture(const std::string& id, CaptureInfo& capture) const {
  // Each removal may change what is read from the same files.
  const auto folder = archive().capture(id);
  const auto version = fmt::format("{} {} {}", stamp_of(folder / kFactsFile),
                                   stamp_of(folder / kDetailsFile), state_->removals.newest());
  if (auto known = archive().read_captures_->find(id, version)) {
    capture = *std::move(known);
    return;
  }
  capture = read_facts(id);
  capture.id = id;
  add_details(capture, id);
  archive().read_captures_->add(capture, version);
}

void Snapshot::each_newest_first(const std::function<bool(const CaptureInfo&)>& visit) const {
  const auto& ids = state_->begun;
  auto count = ids.size();
  if (count > 0 && !archive().is_finished(ids.back())) --count;
  std::set<std::string> visited;
  for (std::string previous; count > 0; --count) {
    const auto& id = ids[count - 1];
    if (expiry_of(id) != nullptr || !archive().is_finished(id)) break;
    CaptureInfo capture;
    try {
      read_capture(id, capture);
    } catch (const DamageError&) {
      break;
    }
    if (capture.sequence != count || (!visited.empty() && capture.digest != previous)) break;
    if (!visit(capture)) return;
    visited.insert(id);
    previous = capture.previous;
  }
  for (const auto* capture : chain() | std::views::reverse) {
    if (!visited.contains(capture->id) && !visit(*capture)) return;
  }
}

const std::vector<std::string>& Snapshot::begun_ids() const { return state_->begun; }

const Snapshot::Chain& Snapshot::read_chain() const {
  const std::scoped_lock lock{state_->chain_mutex};
  if (state_->chain) return *state_->chain;
  auto chain = std::make_unique<Chain>();
  std::vector<CaptureInfo> written;
  for (const auto& id : state_->begun) {
    if (!archive().is_finished(id)) {
      chain->unfinished.push_back(id);
      if (exists(archive().manifest(id)) && exists(archive().capture(id) / "legacy.jsonl"))
        chain->unclosed.insert(id);
      continue;
    }
    chain->unclosed.clear();  // The chain tells of those.
    const auto sequence = written.empty() ? 0 : written.back().sequence;
    auto& capture = written.emplace_back(
        CaptureInfo{.id = id, .started_at = start_in_id(id), .sequence = sequence});
    try {
      read_capture(id, capture);
    } catch (const DamageError&) {
      note_damaged(capture);
    }
  }
  std::erase_if(chain->unclosed, [&](const auto& id) { return is_just_ending(archive(), id); });
  std::ranges::stable_sort(written, {}, &CaptureInfo::sequence);

  std::vector<std::size_t> order;
  for (std::size_t place = 0; place < written.size(); ++place) {
    const auto& capture = written[place];
    const auto before = place == 0 ? "" : written[place - 1].digest;
    const bool can_tell = !capture.digest.empty() && (place == 0 || !before.empty());
    if (can_tell && capture.previous != before) chain->breaks.insert(capture.id);
    if (expiry_of(capture.id)) {
      chain->expired.push_back(capture);
      continue;
    }
    const auto follows = [&](std::size_t other) { return stands_after(capture, written[other]); };
    order.insert(std::ranges::find_if(std::views::reverse(order), follows).base(), place);
  }
  chain->written.resize(written.size());
  chain->captures.reserve(written.size());
  for (const auto place : order)
    chain->written[place] = &chain->captures.emplace_back(std::move(written[place]));
  std::erase(chain->written, nullptr);
  state_->chain = std::move(chain);
  return *state_->chain;
}

const std::vector<CaptureInfo>& Snapshot::captures() const { return read_chain().captures; }
const std::vector<const CaptureInfo*>& Snapshot::chain() const { return read_chain().written; }
const std::vector<CaptureInfo>& Snapshot::expired() const { return read_chain().expired; }
const std::set<std::string>& Snapshot::breaks() const { return read_chain().breaks; }
const std::set<std::string>& Snapshot::unclosed() const { return read_chain().unclosed; }

const CaptureInfo* Snapshot::capture(std::string_view id) const {
  const auto found = std::ranges::find(captures(), id, &CaptureInfo::id);
  return found == captures().end() ? nullptr : &*found;
}

CaptureInfo Snapshot::read_facts(std::string_view id) const {
  const auto path = archive().capture(id) / kFactsFile;
  auto info = parse_capture_info(read_file(path), path);
  state_->removals.apply(info);
  return info;
}

void Snapshot::add_details(CaptureInfo& capture, std::string_view id) const {
  const auto listed = capture.files.find(std::string{kDetailsFile});
  if (listed == capture.files.end()) return;
  const auto path = archive().capture(id) / kDetailsFile;
  if (!is_regular_file(path)) throw DamageError{path, "is missing from its capture"};
  const auto text = read_file(path);
  if (sha256_hex(text) != listed->second)
    throw DamageError{path, "is damaged: it does not match its SHA-256 in capture.json"};
  parse_details(text, path, capture);
}

CaptureInfo Snapshot::read_info(std::string_view id) const {
  auto info = read_facts(id);
  add_details(info, id);
  return info;
}

const CaptureInfo* Snapshot::capture_at(std::string_view moment) const {
  for (const auto& capture : captures() | std::views::reverse) {
    if (!site_time(capture).empty() && capture.started_at <= moment) return &capture;
  }
  return nullptr;
}

const CaptureInfo* Snapshot::expired_by(const CaptureInfo* found, std::string_view moment) const {
  for (const auto& capture : expired() | std::views::reverse) {
    const auto time = site_time(capture);
    const bool is_later = found == nullptr || std::pair{time, capture.sequence} >
                                                  std::pair{site_time(*found), found->sequence};
    if (!time.empty() && time <= moment && is_later) return &capture;
  }
  return nullptr;
}

std::string Snapshot::superseded_by(const CaptureInfo& capture) const {
  const auto found = std::ranges::find_if(captures(), [&](const CaptureInfo& other) {
    return other.imported && std::ranges::count(other.imported->supersedes, capture.id) > 0;
  });
  return found == captures().end() ? "" : found->id;
}

void Snapshot::check_file(const CaptureInfo& capture, const std::string& name,
                          const Progress& progress) const {
  if (const auto shown = file_for(capture, name); shown != name) check_file(capture, shown);
  const auto key = capture_path(capture.id, name);
  if (const std::scoped_lock lock{state_->mutex}; state_->checked.contains(key)) return;
  const auto folder = archive().capture(capture.id);
  const auto listed = capture.files.find(name);
  if (listed == capture.files.end()) throw DamageError{folder / "capture.json", "is damaged"};
  if (!is_regular_file(folder / name))
    throw DamageError{folder / name, "is missing from its capture"};
  Hasher hasher;
  File::open_to_read(folder / name).read_all([&](std::string_view piece) {
    hasher.update(piece);
    progress.advance(piece.size());
  });
  if (hasher.hex() != listed->second)
    throw DamageError{folder / name, "is damaged: it does not match its SHA-256 in capture.json"};
  const std::scoped_lock lock{state_->mutex};
  state_->checked.insert(key);
}

bool Snapshot::warns_of_secret(const CaptureInfo& capture, const std::string& url) const {
  const bool may_warn =
      has_bare_secret_warning(capture) || std::ranges::count(capture.warnings, kMoreWarnings) > 0;
  if (!may_warn) return false;
  if (const std::scoped_lock lock{state_->mutex}; state_->warned_urls.contains(capture.id))
    return state_->warned_urls[capture.id].contains(url);
  std::set<std::string> urls;
  try {
    exact().each_line(capture, "manifest.jsonl", [&](std::string_view line) {
      if (line.find(kBareSecretWarning) != std::string_view::npos)
        urls.insert(parse_manifest_line(line).url);
    });
  } catch (const DamageError&) {
    return true;
  }
  const std::scoped_lock lock{state_->mutex};
  return state_->warned_urls.emplace(capture.id, std::move(urls)).first->second.contains(url);
}

std::set<std::string> Snapshot::damaged() const {
  std::ignore = read_chain();
  const std::scoped_lock lock{state_->mutex};
  return state_->damaged;
}

const std::vector<std::string>& Snapshot::losses() const {
  const std::scoped_lock lock{state_->witness_mutex};
  auto& losses = state_->losses;
  if (!losses) losses = witnessed_losses(*this);
  return *losses;
}

const std::string& Snapshot::recorded_damage() const {
  const std::scoped_lock lock{state_->witness_mutex};
  auto& recorded = state_->recorded_damage;
  if (!recorded) {
    // The note lists the damaged folders. No answer rests on the latest files or on the catalog.
    const auto noted = noted_damage(archive());
    const auto names = [&](std::string_view name) { return noted.find(name) != std::string::npos; };
    recorded = names("captures") || names(kLedgerFolder) ? noted : "";
  }
  return *recorded;
}

void Snapshot::look_for_manifests() const {
  for (const auto& capture : captures()) {
    if (is_regular_file(archive().manifest(capture.id))) continue;
    // It may have expired since this snapshot was taken.
    if (!exists(archive().root() / ledger_path(abridged_ledger().next_sequence())))
      note_damaged(capture);
  }
}

void Snapshot::note_damaged(const CaptureInfo& capture) const {
  const std::scoped_lock lock{state_->mutex};
  state_->damaged.insert(capture.id);
}

}  // namespace sitekeep::storage
