#include "crawler/import/readers/revisits.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <ranges>

#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "crawler/cache/legacy_manifest.hpp"
#include "crawler/import/readers/foreign_warc.hpp"
#include "crawler/response/exchange_records.hpp"
#include "storage/record/stored_bytes.hpp"

namespace sitekeep::ingest {
namespace {

/// Without a digest or an id, only the original's date or validator can vouch for it.
bool is_named_version(const storage::ManifestEntry& entry, const std::string& time,
                      const std::string& etag) {
  if (entry.state != storage::State::stored) return false;
  return time.empty() ? !etag.empty() && entry.etag == etag : entry.fetched_at == time;
}

}  // namespace

void Revisits::add_original(const storage::ManifestEntry& entry, const std::string& id,
                            const HeaderFields& warc) {
  ids_[entry.record->offset] = id;
  if (entry.state == storage::State::failed) return;
  const auto place = collector_.collected.entries.size();
  const auto& digest = digests_[place] = digest_key(warc.first("WARC-Payload-Digest"));
  for (const auto& key : {id, entry.url, digest, digest + entry.url})
    originals_.emplace(key, place);
}

void Revisits::add_revisit(const web::Url& url, std::string time, RecordDraft draft,
                           const HeaderFields& warc) {
  const auto head = HeaderFields::parse(draft.head);
  const auto original_time = parse_warc_date(warc.first("WARC-Refers-To-Date"));
  std::erase_if(draft.fields, [](const auto& field) { return field.name == "WARC-Truncated"; });
  std::string digest{warc.first("WARC-Payload-Digest")};
  const auto profile = warc.first("WARC-Profile");
  const bool not_modified = head.status() == 304 || profile.ends_with("server-not-modified");
  if (!not_modified && !profile.empty() && !profile.ends_with("identical-payload-digest")) {
    collector_.add_gap(
        url, time, Reason::no_original,
        fmt::format("it is a revisit of an unknown kind, {}", cut_text(profile, 200)));
    return;
  }
  // Some tools digest the revisit's own empty body.
  if ((not_modified || !warc.first("WARC-Refers-To").empty()) && is_digest_of_nothing(digest))
    digest.clear();
  revisits_.push_back(
      {url, std::move(time), std::move(draft), std::move(digest),
       std::string{warc.first("WARC-Refers-To")},
       collector_.address(warc.first("WARC-Refers-To-Target-URI")).value_or(url).href(),
       original_time ? format_time(*original_time) : "", std::string{head.first("ETag")},
       not_modified});
}

std::string Revisits::record_id(const storage::RecordLocation& location) const {
  const auto found = ids_.find(location.offset);
  return found == ids_.end() ? "" : found->second;
}

std::optional<Revisits::Original> Revisits::find_in_input(const Revisit& revisit) const {
  const auto digest = digest_key(revisit.digest);
  const auto first = [&](const std::string& key, const auto& fits) -> std::optional<Original> {
    if (key.empty()) return std::nullopt;
    for (auto [at, end] = originals_.equal_range(key); at != end; ++at) {
      const auto& entry = collector_.collected.entries[at->second];
      if (fits(entry, digests_.at(at->second))) return Original{&collector_.staging(), entry};
    }
    return std::nullopt;
  };
  const auto any = [](const auto&, const auto&) { return true; };
  const auto has_the_bytes = [&](const storage::ManifestEntry& entry, const std::string&) {
    return has_digest(
               [&](const auto& sink) { read_record(collector_.staging(), *entry.record, sink); },
               revisit.digest) == true;
  };
  if (digest.empty()) {
    if (auto found = first(revisit.refers_to, any)) return found;
    auto named = first(revisit.original_url, [&](const auto& entry, const auto&) {
      return is_named_version(entry, revisit.original_time, revisit.etag);
    });
    return named ? named : last_before(revisit);
  }
  if (auto found = first(digest + revisit.url.href(), any)) return found;
  if (auto found = first(digest, any)) return found;
  if (auto found = first(revisit.refers_to, has_the_bytes)) return found;
  return first(revisit.original_url, has_the_bytes);
}

std::optional<Revisits::Original> Revisits::last_before(const Revisit& revisit) const {
  if (!revisit.not_modified || !(revisit.refers_to + revisit.original_time).empty())
    return std::nullopt;
  const storage::ManifestEntry* last = nullptr;
  for (auto [at, end] = originals_.equal_range(revisit.original_url); at != end; ++at) {
    const auto& entry = collector_.collected.entries[at->second];
    if (entry.state != storage::State::stored || entry.fetched_at > revisit.time) continue;
    if (last == nullptr || entry.fetched_at >= last->fetched_at) last = &entry;
  }
  if (last == nullptr || (!revisit.etag.empty() && !last->etag.empty())) return std::nullopt;
  return Original{&collector_.staging(), *last};
}

std::optional<Revisits::Original> Revisits::find_in_archive(const Revisit& revisit) {
  const auto sightings = snapshot_.exact().sightings(revisit.original_url);
  std::optional<storage::RecordLocation> tried;
  for (const auto& sighting : sightings | std::views::reverse) {
    const auto& entry = sighting.entry;
    if (entry.state != storage::State::stored) continue;
    if (revisit.digest.empty() && is_named_version(entry, revisit.original_time, revisit.etag)) {
      return Original{&snapshot_, entry};
    }
    if (std::exchange(tried, entry.content_record()) == entry.content_record()) continue;
    try {
      const auto warc = read_record(snapshot_, *tried).warc;
      const bool same =
          revisit.digest.empty()
              ? warc.first("WARC-Record-ID") == revisit.refers_to
              : digest_key(warc.first(kSourceDigestField)) == digest_key(revisit.digest) ||
                    has_digest([&](const auto& sink) { read_record(snapshot_, *tried, sink); },
                               revisit.digest) == true;
      if (same) return Original{&snapshot_, entry};
    } catch (const DamageError&) {
      collector_.warn("A record of an earlier capture is damaged. Run `sitekeep verify` on it.");
    }
  }
  return std::nullopt;
}

void Revisits::add_entry(storage::ManifestEntry entry, RecordDraft draft) {
  const auto id = draft.id;
  entry.record = collector_.append(std::move(draft));
  ids_[entry.record->offset] = id;
  collector_.collected.entries.push_back(std::move(entry));
}

void Revisits::settle(Revisit& revisit, const Original& original) {
  const auto& source = original.entry;
  auto& draft = revisit.draft;
  const auto head = HeaderFields::parse(draft.head);
  const bool stored = source.state == storage::State::stored;
  const auto& location = stored ? source.content_record() : *source.record;
  auto payload = collector_.new_spool();
  const auto keep = [&](std::string_view piece) { payload.append(piece); };
  const auto record = read_record(*original.home, location, keep);

  const bool not_modified = head.status() == 304;
  const bool same_answer =
      head.status() == source.status &&
      std::ranges::all_of(std::array{"Content-Type", "Content-Encoding"}, [&](const char* name) {
        return head.joined(name) == record.http.joined(name);
      });
  if (stored && source.url == revisit.url.href() && !draft.head.empty() &&
      (not_modified || same_answer)) {
    crawl::make_revisit(draft, record.warc, not_modified);
    add_entry({.url = source.url,
               .state = source.state,
               .status = head.status(),
               .media_type = source.media_type,
               .charset = source.charset,
               .fetched_at = revisit.time,
               .filename = source.filename,
               .title = source.title,
               .path = source.path,
               .sha256 = source.sha256,
               .size = source.size,
               .source = storage::Source::import,
               .etag = source.etag,
               .last_modified = source.last_modified,
               .original = location},
              std::move(draft));
  } else if (!not_modified && head.status() != 0) {
    // Our revisits refer only to the same URL. These are the head and the body that were sent.
    draft.type = "response";
    draft.payload = &payload;
    add_entry(collector_.describe(revisit.url, revisit.time, head, payload), std::move(draft));
  } else if (stored) {
    payload = collector_.new_spool();
    read_content(*original.home, location, source.sha256, keep);
    const auto& described = record.http.start_line.empty() ? record.warc : record.http;
    const auto& entry =
        collector_.add_file(revisit.url, revisit.time, described.first("Content-Type"), payload);
    ids_[entry.record->offset] = draft.id;
  } else {
    collector_.collected.entries.push_back(
        collector_.describe_status(revisit.url, revisit.time, source.status, source.location));
  }
}

void Revisits::resolve() {
  for (auto& revisit : std::exchange(revisits_, {})) {
    auto original = find_in_input(revisit);
    if (!original) original = find_in_archive(revisit);
    const auto head = HeaderFields::parse(revisit.draft.head);
    if (original) {
      settle(revisit, *original);
    } else if (head.status() >= 300 && head.status() != 304) {
      collector_.collected.entries.push_back(collector_.describe_status(
          revisit.url, revisit.time, head.status(), head.first("Location")));
    } else {
      collector_.add_gap(revisit.url, revisit.time, Reason::no_original,
                         "it is a revisit of a record that is neither in the input nor in the "
                         "archive; import the earlier WARC, then this one again");
    }
  }
}

}  // namespace sitekeep::ingest
