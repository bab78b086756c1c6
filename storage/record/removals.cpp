#include "storage/record/removals.hpp"

#include <fmt/format.h>

#include <charconv>
#include <set>

#include "common/base/file.hpp"
#include "common/formats/warc_writer.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::storage {
namespace {

const LedgerEntry* entry_under(const auto& entries, const std::string& key) {
  const auto found = entries.find(key);
  return found == entries.end() ? nullptr : found->second;
}

ManifestEntry erased_line(const ManifestEntry& entry, const LedgerEntry& erasure) {
  return {.url = entry.url,
          .variant = entry.variant,
          .via = entry.via,
          .fetched_at = entry.fetched_at,
          .reason = Reason::erased,
          .message = fmt::format("It was erased {}.", when_and_by(erasure)),
          .offsite = entry.offsite,
          .film_part = entry.film_part};
}

/// Without validators, so that no 304 confirms it.
ManifestEntry redacted_line(const ManifestEntry& entry, const LedgerEntry& erasure,
                            const RedactedCopy& copy) {
  constexpr std::string_view kOfText = " of the document's text";
  // It may be the copy of such a copy.
  const bool is_of_text = copy.extracted || entry.message.str().find(kOfText) != std::string::npos;
  return {.url = entry.url,
          .variant = entry.variant,
          .via = entry.via,
          .state = State::stored,
          .status = entry.status,
          .media_type = copy.extracted ? "text/plain" : entry.media_type,
          .charset = copy.extracted ? "UTF-8" : entry.charset,
          .fetched_at = entry.fetched_at,
          .path = redacted_path(entry.path, copy.extracted),
          .sha256 = copy.sha256,
          .size = copy.size,
          .source = entry.source,
          .reason = Reason::erased,
          .message = fmt::format("This is a redacted copy{}: some words were erased {}.",
                                 is_of_text ? kOfText : "", when_and_by(erasure)),
          .gap = entry.gap,
          .offsite = entry.offsite,
          .unlinked = entry.unlinked,
          .scripted = entry.scripted,
          .film = entry.film,
          .film_sha256 = entry.film_sha256,
          .film_part = entry.film_part,
          .plays = entry.plays,
          .record = RecordLocation{fmt::format("{}/{}", kept_folder(erasure.sequence), kWarcName),
                                   copy.offset}};
}

/// An erasure's copy still holds any secret, though in other places.
ManifestEntry with_secret_of(const ManifestEntry& original, ManifestEntry copy) {
  copy.secret = original.secret;
  if (copy.secret) note_secret(copy).places.clear();
  if (has_bare_secret_warning(original)) add_warning(copy, std::string{kBareSecretWarning});
  return copy;
}

}  // namespace

Removals::Removals(Ledger ledger, const std::filesystem::path& captures)
    : ledger_{std::move(ledger)} {
  for (const auto& entry : ledger_.entries) {
    if (entry.removes()) newest_ = entry.sequence;
    if (const auto* erase = entry.as<action::Erase>()) {
      for (const auto& [path, rewrite] : erase->rewritten) rewrites_.emplace(path, &rewrite);
      for (const auto& record : erase->records) erased_.emplace(record, &entry);
      for (const auto& bar : erase->barred) barred_[bar] = &entry;
    } else if (const auto* expire = entry.as<action::Expire>()) {
      for (const auto& id : expire->captures) expired_.emplace(id, &entry);
    }
  }
  for (const auto& [path, sha256] : kept_files()) {
    if (!captures.empty() && path.ends_with(kMovedFile) && exists(captures / path))
      read_moved(captures, path);
  }
}

/// A damaged line leads nowhere, or to a record whose digest will not fit.
void Removals::read_moved(const std::filesystem::path& captures, const std::string& path) {
  const auto warc = path.substr(0, path.find('/') + 1).append(kWarcName);
  read_lines(captures / path, [&](std::string_view line) {
    const auto space = std::min(line.find(' '), line.size());
    auto& place = moved_[std::string{line.substr(0, space)}] = {warc};
    if (space < line.size())
      std::from_chars(&line[space] + 1, line.data() + line.size(), place.offset);
  });
}

void Removals::apply(ManifestEntry& entry) const {
  if (entry.secret && entry.secret->copy && erasure_of(entry.secret->copy->record))
    note_secret(entry).copy.reset();
  // A redacted copy may have been erased in its turn, by a later entry.
  for (std::uint64_t last = 0; entry.record && !erased_.empty();) {
    const auto content = entry.content_record();
    const auto* erasure = erasure_of(content);
    if (erasure == nullptr) {
      if (entry.original && erasure_of(*entry.record))
        entry.record = std::exchange(entry.original, {});
      return;
    }
    const auto& redacted = erasure->as<action::Erase>()->redacted;
    const auto copy = redacted.find(to_string(content));
    if (entry.state == State::stored && copy != redacted.end() && erasure->sequence > last) {
      last = erasure->sequence;
      entry = with_secret_of(entry, redacted_line(entry, *erasure, copy->second));
    } else if (entry.state == State::stored || erasure_of_url(entry.url)) {
      entry = erased_line(entry, *erasure);
    } else {
      entry.record.reset();
    }
  }
}

void Removals::apply(LegacyEntry& file) const {
  if (const auto* erasure = erasure_of(file.record)) {
    file = {.path = file.path,
            .adopted = file.adopted,
            .url = file.url,
            .reason = Reason::erased,
            .message = fmt::format("It was erased {}.", when_and_by(*erasure))};
  }
}

void Removals::apply(Change& change) const {
  const auto apply_to = [&](std::optional<Version>& version, std::string& path) -> std::string {
    if (!version) return {};
    ManifestEntry line{.url = change.url,
                       .state = State::stored,
                       .media_type = version->media_type,
                       .charset = version->charset,
                       .fetched_at = version->fetched_at,
                       .path = path,
                       .record = version->record};
    const auto* expiry = expiry_of(change.since);
    const auto* erasure = erasure_of(version->record);
    if (expiry == nullptr && erasure == nullptr) return {};
    apply(line);
    const bool has_copy = expiry == nullptr && line.state == State::stored;
    version = has_copy ? std::optional{version_of(line)} : std::nullopt;
    path = has_copy ? line.path : "";
    if (expiry != nullptr)
      return fmt::format("The earlier version expired {}.", when_and_by(*expiry));
    return fmt::format(
        "{} erased {}.",
        has_copy ? "Some words of the earlier version were" : "The earlier version was",
        when_and_by(*erasure));
  };
  apply_to(change.screenshot, change.screenshot_path);
  if (const auto sentence = apply_to(change.before, change.before_path); !sentence.empty())
    change.message += (change.message.empty() ? "" : " ") + sentence;
}

void Removals::apply(CaptureInfo& info) const {
  if (expiry_of(info.id)) info.files.clear();
  for (auto& [name, sha256] : info.files)
    sha256 = digest_now(fmt::format("{}/{}", info.id, name), sha256);
}

const LedgerEntry* Removals::expiry_of(const std::string& capture_id) const {
  return entry_under(expired_, capture_id);
}

const LedgerEntry* Removals::erasure_of(const RecordLocation& record) const {
  return entry_under(erased_, to_string(record));
}

const LedgerEntry* Removals::erasure_of_url(std::string_view url) const {
  if (barred_.empty()) return nullptr;
  const auto* own =
      fragment_of(url).empty() ? nullptr : entry_under(barred_, bar_of(erased_url(url)));
  return own != nullptr ? own : entry_under(barred_, bar_of(url.substr(0, url.find('#'))));
}

RecordLocation Removals::place_of(const RecordLocation& record) const {
  const auto found = moved_.empty() ? moved_.end() : moved_.find(to_string(record));
  return found == moved_.end() ? record : found->second;
}

std::string Removals::digest_now(const std::string& path, std::string sha256) const {
  for (auto [step, end] = rewrites_.equal_range(path); step != end; ++step) {
    if (step->second->before == sha256) sha256 = step->second->after;
  }
  return sha256;
}

std::map<std::string, std::string> Removals::kept_files() const {
  std::set<std::string> dropped;
  for (const auto& entry : ledger_.entries) {
    if (const auto* expire = entry.as<action::Expire>())
      dropped.insert(expire->dropped.begin(), expire->dropped.end());
  }
  std::map<std::string, std::string> files;
  for (const auto& entry : ledger_.entries) {
    for (const auto& [name, sha256] : entry.kept()) {
      const auto path = kept_folder(entry.sequence) + '/' + name;
      if (!dropped.contains(kept_folder(entry.sequence))) files[path] = digest_now(path, sha256);
    }
  }
  return files;
}

bool is_redacted(const ManifestEntry& entry) {
  return std::string_view{entry.path}.substr(0, entry.path.rfind('.')).ends_with(".redacted");
}

bool is_redacted_for_secret(const ManifestEntry& entry) {
  return is_redacted(entry) && entry.record && !entry.record->file.starts_with("entry-");
}

std::string redacted_path(const std::string& path, bool is_extracted) {
  if (path.empty() || is_redacted({.path = path})) return path;
  const auto dot = path.rfind('.');
  return path.substr(0, dot) + ".redacted" + (is_extracted ? ".txt" : path.substr(dot));
}

}  // namespace sitekeep::storage
