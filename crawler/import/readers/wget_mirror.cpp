#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/encoding.hpp"
#include "crawler/cache/reusable_cache.hpp"
#include "crawler/import/readers/local_time.hpp"
#include "crawler/import/readers/readers.hpp"
#include "crawler/import/readers/wget_log.hpp"

namespace sitekeep::ingest {
namespace {

std::string without_folders(std::string_view path, std::size_t count) {
  while (count-- > 0) web::ascii::take_until(path, '/');
  return std::string{path};
}

/// The folder directly below the input that holds the path, or nothing for a file at the top.
std::string top_folder(const std::string& path) { return path.substr(0, path.find('/') + 1); }

class WgetMirror {
 public:
  WgetMirror(Input& input, Collector& collector) : input_{input}, collector_{collector} {}

  Reading read(const std::vector<std::string>& logs) {
    bool finished = true;
    for (const auto& name : logs) {
      // PowerShell's redirection writes UTF-16.
      auto log = parse_wget_log(web::decode_if_marked(input_.text(name)));
      // wget closes its log only after a recursive run, or several files.
      finished &= log.finished || std::ranges::count_if(log.fetches, [](const auto& fetch) {
                                    return !fetch.path.empty();
                                  }) <= 1;
      if (log.brief) {
        collector_.warn(
            "A log made with wget -nv leaves out the URLs that did not answer, so there may be "
            "more gaps.");
      }
      std::ranges::move(log.fetches, std::back_inserter(fetches_));
      used_.insert(name);
    }
    if (logs.size() > 1) std::ranges::stable_sort(fetches_, {}, &WgetFetch::time);
    find_files();
    for (const auto& fetch : fetches_) take(fetch);
    keep_unlisted();

    auto& info = collector_.collected.info;
    info.software = "Wget";
    collector_.warn(std::string{kLocalTimeWarning});
    if (!finished) info.incomplete_reason = "wget's log breaks off before its closing line.";
    return {finished ? "wget's log runs to its end" : info.incomplete_reason,
            fmt::format("{} of {} have the size in the log, and one URL each",
                        format_count(adopted_), format_count(writers_.size(), "file"))};
  }

 private:
  /// The log's paths start wherever wget ran, or at the root.
  void find_files() {
    constexpr std::size_t kDeepest = 16;
    std::size_t best = 0;
    std::ptrdiff_t most = 0;
    for (std::size_t dropped = 0; dropped < kDeepest; ++dropped) {
      const auto found = std::ranges::count_if(fetches_, [&](const WgetFetch& fetch) {
        return input_.has(without_folders(fetch.path, dropped));
      });
      if (found > most) std::tie(best, most) = std::pair{dropped, found};
    }
    if (std::ranges::all_of(fetches_, &std::string::empty, &WgetFetch::path)) {
      throw BadInput{Step::convert,
                     "the log shows no download; keep the logs of earlier runs beside it"};
    }
    if (most == 0) {
      throw BadInput{Step::complete,
                     "none of the files that the log names is beside it; keep the log in the "
                     "folder where wget ran"};
    }
    for (auto& fetch : fetches_) {
      if (fetch.path.empty()) continue;
      if (auto path = without_folders(fetch.path, best); !path.empty()) fetch.path = path;
      const auto url = collector_.address(fetch.url);
      writers_[fetch.path].urls.insert(url ? url->href() : fetch.url);
      writers_[fetch.path].last = &fetch;
    }
  }

  void take(const WgetFetch& fetch) {
    const auto url = collector_.address(fetch.url);
    if (!url) return;
    const auto time = collector_.date(fetch.time);
    if (!fetch.path.empty()) {
      take_file(fetch, *url, time);
    } else if (fetch.status >= 300 && fetch.status != 304) {
      collector_.collected.entries.push_back(
          collector_.describe_status(*url, time, fetch.status, fetch.location));
    } else if (fetch.status == 0) {
      unanswered(*url, time, Reason::connect, "wget's log shows no answer");
    } else {
      unanswered(*url, time, Reason::no_original,
                 "wget did not download it, and the log does not say "
                 "which file holds it");
    }
  }

  /// A later run that found the file unchanged, or failed, takes nothing from an earlier one.
  void unanswered(const web::Url& url, const std::string& time, Reason reason,
                  std::string_view phrase) {
    if (!downloaded_.contains(url.href())) collector_.add_gap(url, time, reason, phrase);
  }

  /// The file as it came. -K keeps it as "x.orig" or, where -E had added an extension, with "orig"
  /// over the last four characters.
  [[nodiscard]] std::string unconverted_file(const WgetFetch& fetch) const {
    std::vector<std::string> names{fetch.path + ".orig"};
    if (fetch.path.ends_with(".html") || fetch.path.ends_with(".css")) {
      names.push_back(fetch.path.substr(0, fetch.path.size() - 4) + "orig");
    }
    std::erase_if(names, [&](const auto& name) { return writers_.contains(name); });
    if (!fetch.converted) names.push_back(fetch.path);
    const auto found = std::ranges::find_if(names, [&](const std::string& name) {
      return input_.has(name) && input_.size(name) == fetch.size;
    });
    return found == names.end() ? "" : *found;
  }

  void take_file(const WgetFetch& fetch, const web::Url& url, const std::string& time) {
    const auto& writers = writers_.at(fetch.path);
    const auto refuse = [&](Reason reason, const std::string& message) {
      collector_.add_gap(url, time, reason, message);
      if (!input_.has(fetch.path) || !used_.insert(fetch.path).second) return;
      collector_.add_unadopted(
          {.path = fetch.path, .url = url.href(), .reason = reason, .message = message},
          input_.read_into(fetch.path, collector_.new_spool()));
    };
    downloaded_.insert(url.href());
    if (writers.urls.size() > 1) {
      const auto rival = std::ranges::find_if(
          writers.urls, [&](const std::string& other) { return other != url.href(); });
      refuse(Reason::shared,
             fmt::format("wget saved both {} and {} as {}.", url.href(), *rival, fetch.path));
    } else if (writers.last != &fetch) {
      collector_.add_gap(url, time, Reason::missing, "a later download has replaced its file");
    } else if (!fetch.size) {
      refuse(Reason::cut_body, fmt::format("wget did not finish {}.", fetch.path));
    } else if (const auto file = unconverted_file(fetch); !file.empty()) {
      const auto type =
          fetch.content_type.empty() ? type_by_extension(fetch.path) : fetch.content_type;
      collector_.add_file(url, time, type, input_.read_into(file, collector_.new_spool()));
      used_.insert({file, fetch.path});
      ++adopted_;
    } else if (!input_.has(fetch.path)) {
      refuse(Reason::missing, fmt::format("The mirror has no regular file {}.", fetch.path));
    } else if (fetch.converted) {
      refuse(
          Reason::rewritten,
          fmt::format("wget rewrote the links in {} (-k), and kept no original (-K).", fetch.path));
    } else {
      refuse(Reason::mismatch,
             fmt::format("The file {} has {}, not the {} in the log; -k may have "
                         "rewritten its links.",
                         fetch.path, format_count(input_.size(fetch.path), "byte"),
                         format_count(*fetch.size)));
    }
  }

  /// Only in the folders that wget wrote to: beside them may lie anything.
  void keep_unlisted() {
    std::set<std::string> folders;
    for (const auto& written : writers_) folders.insert(top_folder(written.first));
    folders.erase("");
    for (const auto& name : input_.names()) {
      if (used_.contains(name) || !folders.contains(top_folder(name))) continue;
      collector_.add_unadopted({.path = name,
                                .reason = Reason::unlisted,
                                .message = "The log does not say which URL this file belongs to."},
                               input_.read_into(name, collector_.new_spool()));
    }
  }

  struct Writers {
    std::set<std::string> urls;
    const WgetFetch* last = nullptr;
  };

  Input& input_;
  Collector& collector_;
  std::vector<WgetFetch> fetches_;
  std::map<std::string, Writers> writers_;  ///< By path.
  std::set<std::string> used_;
  std::set<std::string> downloaded_;
  std::uint64_t adopted_ = 0;
};

}  // namespace

Reading read_wget_mirror(Input& input, const std::vector<std::string>& logs, Collector& collector) {
  return WgetMirror{input, collector}.read(logs);
}

}  // namespace sitekeep::ingest
