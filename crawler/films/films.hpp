#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>

#include "crawler/rules/admission.hpp"
#include "crawler/stages/examiner.hpp"
#include "crawler/stages/variant_rows.hpp"
#include "storage/writer/open_capture.hpp"

namespace sitekeep::crawl {

/// Fetches the parts of each HLS or DASH film, a few at a time, and judges the film as a whole. A
/// film's playlist is a gap from the moment that it is stored until every part has been checked, so
/// no interruption leaves a film that passes for whole. The writer calls it.
///
/// Each playlist is kept exactly, and one rendition is fetched with all its tracks of sound and
/// captions. The others are named in the film's line, and are no gap. Each part has a line of its
/// own, with `film_part`. These forms are read:
/// - HLS: master and media playlists, separate sound and subtitles, MPEG-TS, fragmented MP4, plain
///   sound, byte ranges, discontinuities, variables, and AES-128 with a key that the site gives
///   out. SAMPLE-AES with a clear key is kept, but cannot be joined for playing.
/// - DASH: SegmentTemplate with or without a timeline, SegmentList, SegmentBase, BaseURL, and
///   several periods. ReplayWeb.page may choose a picture that is not kept, if the sizes lie in
///   different adaptation sets.
///
/// Captions in TTML, or inside MP4 or the picture's stream, are kept but not shown. Of those, only
/// TTML files are searched. Caption times count from the first caption segment, so they are off by
/// as much as that differs from the picture's start.
///
/// A film that is not whole has one gap, under its playlist's address. No segment of a live or
/// locked film is fetched. A film is `too_large` if its parts pass --max-size, if it has more than
/// 100,000 segments, or if a playlist has more than 16 MB. It is `film_incomplete` if a part is
/// missing or excluded, is an error page, is shorter than its byte range, or is MPEG-TS that breaks
/// off in a packet. Segments are not decoded, so one that is shortened but well-formed passes as
/// whole. A playlist that answers 404 is a dead link like any other.
class Films {
 public:
  /// The arguments must outlive the object.
  Films(const Settings& settings, storage::OpenCapture& capture, Admission& admission,
        VariantRows& rows, const Examiner& examiner, const net::Redactor& redactor);
  ~Films();

  /// Marks a film's own playlist as unfinished. Call it before the outcome is settled.
  static void note_playlist(Outcome& outcome);
  /// To be told of each outcome, once it is settled.
  void on_settled(const Outcome& outcome);
  /// To be called for each job before it starts.
  void prepare(Job& job);

  /// Takes up the films that an earlier run left unfinished.
  void resume();
  /// Goes on with each film that waits for nothing. Returns whether there was any.
  bool advance();

 private:
  struct Film;

  void begin(const storage::ManifestEntry& playlist, const storage::FrontierItem& row);
  /// These return false if the film has to wait.
  bool read_playlists(Film& film);
  bool fetch_parts(Film& film);
  bool ask_for(Film& film, const std::vector<std::string>& urls);
  void ask_for(Film& film, const std::string& address);
  /// Counts the last batch, and gives the next.
  void next_batch(Film& film) const;
  void finish(Film& film);
  /// Returns its digest.
  std::string store_transcript(const std::string& url, const std::string& text);

  const Settings& settings_;
  storage::OpenCapture& capture_;
  Admission& admission_;
  VariantRows& rows_;
  const Examiner& examiner_;
  const net::Redactor& redactor_;
  std::map<std::string, std::unique_ptr<Film>> films_;    ///< By the playlist's URL.
  std::map<std::string, std::set<std::string>> awaited_;  ///< The films, by the URL they wait for.
  std::set<std::string> ready_;
  std::set<std::string> carried_;
};

}  // namespace sitekeep::crawl
