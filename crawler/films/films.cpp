#include "crawler/films/films.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "common/content/films/transcript.hpp"
#include "crawler/films/film_sample.hpp"
#include "crawler/rules/wants.hpp"
#include "crawler/stages/made_files.hpp"
#include "crawler/stages/recorder.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::crawl {
namespace {

constexpr std::string_view kUnfinishedFilm =
    "The capture ended before the film's parts were fetched.";
constexpr std::string_view kNoWholeFilm = "It is the playlist of an HLS or DASH film.";
constexpr std::string_view kCarriedOver = "Its server confirms no file by a 304";

std::string describe_film(const content::FilmPlan& plan, std::size_t files, std::uint64_t bytes) {
  constexpr std::size_t kMostNamed = 20;
  const auto length = content::cue_time(plan.seconds() + 0.5);
  auto text = fmt::format("{}, {}{}{}, in {} of {}.", plan.format,
                          length.substr(0, length.find('.')), plan.rendition.empty() ? "" : ", ",
                          plan.rendition, format_count(files, "file"), format_size(bytes));
  std::vector<std::string> others;
  for (const auto& each : plan.left_out) {
    const auto name = each.empty() ? "one without a name" : each;
    if (others.size() < kMostNamed && std::ranges::count(others, name) == 0) others.push_back(name);
  }
  if (!others.empty())
    text += fmt::format(" Other renditions, which are not kept: {}.", fmt::join(others, "; "));
  return text;
}

}  // namespace

struct Films::Film {
  storage::ManifestEntry playlist;
  Admission::Lead lead;  ///< Its parts get the cookies that were set on the way to it.
  std::set<std::string> awaited;
  std::optional<storage::StoredFilm> stored;  ///< Once all its playlists are settled.
  std::optional<FilmSample> sample;           ///< While that is being fetched.
  std::vector<std::string> files;
  std::vector<std::string> batch;
  std::size_t counted = 0;  ///< The first files, whose sizes are in `bytes`.
  std::uint64_t bytes = 0;
  std::size_t carried = 0;
  std::size_t sampled = 0;
  bool is_too_large = false;
};

Films::Films(const Settings& settings, storage::OpenCapture& capture, Admission& admission,
             VariantRows& rows, const Examiner& examiner, const net::Redactor& redactor)
    : settings_{settings},
      capture_{capture},
      admission_{admission},
      rows_{rows},
      examiner_{examiner},
      redactor_{redactor} {}

Films::~Films() = default;

void Films::note_playlist(Outcome& outcome) {
  const auto& item = outcome.job->item;
  auto& entry = outcome.entry;
  if (!outcome.body.is_playlist || entry.state != storage::State::stored || item.line != nullptr ||
      (item.wants & want::kContent) == 0)
    return;
  entry.film = kNoWholeFilm;
  entry.gap = true;
  entry.reason = Reason::film_incomplete;
  entry.message = kUnfinishedFilm;
  std::erase_if(entry.warnings, [](const auto& text) { return text.starts_with(kCarriedOver); });
}

void Films::on_settled(const Outcome& outcome) {
  const auto& item = outcome.job->item;
  if (const auto waiting = awaited_.extract(item.url)) {
    for (const auto& url : waiting.mapped()) {
      const auto film = films_.find(url);
      if (film == films_.end()) continue;
      film->second->awaited.erase(item.url);
      if (film->second->awaited.empty()) ready_.insert(url);
    }
  }
  if (outcome.entry.message == kUnfinishedFilm) begin(outcome.entry, item);
}

void Films::prepare(Job& job) { job.is_carried = carried_.erase(job.item.url) > 0 && job.previous; }

void Films::resume() {
  capture_.frontier().each_settled(storage::State::stored, [&](const storage::FrontierItem& item) {
    if (item.line->message == kUnfinishedFilm && !item.line->film.empty()) begin(*item.line, item);
  });
}

void Films::begin(const storage::ManifestEntry& playlist, const storage::FrontierItem& row) {
  auto& film = *(films_[playlist.url] = std::make_unique<Film>());
  film.playlist = playlist;
  film.lead = {.via = playlist.url, .depth = row.depth, .setter = row.setter};
  ready_.insert(playlist.url);
}

bool Films::advance() {
  const auto ready = std::exchange(ready_, {});
  for (const auto& url : ready) {
    auto& film = *films_.at(url);
    if ((!film.stored && !read_playlists(film)) || !fetch_parts(film)) continue;
    finish(film);
    films_.erase(url);
  }
  return !ready.empty();
}

bool Films::read_playlists(Film& film) {
  const auto find = [this](const std::string& url) -> std::optional<storage::ManifestEntry> {
    const auto row = capture_.frontier().find(url);
    if (!row || !row->line) return std::nullopt;
    return row->entry();
  };
  film.stored.emplace(capture_.snapshot(), film.playlist, find, capture_.archive().tmp());
  if (!ask_for(film, film.stored->plan().playlists)) {
    film.stored.reset();
    return false;
  }
  std::set<std::string> seen;
  for (const auto& track : film.stored->plan().tracks) {
    for (auto& url : content::FilmPlan::files_of(track)) {
      if (seen.insert(url).second) film.files.push_back(std::move(url));
    }
  }
  if (!settings_.refetch) film.sample.emplace(film.playlist, *film.stored, capture_.index());
  return true;
}

bool Films::fetch_parts(Film& film) {
  if (film.sample) {
    if (!ask_for(film, film.sample->files())) return false;
    const auto spared = film.sample->vouched_for();
    carried_.insert(spared.begin(), spared.end());
    film.carried = spared.size();
    film.sampled = film.sample->files().size();
    film.sample.reset();
  }
  while (ask_for(film, film.batch)) {
    next_batch(film);
    if (film.batch.empty()) return true;
  }
  return false;
}

void Films::next_batch(Film& film) const {
  constexpr std::uint64_t kFirstBatch = 2;
  constexpr std::uint64_t kLargestBatch = 64;
  constexpr std::size_t kHopeless = 16;
  const auto limit = settings_.limits.max_size;
  std::size_t missing = 0;
  for (const auto& url : film.batch) {
    const auto part = film.stored->part(url);
    const bool is_stored = part && part->state == storage::State::stored;
    missing += is_stored ? 0 : 1;
    film.bytes += is_stored ? part->size : 0;
    film.is_too_large |= film.bytes > limit || (part && part->reason == Reason::too_large);
  }
  const bool gives_up = film.is_too_large || (missing >= kHopeless && missing == film.batch.size());
  film.counted += std::exchange(film.batch, {}).size();
  if (gives_up) return;
  // No more than would pass the limit, by the sizes so far.
  const auto fitting = film.counted == 0
                           ? kFirstBatch
                           : 1 + ((limit - film.bytes) / (1 + (film.bytes / film.counted)));
  const auto count = std::min(
      {fitting, kLargestBatch, kFirstBatch + (4 * film.counted), film.files.size() - film.counted});
  const auto next = std::span{film.files}.subspan(film.counted, count);
  film.batch.assign(next.begin(), next.end());
}

bool Films::ask_for(Film& film, const std::vector<std::string>& urls) {
  for (const auto& url : urls) ask_for(film, url);
  return film.awaited.empty();
}

void Films::ask_for(Film& film, const std::string& address) {
  auto url = frontier_url(address).canonical(settings_.scope.keep_session_ids);
  for (int hops = 0; hops <= kMaxRedirects; ++hops) {
    auto row = capture_.frontier().find(url.href());
    if (!row || (row->wants & ~want::kFilmPart) == 0) {
      film.lead.hops = hops;
      admission_.offer({url, web::LinkKind::asset}, film.lead, want::kFilmPart);
      row = capture_.frontier().find(url.href());
    }
    if (row && row->pending()) {
      film.awaited.insert(url.href());
      awaited_[url.href()].insert(film.playlist.url);
    }
    if (!row || row->pending() || !row->line) return;
    const auto entry = row->entry();
    if (entry.state != storage::State::redirect) return;
    url = frontier_url(entry.location);
  }
}

void Films::finish(Film& film) {
  auto row = capture_.frontier().find(film.playlist.url).value();
  if (row.pending()) return;  // It begins anew when it is settled.
  auto entry = row.entry();
  if (entry.message != kUnfinishedFilm) return;
  const auto& plan = film.stored->plan();
  storage::StoredFilm::Transcript transcript;
  try {
    if (!film.is_too_large) transcript = film.stored->transcript();
  } catch (const DamageError&) {
    transcript.problem = "the record of one of its parts is damaged (run `sitekeep verify`)";
  }
  entry.reason = plan.reason;
  if (film.is_too_large) {
    entry.reason = Reason::too_large;
    transcript.problem =
        fmt::format("it is larger than {} (--max-size)", format_size(settings_.limits.max_size));
  } else if (entry.reason == Reason::none && !transcript.problem.empty()) {
    entry.reason = Reason::film_incomplete;
  }
  entry.gap = entry.reason != Reason::none;
  entry.message =
      entry.gap
          ? redactor_.redact_text(fmt::format(
                "The playlist is stored, but not the whole film, since {}.", transcript.problem))
          : "";
  entry.film = transcript.text.empty() ? std::string{kNoWholeFilm}
                                       : describe_film(plan, film.files.size(), film.bytes);
  if (transcript.has_unread_captions)
    entry.film +=
        " Captions that are not in the WebVTT format are kept and compared by their digest, but "
        "not shown.";
  if (film.carried > 0) {
    add_warning(entry, fmt::format("{}. A sample of {} was as before, so {} more were carried over "
                                   "from the last capture without a request.",
                                   kCarriedOver, format_count(film.sampled, "segment"),
                                   format_count(film.carried)));
    capture_.warn(
        "A film was checked only by a sample of its segments. The manifest names each such film.");
  }
  if (!transcript.text.empty()) entry.film_sha256 = store_transcript(entry.url, transcript.text);
  capture_.frontier().settle(row, {entry, capture_.warc_size(), row.sets_cookie});
}

std::string Films::store_transcript(const std::string& url, const std::string& text) {
  const auto row = rows_.enter(url, storage::kFilmVariant, kBrowserQueue, {});
  capture_.withdraw_file(row);
  Spool body{capture_.archive().tmp()};
  body.append(text);
  auto outcome = store_made_file(capture_, examiner_, row, content::kTranscriptType, body,
                                 storage::Source::derived);
  outcome.entry.charset = "UTF-8";
  outcome.cautions.holds_secret = settings_.has_secrets() && redactor_.finds_secret(body, {}, {});
  record_outcome(capture_, redactor_, outcome);
  rows_.settle(outcome);
  return outcome.entry.sha256;
}

}  // namespace sitekeep::crawl
