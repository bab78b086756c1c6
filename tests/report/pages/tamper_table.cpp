#include "tests/report/pages/tamper_table.hpp"

#include <fmt/format.h>

#include <regex>

#include "common/base/digest.hpp"
#include "tests/report/pages/opened_report.hpp"

namespace sitekeep::test {
namespace {

using nlohmann::json;

constexpr std::string_view kClearOutcome = "document.querySelector('#outcome').replaceChildren()";

/// Waits for the verdict, pastes each digest, and gives what the reader then sees.
std::string reading_script(const TamperTable::Row& row) {
  return fmt::format(R"((async digests => {{
    const one = selector => document.querySelector(selector);
    while (!one('#outcome p')) await new Promise(go => setTimeout(go, 5));
    const tone = where => one(where + ' .notice').className.split(' ')[1] || 'amber';
    const paste = digest => {{
      one('#expected').value = digest;
      one('#expected').dispatchEvent(new Event('input'));
      return tone('#comparison');
    }};
    const problems = [...document.querySelectorAll('#problems .head')].map(head =>
      head.lastChild.textContent.toLowerCase().replace('unreadable', 'malformed') + ' ' +
      head.firstChild.textContent.replace(/%09/g, '\t'));
    const tones = [tone('#outcome'), ...digests.filter(Boolean).map(paste)];
    const amber = [...document.querySelectorAll('#outcome .notice')]
      .filter(box => box.classList.length === 1).map(box => box.textContent).join(' ');
    return {{problems, tones, amber, text: one('#outcome').textContent}};
  }})(['{}', '{}']))",
                     row.seal, row.digest);
}

Texts sorted_texts(Texts texts) {
  std::ranges::sort(texts);
  return texts;
}

/// Checks the problems that `verify` names. Returns whether it passes the bag: as it is, with the
/// seal, and with any capture digest.
std::vector<bool> passes_of_command(const TamperTable::Row& row) {
  std::vector<bool> passes{row.problems.empty()};
  for (const auto& digest : {row.seal, row.digest}) {
    if (digest.empty()) continue;
    const auto result = sitekeep({"verify", row.bag.folder, "--expect", digest, "--json"});
    INFO(result.out << result.err);
    auto problems = problems_in(json::parse(result.out));
    std::erase_if(problems, [](const auto& each) { return each.starts_with("unexpected "); });
    CHECK(sorted_texts(problems) == sorted_texts(row.problems));
    passes.push_back(result.exit_code == 0);
  }
  return passes;
}

void check_page(const json& seen, const TamperTable::Row& row, const std::vector<bool>& passes) {
  const Texts tones = seen.at("tones");
  std::vector<bool> page_passes;
  for (const auto& tone : tones) page_passes.push_back(tone != "bad");
  CAPTURE(tones, seen.at("text"));
  CHECK(sorted_texts(seen.at("problems")) == sorted_texts(row.problems));
  CHECK(page_passes == passes);
  CHECK_THAT(seen.at("text"), Catch::Contains(row.page_says));
  // What was checked and found sound is no warning.
  CHECK_THAT(seen.at("amber"),
             !Catch::Contains("SHA-256 fingerprint") && !Catch::Contains("each follow from"));
  if (row.is_beyond_browsers) {
    CHECK(std::ranges::count(tones, "good") == 0);
  } else {
    CHECK(tones.front() != "amber");
  }
}

Process start_firefox(const json& jobs, const TempDir& profile) {
  const auto driver = std::filesystem::path{SITEKEEP_SOURCE_DIR} / "tests/support/firefox.py";
  return Process{{"unshare", unshare_options(), "sh", "-c",
                  R"(ip link set lo up && exec python3 "$0" "$1")", driver, profile.path()},
                 without_proxies({.env = {{"HOME", profile.path()}},
                                  .input = jobs.dump(),
                                  .timeout = std::chrono::minutes{10}})};
}

}  // namespace

std::string LooseBag::find(const std::string& pattern) const {
  const std::regex expression{pattern};
  for (const auto& file : read_tree(folder)) {
    if (std::regex_search(file.first, expression)) return file.first;
  }
  throw std::runtime_error{"no file matches " + pattern};
}

void LooseBag::relist(const std::string& path, const Texts& lists,
                      const std::function<void()>& change) const {
  const auto before = sha256_hex(read(path));
  change();
  for (const auto& list : lists) edit(list, before, sha256_hex(read(path)));
}

void LooseBag::reseal() const {
  const auto manifest_of = [&](bool payload) {
    std::string lines;
    for (const auto& [path, bytes] : read_tree(folder)) {
      const bool is_unlisted =
          path == "signature.p7s" || path == "timestamp.tsr" || path == "tagmanifest-sha256.txt";
      if (path.starts_with("data/") == payload && !is_unlisted)
        lines += fmt::format("{}  {}\n", sha256_hex(bytes), path);
    }
    return lines;
  };
  put("manifest-sha256.txt", manifest_of(true));
  put("tagmanifest-sha256.txt", manifest_of(false));
}

const LooseBag& TamperTable::start_from(const std::string& name, Texts command) {
  const auto zip = dir_ / (name + ".zip");
  command.insert(command.end(), {"--output", zip});
  const auto result = sitekeep(command, {.env = {{"PATH", dir_.path()}}});
  INFO(result.err);
  REQUIRE(exists(zip));
  return start_from_zip(name, zip);
}

const LooseBag& TamperTable::start_from_zip(const std::string& name,
                                            const std::filesystem::path& zip) {
  const auto folder = unzip_bag(zip, dir_ / name);
  const auto verdict = answer_of({"verify", folder});
  const auto& digest = verdict.at("capture_digest");
  untouched_ = {.name = name,
                .bag = {folder},
                .seal = verdict.at("seal"),
                .digest = digest.is_string() ? digest.get<std::string>() : ""};
  rows_.push_back(untouched_);
  return untouched_.bag;
}

TamperTable::Row& TamperTable::clumsy(const std::string& name, Texts problems,
                                      const Tampering& tamper) {
  auto& row = rows_.emplace_back(untouched_);
  row.name += ": " + name;
  row.bag.folder = dir_ / std::to_string(rows_.size());
  row.problems = std::move(problems);
  INFO(row.name);
  copy(untouched_.bag.folder, row.bag.folder, std::filesystem::copy_options::recursive);
  tamper(row.bag);
  return row;
}

TamperTable::Row& TamperTable::resealed(const std::string& name, Texts problems,
                                        const Tampering& tamper) {
  auto& row = clumsy(name + ", resealed", std::move(problems), tamper);
  row.bag.reseal();
  return row;
}

void TamperTable::check() const {
  const auto& first = rows_.front().bag.folder;
  json jobs;
  for (const auto& row : rows_) {
    jobs.push_back({{"url", file_url(first / "verify.html")},
                    {"folder", row.bag.folder},
                    {"before", kClearOutcome},
                    {"after", reading_script(row)}});
  }
  const TempDir profile;
  auto firefox = start_firefox(jobs, profile);

  OpenedReport chromium{first, "verify.html"};
  std::vector<std::vector<bool>> passes;
  for (const auto& row : rows_) {
    INFO(row.name);
    passes.push_back(passes_of_command(row));
    INFO("in Chromium");
    chromium.browser.evaluate(std::string{kClearOutcome});
    chromium.browser.choose("#folder", row.bag.folder);
    check_page(json::parse(chromium.browser.evaluate(reading_script(row))), row, passes.back());
  }
  chromium.check_quiet();

  if (!find_program("firefox-esr")) SKIP("firefox-esr is not installed");
  const auto result = firefox.wait();
  if (result.exit_code != 0) FAIL(result.err);
  const auto seen = json::parse(result.out);
  for (std::size_t number = 0; number < rows_.size(); ++number) {
    INFO(rows_[number].name << ", in Firefox");
    check_page(seen.at(number), rows_[number], passes[number]);
  }
}

}  // namespace sitekeep::test
