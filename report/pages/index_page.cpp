#include "report/pages/index_page.hpp"

#include <fmt/format.h>

#include "common/base/parallel.hpp"
#include "common/base/text.hpp"
#include "embedded/index_html.hpp"
#include "embedded/page_js.hpp"
#include "embedded/query_doubts_js.hpp"
#include "embedded/query_js.hpp"
#include "embedded/slider_js.hpp"
#include "embedded/text_directive_js.hpp"
#include "embedded/url_address_js.hpp"
#include "embedded/url_data_js.hpp"
#include "embedded/url_list_js.hpp"
#include "embedded/url_row_js.hpp"
#include "embedded/url_search_js.hpp"
#include "report/contents/layout.hpp"
#include "report/pages/change_list.hpp"
#include "report/pages/entry_lists.hpp"
#include "report/pages/findings.hpp"
#include "report/pages/history_chart.hpp"
#include "report/pages/summary.hpp"
#include "report/pages/url_rows.hpp"
#include "report/view/view_paths.hpp"
#include "report/words/display.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {
namespace {

class IndexWriter {
 public:
  IndexWriter(const PageWriter& writer, const PageScan& scan) : writer_{writer}, scan_{scan} {}

  void write() const {
    std::vector<std::function<void()>> jobs{[&] { add_front_page(); }};
    const auto add_jobs = [&](const PagedList& list) {
      for (std::size_t page = 2; page < list.later_pages() + 2; ++page) {
        jobs.emplace_back([this, &list, page] { list.add_later_page(writer_, page); });
      }
    };
    add_jobs(changes_);
    add_jobs(gaps_);
    add_jobs(ledger_);
    for (const auto& list : findings_.lists) add_jobs(list);
    for (const auto& list : cache_) add_jobs(list);
    for (std::size_t file = 1; file <= rows_.later_files(); ++file) {
      jobs.emplace_back([this, file] { rows_.add_later_file(file); });
    }
    for_each_parallel(jobs.size(), [&](std::size_t job) { jobs[job](); });
  }

 private:
  void add_front_page() const {
    auto page = summary_fields(writer_, scan_.embeds.size());
    page.list("tiles", tiles()).text("home", link_to(home_page()));
    page.text("changes_intro", words_.say(changes_intro()));
    page.list("change_tally", change_tally(writer_));
    page.exact("changes", changes_.first_page(writer_));
    page.exact("gaps", gaps_.first_page(writer_)).exact("ledger", ledger_.first_page(writer_));
    page.list("findings", sections(findings_.lists)).text("nothing_found", nothing_found());
    page.list("cache", sections(cache_));
    page.text("url_count", format_count(contents_.entries.size()));
    page.exact("history", history_section(writer_));
    rows_.describe(page);
    writer_.add_page(kIndexPage, words_.say("index_title"),
                     writer_.render(embedded::kIndexHtml, page),
                     {.files = {embedded::kPageJs, embedded::kUrlDataJs, embedded::kQueryJs,
                                embedded::kQueryDoubtsJs, embedded::kTextDirectiveJs,
                                embedded::kUrlAddressJs, embedded::kUrlSearchJs,
                                embedded::kUrlRowJs, embedded::kUrlListJs, embedded::kSliderJs},
                      .messages = {"state_", "change_", "row_", "search_", "range"},
                      .loads_data = true});
  }

  /// Where the first seed that led to a stored file is opened.
  std::string home_page() const {
    for (const auto& seed : contents_.info.seeds) {
      const auto number = writer_.find(seed);
      if (!number) continue;
      const auto* page = redirect_chain(writer_, *number).back();
      const auto* dom = storage::find_stored(contents_.entries, page->url, storage::kDomVariant);
      auto path = opening_path(dom != nullptr ? *dom : *page);
      if (!path.empty()) return path;
    }
    return {};
  }

  bool was_compared() const {
    return !is_first(contents_.info) && contents_.info.files.contains("changes.jsonl");
  }

  std::string_view changes_intro() const {
    if (is_first(contents_.info) && !contents_.info.imported) return "changes_first";
    if (!was_compared()) return "changes_not_compared";
    return changes_.size == 0 ? "changes_none" : "changes_intro";
  }

  std::vector<Fields> tiles() const {
    const auto& info = contents_.info;
    std::vector<Fields> tiles;
    const auto add = [&](std::string_view anchor, std::string_view key, std::uint64_t count) {
      const auto label = words_.count(key, count, {{"size", format_size(info.counts.bytes)}});
      tiles.push_back({{"anchor", anchor}, {"count", format_count(count)}, {"label", label}});
    };
    add("urls", "tile_stored", info.counts.stored);
    add("changes", is_first(info) && !info.imported ? "tile_first" : "tile_changes",
        real_changes(info));
    if (!was_compared()) tiles.back().text("count", "–");
    add("gaps", "tile_gaps", gaps_.size);
    add("findings", "tile_findings", findings_.count);
    return tiles;
  }

  std::vector<Fields> sections(const std::vector<PagedList>& lists) const {
    std::vector<Fields> sections;
    for (const auto& list : lists) {
      if (list.size == 0) continue;
      sections.push_back({{"anchor", list.name},
                          {"label", list.heading},
                          {"count", format_count(list.size)},
                          {"intro", words_.say("intro_" + list.name)}});
      sections.back().exact("list", list.first_page(writer_));
    }
    return sections;
  }

  std::string nothing_found() const {
    std::vector<std::string> kinds;
    for (const auto& list : findings_.lists) {
      const auto key = "none_" + list.name;
      if (list.size == 0 && words_.all().contains(key)) kinds.push_back(words_.say(key));
    }
    if (kinds.empty()) return {};
    const auto separator = words_.say("findings_separator");
    return words_.say("findings_none", {{"list", fmt::to_string(fmt::join(kinds, separator))}});
  }

  const PageWriter& writer_;
  const Contents& contents_ = writer_.contents;
  const Words& words_ = writer_.words;
  const PageScan& scan_;
  CaptureDifferences differences_{writer_.snapshot, contents_.rules, contents_.info.varying,
                                  contents_.entries, contents_.changes};
  PagedList changes_ = list_changes(writer_, differences_, scan_);
  PagedList gaps_ = list_gaps(writer_);
  PagedList ledger_ = list_ledger(writer_);
  Findings findings_ = list_findings(writer_, scan_);
  std::vector<PagedList> cache_{list_refused(writer_), list_reused(writer_)};
  UrlRows rows_{writer_, scan_};
};

}  // namespace

void add_index_page(const PageWriter& writer, const PageScan& scan) {
  IndexWriter{writer, scan}.write();
}

}  // namespace sitekeep::report
