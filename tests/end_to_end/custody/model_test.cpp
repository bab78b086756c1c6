#include <fmt/format.h>

#include <atomic>
#include <memory>
#include <optional>
#include <random>
#include <set>

#include "common/base/text.hpp"
#include "tests/end_to_end/custody/kept_site.hpp"
#include "tests/support/faults.hpp"

namespace sitekeep::test {

namespace {

const Words kNames{"Ann Lee", "김민수", "Иван Петров", "José Núñez", "田中太郎"};
/// Stands on every page. It looks like those names, and nobody asks to have it erased.
constexpr std::string_view kBystanders =
    "Joann Leeds &gt;&gt;&gt; Иван Петровский &amp;&lt;&amp; Josés";

/// Runs random steps on a real archive, and on a model of what it must then hold.
class CustodyModel {
 public:
  explicit CustodyModel(unsigned seed) : random_{seed} {
    create_directory(share_);
    chat_.fallback([this](const Request&) { return Reply{chat_status_, {"Retry-After: 0"}}; });
    capture();
  }

  void step() {
    const std::array steps{&CustodyModel::capture, &CustodyModel::capture, &CustodyModel::capture,
                           &CustodyModel::import,  &CustodyModel::hold,    &CustodyModel::erase,
                           &CustodyModel::redact,  &CustodyModel::expire,  &CustodyModel::replicate,
                           &CustodyModel::report,  &CustodyModel::deliver, &CustodyModel::restore};
    INFO(commands_);
    (this->*steps.at(random_() % steps.size()))();
    INFO("and then: " << commands_.substr(commands_.rfind('\n', commands_.size() - 2) + 1));
    site_.ask({"verify"});
    check_no_trace(site_.archive);
  }

  void check_versions(const std::filesystem::path& archive) const {
    for (const auto& [id, pages, imported] : now_.captures) {
      for (const auto& [path, text] : pages)
        REQUIRE(sitekeep({"cat", path, "--capture", id, "--archive", archive}).out == text);
    }
  }

  void finish() {
    check_versions(site_.archive);
    site_.check_whole();
    replicate();
    restore();
  }

 private:
  using Pages = std::map<std::string, std::string>;
  struct Capture {
    std::string id;
    Pages pages;
    bool imported = false;
  };

  /// What an archive or its replica must hold.
  struct Record {
    std::vector<Capture> captures;
    std::set<std::string> barred;
    bool held = false;
  };

  std::string any_path() { return fmt::format("/p{}", random_() % 6); }
  std::string new_text(const std::string& path) {
    const auto& name = kNames.at(random_() % kNames.size());
    const auto& version = versions_.emplace_back(fmt::format("version-{:03}", versions_.size()));
    paths_[version] = path;
    return fmt::format("<meta charset=utf-8>{} by {}. {}", version, name, kBystanders);
  }

  /// One command in three is first killed on its way.
  void perhaps_kill(const Words& words) {
    commands_ += fmt::format("{}\n", fmt::join(words, " "));
    if (random_() % 3 != 0) return;
    std::ignore = site_.run(words, with_fault({.folder = site_.dir.path(),
                                               .at = 1 + random_() % 40,
                                               .effect = Fault::Effect::tear}));
  }

  Json run(const Words& words) {
    perhaps_kill(words);
    return site_.ask(words);
  }

  /// Runs an erasure or an expiry beside commands that read what it removes. `exit_code` is asked
  /// once a first try may have been killed.
  Json remove(Words words, const std::function<int()>& exit_code) {
    words.insert(words.end(), {"--yes", "--reason", "A test"});
    std::vector<std::unique_ptr<Process>> readers;
    for (auto reader :
         {Words{"search", "by"}, Words{"report"}, Words{"report", "--format", "wacz"}}) {
      reader.insert(reader.begin(), SITEKEEP_BINARY_DIR "/sitekeep");
      reader.insert(reader.end(), {"--archive", site_.archive});
      if (random_() % 2 == 0) readers.push_back(std::make_unique<Process>(reader));
    }
    perhaps_kill(words);
    auto answer = site_.ask(words, exit_code());
    for (const auto& reader : readers) REQUIRE(reader->wait().signal == 0);
    return answer;
  }

  /// A killed run may have finished a capture too.
  void note_new_captures(const Pages& pages, bool imported) {
    auto kept = pages;
    std::erase_if(kept, [&](const auto& page) { return now_.barred.contains(page.first); });
    // Words that the site still shows are captured again.
    for (const auto& page : kept)
      std::erase_if(erased_,
                    [&](const std::string& words) { return stands_in(page.second, words); });
    const auto listed = site_.ask({"list"}).at("captures");
    for (const auto& each : listed) {
      if (std::ranges::count(now_.captures, each.value("capture_id", ""), &Capture::id) == 0)
        now_.captures.push_back({each.at("capture_id"), kept, imported});
    }
  }

  void capture() {
    const auto path = any_path();
    site_.page(path, live_[path] = new_text(path));
    chat_status_ = random_() % 2 == 0 ? 200 : 503;
    chat_.clear_log();
    run({"capture", site_.server.url(), "--report", random_() % 2 == 0 ? "always" : "never",
         "--notify", "slack+" + chat_.url(), "--ca-file", chat_.ca_file(), "--retry-delay", "1ms"});
    note_new_captures(live_, false);
    // Some of these alerts have waited since before an erasure.
    for (const auto& alert : chat_.requests()) {
      for (const auto& path : now_.barred) REQUIRE_THAT(alert.body, !Contains(path));
      check_lacks_removed(alert.body, "an alert");
    }
  }

  void import() {
    const auto some_path = any_path();
    const Pages pages{{some_path, new_text(some_path)}, {"/old", new_text("/old")}};
    std::string warc;
    for (const auto& [path, text] : pages) {
      warc += fmt::format(
          "WARC/1.1\r\nWARC-Type: resource\r\nWARC-Record-ID: <urn:{0}>\r\nWARC-Date: "
          "{1}-01-01T00:00:00Z\r\nWARC-Target-URI: {2}\r\n"
          "Content-Type: text/html\r\nContent-Length: {3}\r\n\r\n{4}\r\n\r\n",
          fmt::format("{}:{}", versions_.size(), path), 1800 + versions_.size(),
          site_.server.url(path), text.size(), text);
    }
    write_bytes(site_.dir / "old.warc", warc);
    run({"import", site_.dir / "old.warc", "--despite-erasure"});
    note_new_captures(pages, true);
  }

  /// It covers the imports, which alone are that old.
  void hold() {
    site_.decide(now_.held ? Words{"hold", "old", "--release"}
                           : Words{"hold", "old", "--to", "2020"});
    now_.held = !now_.held;
  }

  /// Returns whether the hold allowed it. `edit` gives each page's text afterwards, or an empty
  /// one.
  bool remove_from_pages(
      const Words& command,
      const std::function<std::string(const std::string&, const std::string&)>& edit) {
    auto after = now_.captures;
    bool refused = false;
    for (auto& capture : after) {
      const auto before = capture.pages;
      for (auto& [path, text] : capture.pages) text = edit(path, text);
      refused |= now_.held && capture.imported && capture.pages != before;
      std::erase_if(capture.pages, [](const auto& page) { return page.second.empty(); });
    }
    remove(command, [&] { return refused ? 1 : 0; });
    if (!refused) now_.captures = std::move(after);
    check_versions(site_.archive);
    return !refused;
  }

  void erase() {
    const auto path = any_path();
    if (live_.contains(path) &&
        remove_from_pages({"erase", path}, [&](const auto& own, const auto& text) {
          return own == path ? "" : text;
        })) {
      now_.barred.insert(path);
      for (const auto& [version, own] : paths_) {
        if (own == path) erased_.insert(version);
      }
    }
  }

  void redact() {
    const auto& choice = random_() % 2 == 0 ? kNames : versions_;
    const auto words = choice.at(random_() % choice.size());
    const auto without_words = [&](const auto&, const auto& text) {
      const auto at = text.find(' ' + words + '.');
      return at == std::string::npos ? replace_all(text, '>' + words, ">[erased]")
                                     : std::string{text}.replace(at + 1, words.size(), "[erased]");
    };
    if (remove_from_pages({"erase", "--containing", words}, without_words)) erased_.insert(words);
  }

  void expire() {
    const auto last_crawl =
        std::ranges::find(now_.captures.rbegin(), now_.captures.rend(), false, &Capture::imported)
            ->id;
    const auto last = now_.captures.back().id;
    const auto is_due = [&](const Capture& each) {
      return each.id != last && each.id != last_crawl;
    };
    const bool keeps_some = now_.held && std::ranges::any_of(now_.captures, [&](const auto& each) {
                              return is_due(each) && each.imported;
                            });
    std::erase_if(now_.captures, [&](const Capture& each) {
      return is_due(each) && (!now_.held || !each.imported);
    });
    const auto is_done = [&] {
      return site_.ask({"list"}).at("captures").size() == now_.captures.size();
    };
    // It is refused only if a hold keeps all that is due.
    remove({"expire", "--before", "2999"}, [&] { return keeps_some && is_done() ? 1 : 0; });
    REQUIRE(is_done());
    kept_reports_.clear();
    for (const auto answer = site_.ask({"expire", "--before", "2999", "--dry-run"});
         const auto& kept : answer.at("reports_kept"))
      kept_reports_.insert(kept.at("report").get<std::string>());
  }

  void report() {
    const auto& capture = now_.captures.at(random_() % now_.captures.size());
    run({"report", "--capture", capture.id, "--format", random_() % 2 == 0 ? "zip" : "wacz"});
  }

  /// From then on, each new report waits for this destination.
  void deliver() {
    for (const auto& [name, bytes] : read_tree(share_)) std::filesystem::remove(share_ / name);
    run({"deliver", "--to", share_});
    check_lacks_erased(all_unpacked(share_), "a delivered report");
  }

  /// The disk is lost, and with it all that came after the last replication.
  void restore() {
    if (!replicated_) return;
    remove_all(site_.archive);
    if (random_() % 2 == 0) {  // The nightly capture comes first, and begins another history.
      site_.ask({"capture", site_.server.url(), "--report", "never"});
      site_.ask({"restore", "--from", replica_}, 1);
      site_.ask({"replicate", "--to", replica_}, 3);
      remove_all(site_.archive);
    }
    run({"restore", "--from", replica_});
    now_ = *replicated_;
    erased_.clear();
    kept_reports_.clear();
    check_versions(site_.archive);
  }

  void replicate() {
    run({"replicate", "--to", replica_});
    replicated_ = now_;
    check_versions(replica_);
    check_no_trace(replica_);
  }

  [[nodiscard]] bool is_kept(const std::string& words) const {
    return std::ranges::any_of(now_.captures, [&](const Capture& capture) {
      return std::ranges::any_of(capture.pages,
                                 [&](const auto& page) { return stands_in(page.second, words); });
    });
  }

  /// A name is followed by a full stop, unlike the bystander that begins like it.
  static bool stands_in(const std::string& bytes, const std::string& words) {
    return bytes.find(words.starts_with("version-") ? words : words + '.') != std::string::npos;
  }

  void check_lacks_erased(const std::string& bytes, const std::string& where) const {
    for (const auto& words : erased_) {
      INFO(words << " in " << where);
      REQUIRE((is_kept(words) || !stands_in(bytes, words)));
    }
  }

  void check_lacks_removed(const std::string& bytes, const std::string& where) const {
    for (const auto& words : versions_) {
      INFO(words << " in " << where);
      REQUIRE((is_kept(words) || !stands_in(bytes, words)));
    }
    check_lacks_erased(bytes, where);
  }

  /// What has expired may stay only in a report that the expiry said it had to keep. What was
  /// erased may stay nowhere.
  void check_no_trace(const std::filesystem::path& folder) const {
    auto bytes = all_unpacked(folder);
    check_lacks_erased(bytes, folder);
    for (const auto& words : versions_) REQUIRE((!is_kept(words) || stands_in(bytes, words)));
    if (!kept_reports_.empty()) {
      const TempDir rest;
      copy(folder, rest.path(), std::filesystem::copy_options::recursive);
      for (const auto& report : kept_reports_) std::filesystem::remove(rest / report);
      bytes = all_unpacked(rest.path());
    }
    check_lacks_removed(bytes, folder);
  }

  std::mt19937 random_;
  KeptSite site_;
  std::filesystem::path replica_ = site_.dir / "replica";
  std::filesystem::path share_ = site_.dir / "share";
  std::atomic<int> chat_status_ = 200;
  FixtureServer chat_{{.tls = true}};
  std::string commands_;  ///< So far, for the message of a failure.
  Pages live_;
  Record now_;
  std::optional<Record> replicated_;
  Words versions_;                            ///< The word by which each text is known.
  std::map<std::string, std::string> paths_;  ///< By such a word.
  std::set<std::string> erased_;
  std::set<std::string> kept_reports_;
};

}  // namespace

TEST_CASE("any sequence of custody keeps what it must, and holds no trace of the rest") {
  const unsigned seed = GENERATE(range(1U, 7U));
  INFO("seed " << seed);
  CustodyModel model{seed};
  for (int step = 0; step < 25; ++step) model.step();
  model.finish();
}

}  // namespace sitekeep::test
