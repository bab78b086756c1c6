#include "storage/writer/open_capture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "storage/catalog/entry_row.hpp"
#include "storage/record/raw/raw_readers.hpp"
#include "storage/record/stored_bytes.hpp"
#include "storage/record/variants.hpp"
#include "storage/writer/archive_lock.hpp"

namespace sitekeep::storage {
namespace {

// These keep details.json small, whatever the site.
constexpr std::size_t kMaxWarnings = 500;
constexpr std::size_t kLongestWarning = 1000;
constexpr std::size_t kRoomForHosts = 250'000;

/// The size of the sound records at the start of the file, up to `committed`.
std::uint64_t sound_size(const std::filesystem::path& path, std::uint64_t committed) {
  const auto warc = File::open_to_append(path);
  std::uint64_t size = 0;
  try {
    while (size < committed) size = read_record(warc, size).end;
  } catch (const DamageError&) {
    return size;
  }
  return committed;
}

}  // namespace

OpenCapture::OpenCapture(const Writer& writer, Database& catalog, Run run)
    : writer_{writer},
      catalog_{catalog},
      run_{std::move(run)},
      frontier_{catalog},
      index_{catalog, snapshot_} {
  confirm_lock(archive_);
  if (!is_closed()) recover();
}

bool OpenCapture::is_closed() const { return archive_.is_finished(run_.info.id); }

void OpenCapture::recover() {
  const auto folder = archive_.capture(run_.info.id);
  make_folders(folder);
  const auto sound = sound_size(folder / kWarcName, run_.warc_size);
  if (sound < run_.warc_size) {
    frontier_.forget_beyond(sound);
    run_.warc_size = sound;
    run_.listed = false;
    save_run();
  }
  warc_.emplace(folder / kWarcName, sound);
  for (const auto& path : {folder, archive_.captures(), archive_.root()}) sync_folder(path);

  frontier_.each_settled(State::stored, [&](const FrontierItem& item) {
    const auto& entry = item.entry();
    const auto latest = index_.latest(item.url);
    try {
      if (entry.original) read_content(snapshot_, *entry.original, entry.sha256, {});
      stage(stage_file(snapshot_, entry, latest ? &latest->entry : nullptr, [&](const auto& sink) {
        read_content(snapshot_, entry.content_record(), entry.sha256, sink);
      }));
    } catch (const DamageError& error) {
      // An earlier capture's record, on which this revisit rests, has been damaged since.
      warn(fmt::format("{}. {} is fetched again. Run `sitekeep verify`.", error.what(), entry.url));
      auto again = item;
      again.line.reset();
      frontier_.requeue(again);
      run_.listed = false;
    }
    publish_staged();
  });
}

void OpenCapture::warn(std::string sentence) {
  if (sentence.size() > kLongestWarning) {  // An address made it so; its end says what is wrong.
    sentence = valid_utf8(sentence.substr(0, kLongestWarning / 2) + "…" +
                          sentence.substr(sentence.size() - kLongestWarning / 2));
  }
  auto& warnings = run_.info.warnings;
  if (warnings.size() > kMaxWarnings || std::ranges::find(warnings, sentence) != warnings.end()) {
    return;
  }
  warnings.push_back(warnings.size() < kMaxWarnings ? sentence : std::string{kMoreWarnings});
}

RecordLocation OpenCapture::append(const Spool& records) {
  confirm_lock(archive_);
  return {fmt::format("{}/{}", run_.info.id, kWarcName), warc_->append(records)};
}

void OpenCapture::stage(StagedFile file) {
  if (!file.temporary.empty() || !file.obsolete.empty()) staged_.push_back(std::move(file));
}

void OpenCapture::withdraw_file(const FrontierItem& item) {
  if (!item.line) return;
  const auto& entry = item.entry();
  if (entry.state != State::stored) return;
  confirm_lock(archive_);
  for (auto& file : staged_) {
    if (file.path == entry.path) discard_file(file);
  }
  const auto path = archive_.root() / entry.path;
  const auto latest = index_.latest(item.url);
  if ((latest && latest->entry.sha256 == entry.sha256 && latest->entry.path == entry.path) ||
      !is_regular_file(path) || sha256_of_file(path) != entry.sha256)
    return;
  std::filesystem::remove(path);  // After a crash, recover() writes it again.
  if (!latest) return;
  try {
    const auto& before = latest->entry;
    publish_file(writer_, stage_file(snapshot_, before, nullptr, [&](const ByteSink& sink) {
                   read_content(snapshot_, before.content_record(), before.sha256, sink);
                 }));
  } catch (const DamageError& error) {
    warn(fmt::format("{}. Run `sitekeep verify`.", error.what()));
  }
}

void OpenCapture::commit() {
  if (warc_->size() != run_.warc_size) warc_->sync();
  run_.warc_size = warc_->size();
  save_run();
  publish_staged();
}

void OpenCapture::commit_and_flush() {
  commit();
  if (!flush_.valid()) flush_ = std::async(std::launch::async, sync_file_system, archive_.root());
}

void OpenCapture::save_run() {
  confirm_lock(archive_);
  commit_run(catalog_, run_);
  catalog_.begin();  // Outside a transaction, each query takes and drops the file's lock.
}

void OpenCapture::publish_staged() {
  for (const auto& file : std::exchange(staged_, {})) {
    if (const auto moved = publish_file(writer_, file)) {
      warn(fmt::format(
          "The file {} did not match an undamaged captured version, so it was moved to {}.",
          file.path, *moved));
    }
  }
}

void OpenCapture::write_lines(std::string_view name,
                              const std::function<void(const ByteSink&)>& lines) {
  AtomicFile file{archive_.capture(run_.info.id) / name, archive_.temporary_name()};
  lines([&](std::string_view line) {
    file.write(line);
    file.write("\n");
  });
  confirm_lock(archive_);
  file.commit();
}

void OpenCapture::write_manifest(const std::function<ManifestEntry(const FrontierItem&)>& entry_of,
                                 const std::function<std::string(std::string_view)>& hide_secrets) {
  commit_and_flush();
  auto& rows = listed_.emplace(archive_.tmp());
  Counts counts;
  bool holds_secret = false;
  write_lines("dead-letters.jsonl", [&](const ByteSink& dead_letters) {
    frontier_.each_sorted([&](const FrontierItem& item, std::string_view dead_letter) {
      const auto entry = entry_of(item);
      counts.add(entry);
      holds_secret |= entry.secret != nullptr;
      rows.add(item.url, to_row(entry));
      if (dead_letter.empty()) return;
      ++counts.dead_letters;
      // Only the line knows the address of an earlier secret.
      const bool is_redacted_url = entry.secret && !entry.secret->shown_url.empty();
      dead_letters(hide_secrets(is_redacted_url
                                    ? replace_all(dead_letter, entry.url, entry.secret->shown_url)
                                    : dead_letter));
    });
  });
  write_lines("manifest.jsonl", [&](const ByteSink& write) {
    each_entry([&](const ManifestEntry& entry) {
      write(to_json_line(entry, holds_secret ? "" : new_salt()));
    });
  });
  run_.info.files.erase(std::string{kShownManifest});
  std::filesystem::remove(archive_.capture(run_.info.id) / kShownManifest);
  if (holds_secret) write_shown_manifest();
  list_hosts();
  run_.info.counts = counts;
  run_.listed = true;
  save_run();
}

void OpenCapture::write_shown_manifest() {
  SortedSpool lines{archive_.tmp()};
  each_entry([&](ManifestEntry entry) {
    const auto shown = as_shown(std::move(entry));
    lines.add(entry_key(shown), to_json_line(shown));
  });
  write_lines(kShownManifest, [&](const ByteSink& write) {
    lines.visit([&](std::string_view, std::string_view line) { write(line); });
  });
  run_.info.files[std::string{kShownManifest}] =
      sha256_of_file(archive_.capture(run_.info.id) / kShownManifest);
}

void OpenCapture::each_entry(const std::function<void(ManifestEntry)>& visit) {
  if (listed_) {
    listed_->visit([&](std::string_view, std::string_view row) { visit(from_row(row)); });
  } else {
    read_manifest(archive_.manifest(run_.info.id), visit);
  }
}

void OpenCapture::list_hosts() {
  const auto each_beyond_room = [&](const ByteSink& write) {
    std::size_t size = 0;
    frontier_.each_host([&](std::string_view line) {
      size += line.size();
      if (size <= kRoomForHosts) run_.info.hosts.insert(parse_host_line(line));
      if (size > kRoomForHosts) write(line);
    });
  };
  bool more = false;
  each_beyond_room([&](std::string_view) { more = true; });
  if (!more) return;
  write_lines(kMoreHostsFile, each_beyond_room);
  run_.info.files[std::string{kMoreHostsFile}] =
      sha256_of_file(archive_.capture(run_.info.id) / kMoreHostsFile);
}

CaptureInfo OpenCapture::close(const Witnesses& witnesses) {
  auto& info = run_.info;
  const auto folder = archive_.capture(info.id);
  if (!is_closed()) {
    for (const std::string_view name :
         {kWarcName, std::string_view{"manifest.jsonl"}, std::string_view{"changes.jsonl"},
          std::string_view{"legacy.jsonl"}, std::string_view{"dead-letters.jsonl"}}) {
      if (!std::filesystem::exists(folder / name)) write_lines(name, [](const ByteSink&) {});
      info.files[std::string{name}] =
          name == kWarcName ? warc_->digest() : sha256_of_file(folder / name);
    }
    const auto end = index_.chain_end();
    info.sequence = end.sequence + 1;
    info.previous = end.digest;
    info.ledger = Ledger::read_abridged(archive_.root()).digest();
    info.finished_at = format_time(run_.updated_at);
    // From here on nothing checks pages/ and assets/ against this capture.
    if (flush_.valid()) flush_.get();
    sync_file_system(folder);
    write_capture_facts(archive_, info, witnesses, [&] { confirm_lock(archive_); });
    index_.add(info, [this](const auto& visit) { each_entry(visit); });
  }
  index_.update();
  return snapshot_.read_info(info.id);
}

void OpenCapture::finish() {
  confirm_lock(archive_);
  frontier_.clear();
  end_run(catalog_);
}

void OpenCapture::discard() {
  confirm_lock(archive_);
  const auto waits = frontier_.waits();
  catalog_.roll_back();
  for (const auto& [address, until] : waits) frontier_.save_wait(address, until);
  for (auto& file : std::exchange(staged_, {})) discard_file(file);
  warc_.reset();
  std::error_code holds_foreign_files;
  std::filesystem::remove(archive_.capture(run_.info.id) / kWarcName);
  std::filesystem::remove(archive_.capture(run_.info.id), holds_foreign_files);
  finish();
}

}  // namespace sitekeep::storage
