#include "crawler/crawl/wrapped_content.hpp"

#include <fmt/format.h>

#include <set>

#include "common/base/text.hpp"
#include "common/web/links/file_names.hpp"
#include "crawler/crawl/false_answers.hpp"
#include "crawler/rules/wants.hpp"
#include "crawler/stages/promised_files.hpp"
#include "crawler/stages/variant_rows.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::crawl {
namespace {

using storage::FrontierItem;
using storage::ManifestEntry;
using storage::State;

bool is_stored_file(const ManifestEntry& entry) {
  const std::string_view type = entry.media_type;
  // A film that has a gap of its own needs none on its page, unless its own does not count.
  if (!entry.film.empty()) return !entry.gap || !entry.offsite;
  // A playlist only names the parts of a recording, and a feed only speaks of a page.
  return entry.state == State::stored && entry.variant.empty() && !web::is_html(type) &&
         type.find("mpegurl") == std::string_view::npos && !type.ends_with("dash+xml") &&
         !type.ends_with("atom+xml") && !type.ends_with("rss+xml") &&
         !web::without_query(entry.url).ends_with(".m3u8");
}

/// Answers whether the capture holds what a stand-in stands for.
class WrappedContent {
 public:
  WrappedContent(const Settings& settings, const Scope& scope, storage::OpenCapture& capture,
                 const Examiner& examiner)
      : scope_{scope},
        frontier_{capture.frontier()},
        examiner_{examiner},
        promises_{settings, capture, examiner} {}

  [[nodiscard]] const PromisedFiles& promises() const { return promises_; }

  /// `page` came for the item's promise.
  bool leads_to_file(const FrontierItem& item, const ManifestEntry& page) {
    const auto broken = promises_.check(item, page);
    if (!broken) return true;
    if (broken->answer == Answer::refuses) return false;
    const auto& promise = broken->promise;
    const auto is_it = [&](const web::Link& way) {
      const auto end = end_of(frontier_, {.location = way.url.href()});
      if (!end || end->url == page.url) return false;
      // A file that a rule keeps out, or that fails, is accounted for under its own address.
      const bool is_accounted_for = end->state != State::stored && end->reason != Reason::none &&
                                    end->reason != Reason::outside_folder &&
                                    end->reason != Reason::not_the_file;
      return is_stored_file(*end) || (is_accounted_for && holds_name(way.url.path(), promise));
    };
    const auto stand_in = stand_in_of(page);
    if (std::ranges::any_of(broken->ways, is_it) ||
        (stand_in && std::ranges::any_of(stand_in->wrapped, is_it)))
      return true;
    // As a file's history does, or a wiki's talk about it.
    return broken->answer == Answer::describes &&
           std::ranges::any_of(files().names,
                               [&](const auto& name) { return holds_name(name, promise); });
  }

  /// Whether the page is no stand-in, or the capture holds what it stands in for.
  bool has_content(const ManifestEntry& page, int hops = 0) {
    constexpr int kLongestChain = 5;
    const auto stand_in = stand_in_of(page);
    if (!stand_in) return true;
    const bool is_viewer = stand_in->reason == Reason::viewer;
    if (is_viewer && stand_in->wrapped.empty() && files().loaders.contains(page.url)) return true;
    if (is_viewer && files().streamers.contains(page.url)) return true;
    const auto is_film = [&](const std::string& playlist) {
      const auto end = end_of(frontier_, {.location = playlist});
      return end && is_stored_file(*end);
    };
    if (is_viewer && std::ranges::any_of(page.plays, is_film)) return true;
    const auto is_held = [&](const web::Link& link) {
      const auto end = end_of(frontier_, {.location = link.url.href()});
      if (!end || end->state != State::stored) return false;
      if (is_viewer || !web::is_html(end->media_type)) return is_stored_file(*end);
      return stand_in->reason == Reason::forwards && scope_.is_site_host(frontier_url(end->url)) &&
             hops < kLongestChain && (end->gap || has_content(*end, hops + 1));
    };
    if (std::ranges::any_of(stand_in->wrapped, is_held)) return true;
    if (!page.variant.empty() || !stand_in->wrapped.empty()) return false;
    const auto dom = frontier_.find(storage::entry_key(page.url, storage::kDomVariant));
    const auto rendered = dom && dom->line != nullptr ? dom->entry() : ManifestEntry{};
    return rendered.state == State::stored && has_content(rendered, hops + 1);
  }

 private:
  struct Files {
    std::vector<std::string> names;
    std::set<std::string> loaders;    ///< The pages that load a document or a recording.
    std::set<std::string> streamers;  ///< Those whose script has loaded a recording in parts.
  };

  std::optional<StandIn> stand_in_of(const ManifestEntry& page) {
    const auto row = frontier_.find(storage::entry_key(page)).value();
    return examiner_.reread(job_for(row), page).body.stand_in;
  }

  const Files& files() {
    if (files_) return *files_;
    files_.emplace();
    frontier_.each_settled(State::stored, [&](const FrontierItem& item) {
      const auto entry = item.entry();
      if (!is_stored_file(entry) || item.wants == want::kFilmPart) return;
      const auto& type = entry.media_type;
      const bool plays =
          !entry.film.empty() || type.starts_with("video/") || type.starts_with("audio/");
      if (plays || type == "application/pdf") files_->loaders.insert(item.via);
      if (plays && (item.wants & want::kScripted) != 0) files_->streamers.insert(item.via);
      files_->names.push_back(entry.filename.empty() ? entry.url : entry.filename.str());
    });
    return *files_;
  }

  const Scope& scope_;
  storage::Frontier& frontier_;
  const Examiner& examiner_;
  PromisedFiles promises_;
  std::optional<Files> files_;
};

}  // namespace

void settle_stand_ins(const Settings& settings, const Scope& scope, storage::OpenCapture& capture,
                      const Examiner& examiner) {
  WrappedContent content{settings, scope, capture, examiner};
  std::vector<std::pair<std::string, std::string>> refused;
  capture.frontier().each_settled(State::stored, [&](FrontierItem item) {
    if (!item.line->gap) return;
    auto entry = item.entry();
    const auto reason = entry.reason;
    if (reason == Reason::not_the_file) {
      if (!content.leads_to_file(item, entry)) {
        refused.emplace_back(item.url, entry.message);
        return;
      }
    } else if ((reason != Reason::viewer && reason != Reason::wall && reason != Reason::forwards &&
                reason != Reason::empty_shell && reason != Reason::login_required) ||
               !content.has_content(entry)) {
      return;
    }
    entry.gap = false;
    entry.reason = Reason::none;
    entry.message.clear();
    capture.frontier().settle(item, {entry, capture.warc_size(), item.sets_cookie});
  });
  if (!refused.empty()) capture.commit();  // So that no file of tonight is still on its way.
  for (const auto& [url, message] : refused) take_back(capture, url, Reason::not_the_file, message);
}

void mark_redirected_files(const Settings& settings, const Scope& scope,
                           storage::OpenCapture& capture, const Examiner& examiner) {
  WrappedContent content{settings, scope, capture, examiner};
  capture.frontier().each_settled(State::redirect, [&](FrontierItem item) {
    auto entry = item.entry();
    // A site may well say that a document has become a page for good.
    if (entry.gap || entry.status == 301 || entry.status == 308 || !entry.variant.empty() ||
        (item.wants & want::kContent & ~want::kStoredBefore) == 0 || storage::is_posted(item.url))
      return;
    const auto end = end_of(capture.frontier(), entry);
    if (!end || end->gap) return;
    const bool is_unread_page =
        end->state == State::skipped &&
        (end->reason == Reason::outside_folder || end->reason == Reason::other_host) &&
        !looks_like_document(frontier_url(end->url)) &&
        capture.frontier().find(end->url)->wants != 0;
    if (!is_unread_page && (end->state != State::stored || !web::is_html(end->media_type))) return;
    const auto promise = content.promises().promise_of(item);
    if (!promise ||
        (is_unread_page ? promise->kind != Promise::Kind::file : content.leads_to_file(item, *end)))
      return;
    mark_failed(
        entry, Reason::not_the_file,
        fmt::format("it redirects to a page, {}, in place of the file", cut_text(end->url, 200)));
    entry.offsite = !scope.is_site_host(frontier_url(item.url));
    capture.frontier().settle(item, {entry, capture.warc_size(), item.sets_cookie});
  });
}

}  // namespace sitekeep::crawl
