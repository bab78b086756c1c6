#include "storage/record/stored_film.hpp"

#include <fmt/format.h>

#include "common/base/decompressors.hpp"
#include "common/base/digest.hpp"
#include "common/base/text.hpp"
#include "common/content/films/segments.hpp"
#include "common/content/films/transcript.hpp"
#include "common/web/links/players.hpp"
#include "storage/record/stored_bytes.hpp"

namespace sitekeep::storage {
namespace {

using content::FilmPiece;
using content::FilmTrack;

MissingPart missing_part(const std::string& url, std::string_view why) {
  return MissingPart{fmt::format("it lacks {}: {}", cut_text(url, 200), why)};
}

/// The lines on the way from an address to its file.
std::vector<ManifestEntry> way_to_part(const StoredFilm::Find& find, std::string url) {
  constexpr std::size_t kLongestWay = 21;
  std::vector<ManifestEntry> way;
  while (!url.empty() && way.size() < kLongestWay) {
    auto line = find(url);
    // The crawl may have taken a session id out of the address.
    if (const auto parsed = line ? std::nullopt : web::Url::parse(url))
      line = find(parsed->canonical().href());
    if (!line) return {};
    url = line->state == State::redirect ? line->location.str() : "";
    way.push_back(*std::move(line));
  }
  return way;
}

}  // namespace

StoredFilm::StoredFilm(const Snapshot& snapshot, const ManifestEntry& playlist, Find find,
                       std::filesystem::path spool_folder)
    : snapshot_{snapshot}, find_{std::move(find)}, spool_folder_{std::move(spool_folder)} {
  const auto read = [&](const std::optional<ManifestEntry>& line) {
    auto url = line ? web::Url::parse(line->url) : std::nullopt;
    const bool is_readable =
        url && line->state == State::stored && line->size <= content::kMaxPlaylistBytes;
    auto text = is_readable ? read_content(snapshot, *line) : "";
    return web::starts_as_playlist(text)
               ? std::optional{content::Playlist{*std::move(url), std::move(text)}}
               : std::nullopt;
  };
  if (const auto own = read(playlist)) {
    plan_ = content::plan_film(*own, [&](const std::string& url) { return read(part(url)); });
  } else {
    plan_.reason = Reason::too_large;
    plan_.problem = "its playlist is larger than " + format_size(content::kMaxPlaylistBytes);
  }
}

std::optional<ManifestEntry> StoredFilm::part(const std::string& url) const {
  auto way = way_to_part(find_, url);
  return way.empty() ? std::nullopt : std::optional{std::move(way.back())};
}

std::set<std::string> StoredFilm::addresses() const {
  std::set<std::string> found;
  const auto add = [&](const std::vector<std::string>& urls) {
    for (const auto& url : urls) {
      for (auto& line : way_to_part(find_, url)) found.insert(std::move(line.url));
    }
  };
  add(plan_.playlists);
  for (const auto& track : plan_.tracks) add(content::FilmPlan::files_of(track));
  return found;
}

ManifestEntry StoredFilm::stored_part(const std::string& url) const {
  auto line = part(url);
  if (line && line->state == State::stored) return *std::move(line);
  throw missing_part(url, line ? as_phrase(line->message) : "it was not fetched");
}

ManifestEntry StoredFilm::file_of(const FilmPiece& piece) const {
  auto file = stored_part(piece.url);
  if (piece.offset >= file.size || piece.length > file.size - piece.offset || piece.length == 0U)
    throw missing_part(piece.url, "it is shorter than the playlist says");
  return file;
}

void StoredFilm::copy(const FilmPiece& piece, const ByteSink& sink) {
  constexpr std::uint64_t kStep = 1U << 20U;
  const auto file = file_of(piece);
  if (file.sha256 != last_sha256_) {
    last_sha256_.clear();
    last_file_ = Spool{spool_folder_};
    read_content(snapshot_, file.content_record(), file.sha256,
                 [&](std::string_view bytes) { last_file_.append(bytes); });
    last_sha256_ = file.sha256;
  }
  try {
    std::optional<content::SegmentCipher> cipher;
    if (!piece.key_url.empty() && !plan_.has_scrambled_samples) {
      const auto key = stored_part(piece.key_url);
      cipher.emplace(key.size == content::kSegmentKeyBytes ? read_content(snapshot_, key) : "",
                     piece.iv);
    }
    const auto end = piece.length ? piece.offset + *piece.length : file.size;
    for (auto at = piece.offset; at < end; at += kStep) {
      const auto bytes = last_file_.read(at, std::min(kStep, end - at));
      sink(cipher ? cipher->decrypt(bytes) : bytes);
    }
    if (cipher) sink(cipher->finish());
  } catch (const DecodeError& error) {
    throw missing_part(piece.url, error.what());
  }
}

/// A server may answer with a notice, and a status of success. Such an answer is small or is text,
/// so only those are read again, with those of an odd size and the first under each key.
void StoredFilm::check_recording(const FilmPiece& piece, const ManifestEntry& file, bool is_first) {
  constexpr std::size_t kLargestNotice = 32'000;
  constexpr std::uint64_t kPacketBytes = 188;  // Of MPEG-TS.
  const bool may_be_cut = file.media_type == "video/mp2t" && piece.key_url.empty() &&
                          piece.length.value_or(file.size) % kPacketBytes != 0;
  const bool is_doubtful = file.size <= kLargestNotice || file.media_type.starts_with("text/") ||
                           may_be_cut || (is_first && !piece.key_url.empty());
  if (!is_doubtful || (piece.offset > 0 && !is_first)) return;
  std::string start;
  std::uint64_t size = 0;
  copy(piece, [&](std::string_view bytes) {
    if (start.empty()) start = bytes;
    size += bytes.size();
  });
  const auto format = content::segment_format(start);
  if (format.empty())
    throw missing_part(piece.url, "the server sent something that is no picture or sound");
  if (format == "mpegts" && start.starts_with('G') && size % kPacketBytes != 0)
    throw missing_part(piece.url, "it breaks off in the middle of a packet");
}

void StoredFilm::check_captions(const FilmPiece& piece) {
  std::string start;
  copy(piece, [&](std::string_view bytes) {
    if (start.empty()) start = bytes;
  });
  if (!content::starts_as_captions(start))
    throw missing_part(piece.url, "the server sent something other than captions");
}

std::string StoredFilm::digest_of(const FilmTrack& track) {
  Hasher hasher;
  std::set<std::string> keys;
  for (const auto& run : track.runs) {
    for (const auto& piece : run.pieces) {
      const auto file = file_of(piece);
      const bool is_first = keys.insert(piece.key_url).second;
      if (is_first && !piece.key_url.empty()) std::ignore = stored_part(piece.key_url);
      if (track.kind != FilmTrack::Kind::captions) {
        check_recording(piece, file, is_first);
      } else {
        check_captions(piece);
      }
      hasher.update(fmt::format("{} {} {}\n", file.sha256, piece.offset, piece.length.value_or(0)));
    }
  }
  return hasher.hex();
}

std::optional<std::string> StoredFilm::cues_of(const FilmTrack& track) {
  content::CueJoiner joiner;
  std::uint64_t size = 0;
  for (const auto& run : track.runs) {
    joiner.begin_run(run.start);
    for (const auto& piece : run.pieces) {
      size += piece.length.value_or(file_of(piece).size);
      if (size > content::kMaxPlaylistBytes) return std::nullopt;
      std::string text;
      copy(piece, [&](std::string_view bytes) { text += bytes; });
      if (!joiner.add(text)) return std::nullopt;
    }
  }
  return joiner.section(track);
}

StoredFilm::Transcript StoredFilm::transcript() {
  constexpr std::array kNames{"Picture", "Sound", "Captions"};
  Transcript result{.text = "WEBVTT", .problem = plan_.problem};
  std::string sections;
  for (std::size_t place = 0; place < plan_.tracks.size(); ++place) {
    const auto& track = plan_.tracks[place];
    const bool has_words = track.kind == FilmTrack::Kind::captions;
    try {
      if (track.runs.empty())
        throw missing_part(stored_part(plan_.playlists.at(place)).url, "it is no playlist");
      if (const auto cues = has_words ? cues_of(track) : std::nullopt) {
        sections += *cues;
        continue;
      }
      result.text += fmt::format("\n{}-SHA-256: {}",
                                 kNames.at(static_cast<std::size_t>(track.kind)), digest_of(track));
      result.has_unread_captions |= has_words;
    } catch (const MissingPart& missing) {
      if (!has_words) return {.problem = missing.what()};
      if (result.problem.empty()) result.problem = missing.what();
    }
  }
  result.text = plan_.tracks.empty() ? "" : result.text + sections + '\n';
  return result;
}

StoredFilm::Find lines_of_capture(const Snapshot& snapshot, const CaptureInfo& capture) {
  return [&](const std::string& url) { return snapshot.find(capture, url); };
}

}  // namespace sitekeep::storage
