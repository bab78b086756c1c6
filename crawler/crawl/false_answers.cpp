#include "crawler/crawl/false_answers.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "crawler/response/body_reader.hpp"
#include "crawler/rules/admission.hpp"
#include "crawler/rules/wants.hpp"
#include "storage/record/stored_bytes.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::crawl {
namespace {

using storage::FrontierItem;
using storage::ManifestEntry;

/// A notice names a request's id, the time or the address, so those do not count.
std::string gist_of(const content::Document& page) {
  static const RE2 kParticular{R"(\S*[\d/]\S*)"};
  auto text = page.title + '\n' + page.text;
  RE2::GlobalReplace(&text, kParticular, "");
  return sha256_hex(text);
}

bool reads_like_a_notice(const content::Document& page) {
  constexpr std::size_t kLongest = 1500;
  static const RE2 kWords{
      "(?i)maintenance|access (is )?denied|unavailable|back (soon|shortly)|just a moment|checking "
      "your browser|captcha|"
      "are you (a )?(human|robot)|been blocked|request (was )?(rejected|blocked)|too many "
      "requests|점검|접근.{0,6}(차단|거부|제한)"};
  return page.text.size() < kLongest && RE2::PartialMatch(page.title + '\n' + page.text, kWords);
}

/// The URLs that say the same tonight.
struct Chorus {
  std::vector<std::string> urls;
  std::set<std::string> said_before;  ///< A few of their earlier gists.
  std::size_t known_pages = 0;
  bool reads_like_a_notice = false;
  std::string title;
};

/// As if tonight's answer had not come.
void take_back_file(storage::OpenCapture& capture, const ManifestEntry& notice) {
  const auto& snapshot = capture.snapshot();
  const auto good = capture.index().latest(notice.url);
  if (!good) {
    std::filesystem::remove(capture.archive().root() / notice.path);
    return;
  }
  try {
    capture.stage(storage::stage_file(snapshot, good->entry, &notice, [&](const ByteSink& sink) {
      read_content(snapshot, good->entry.content_record(), good->entry.sha256, sink);
    }));
  } catch (const DamageError& error) {
    capture.warn(fmt::format("{}. Run `sitekeep verify`.", error.what()));
  }
}

void mark_notice(storage::OpenCapture& capture, const Chorus& chorus) {
  capture.commit();  // So that no file of tonight is still on its way.
  const auto phrase =
      fmt::format("the site gave one page{} for {}",
                  chorus.title.empty() ? "" : fmt::format(", \"{}\",", cut_text(chorus.title, 100)),
                  format_count(chorus.urls.size(), "URL"));
  for (const auto& url : chorus.urls) {
    take_back(capture, url, Reason::notice, phrase);
  }
  capture.warn(as_sentence(phrase) +
               " That looks like an error or maintenance notice, so they count as gaps, and their "
               "last versions are kept. If the site really shows this page at all of them now, "
               "capture it once with --refetch.");
}

bool looks_like_gate(const web::Url& url) {
  static const RE2 kGate{R"((?i)\b(consent|cookie-?wall|age-?(gate|check|verification))\b)"};
  return RE2::PartialMatch(std::string{web::without_query(url.href())}, kGate);
}

bool is_login_page(const ManifestEntry& entry, const Examiner& examiner) {
  constexpr std::uint64_t kLargest = 200'000;
  Spool body;
  return entry.state == storage::State::stored && entry.size < kLargest &&
         web::is_html(entry.media_type) && examiner.read_stored(entry, &body) &&
         shows_login_form(frontier_url(entry.url), {entry.media_type, entry.charset},
                          body.read(0, body.size()));
}

}  // namespace

std::optional<ManifestEntry> end_of(storage::Frontier& frontier, ManifestEntry entry) {
  for (int hop = 0; hop < kMaxRedirects; ++hop) {
    const auto item = frontier.find(entry.location);
    if (!item || !item->line) return ManifestEntry{.url = entry.location};
    entry = item->entry();
    if (entry.state != storage::State::redirect) return entry;
  }
  return std::nullopt;
}

void take_back(storage::OpenCapture& capture, const std::string& url, Reason reason,
               std::string_view phrase) {
  auto& frontier = capture.frontier();
  auto item = frontier.find(url).value();
  auto entry = item.entry();
  const bool offsite = entry.offsite;
  take_back_file(capture, entry);
  mark_failed(entry, reason, phrase);
  entry.offsite = offsite;
  frontier.settle(item, {entry, capture.warc_size()});
  for (const auto variant :
       {storage::kDomVariant, storage::kScreenshotVariant, storage::kPdfVariant,
        storage::kUnclickedVariant, storage::kClicksVariant}) {
    auto row = frontier.find(storage::entry_key(url, variant));
    if (!row || !row->line) continue;
    capture.withdraw_file(*row);
    auto rendering = storage::skipped_entry(url, reason, phrase);
    rendering.variant = variant;
    rendering.gap = false;
    frontier.settle(*row, {rendering, capture.warc_size()});
  }
}

bool mark_notices(storage::OpenCapture& capture, const Examiner& examiner) {
  constexpr std::size_t kEnoughGists = 3;
  constexpr std::uint64_t kTinyCapture = 10;  // A first night of notices leads nowhere.
  const bool tiny = capture.frontier().count_wanted(want::kContent) <= kTinyCapture;
  if (!tiny && capture.index().chain_end().sequence == 0) return false;
  std::map<std::string, Chorus> choruses;
  std::size_t known_pages = 0;
  capture.frontier().each_settled(storage::State::stored, [&](const FrontierItem& item) {
    const auto entry = item.entry();
    if (!web::is_html(entry.media_type) || entry.offsite || !entry.variant.empty() ||
        !came_from_network(entry))
      return;
    if (entry.original) {  // It is as it was.
      ++known_pages;
      return;
    }
    const auto before = capture.index().latest(item.url);
    const bool was_page = before && !before->absence && web::is_html(before->entry.media_type);
    known_pages += was_page ? 1 : 0;
    if (before ? before->entry.sha256 == entry.sha256 : !tiny) return;
    const auto page = examiner.read_words(entry);
    if (page.text.empty() && !reads_like_a_notice(page)) return;  // A script's shell says nothing.
    auto& chorus = choruses[gist_of(page)];
    chorus.urls.push_back(item.url);
    chorus.known_pages += was_page ? 1 : 0;
    chorus.reads_like_a_notice = reads_like_a_notice(page);
    chorus.title = page.title;
  });

  bool found = false;
  for (auto& [gist, chorus] : choruses) {
    if (chorus.urls.size() < 2) continue;
    for (const auto& url : chorus.urls) {
      const auto before =
          chorus.said_before.size() < kEnoughGists ? capture.index().latest(url) : std::nullopt;
      if (before) chorus.said_before.insert(gist_of(examiner.read_words(before->entry)));
    }
    if (chorus.said_before.contains(gist)) continue;
    const bool takes_over =
        chorus.said_before.size() >= kEnoughGists && 2 * chorus.known_pages > known_pages;
    if (!takes_over && !chorus.reads_like_a_notice) continue;
    mark_notice(capture, chorus);
    found = true;
  }
  return found;
}

void mark_dead_end_redirects(storage::OpenCapture& capture, const Scope& scope,
                             const Examiner& examiner, bool signed_in) {
  auto& frontier = capture.frontier();
  // A site may have a login box on every page.
  const auto seed = end_of(frontier, {.location = scope.start_urls().front().href()});
  const bool forms_tell = !signed_in && seed && !is_login_page(*seed, examiner);
  frontier.each_settled(storage::State::redirect, [&](FrontierItem item) {
    if ((item.wants & (want::kPage | want::kSeed)) == 0) return;
    const auto url = frontier_url(item.url);
    auto entry = item.entry();
    const auto end = end_of(frontier, entry);
    if (!end || looks_like_login(url) || !scope.is_inside(url)) return;
    if (!signed_in &&
        (looks_like_login(frontier_url(end->url)) ||
         (forms_tell && end->url != item.url + "/" && is_login_page(*end, examiner)))) {
      entry.reason = Reason::login_required;
      entry.message =
          "It lies behind a login. To capture it, sign in with --login-url, --login-user and "
          "--login-password, or with --cookies.";
    } else if (end->state != storage::State::stored && !end->gap &&
               looks_like_gate(frontier_url(end->url))) {
      entry.reason = Reason::wall;
      entry.message =
          fmt::format("It redirects to a page that asks for the visitor's consent or age, at {}.",
                      cut_text(end->url, 200));
    } else if (end->reason == Reason::outside_folder) {
      entry.reason = Reason::leaves_scope;
      entry.message = fmt::format(
          "Its content is not captured: it redirects to {}, outside the seed's folder. To capture "
          "it, match that address with --include.",
          end->url);
    } else {
      return;
    }
    entry.gap = true;
    frontier.settle(item, {entry, capture.warc_size(), item.sets_cookie});
  });
}

}  // namespace sitekeep::crawl
