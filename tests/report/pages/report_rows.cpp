#include "common/base/digest.hpp"
#include "tests/report/pages/tamper_table.hpp"

namespace sitekeep::test {
namespace {

const std::string kBaggedManifest = "data/manifest.jsonl";
const std::string kBaggedCapture = "data/capture.json";

void add_clumsy_rows(TamperTable& table, const LooseBag& sound) {
  const auto fares = sound.find("^data/pages/.*fares");
  const auto logo = sound.find("^data/assets/.*logo");
  table.clumsy("files changed, removed and added",
               {"changed " + fares, "changed index.html", "missing " + logo, "added .hidden",
                "added data/new.html"},
               [&](const auto& bag) {
                 bag.edit(fares, "12", "11");
                 bag.put("index.html", "other");
                 bag.drop(logo);
                 bag.put(".hidden", "new");
                 bag.put("data/new.html", "new");
               });
  table.clumsy("names that could mislead",
               {"added INDEX.html", "duplicated INDEX.html", "unsafe data/a\tb"},
               [](const auto& bag) {
                 bag.put("INDEX.html", "new");
                 bag.put("data/a\tb", "new");
               });
  const std::string tags = "tagmanifest-sha256.txt";
  table.clumsy("no tag manifest", {"missing " + tags}, [&](const auto& bag) { bag.drop(tags); });
  table.clumsy("a line of spaces", {"malformed " + tags},
               [&](const auto& bag) { bag.put(tags, bag.read(tags) + "  \n"); });
  table.clumsy("a byte order mark", {"malformed " + tags},
               [&](const auto& bag) { bag.put(tags, "\uFEFF" + bag.read(tags)); });
  table.clumsy("a path outside", {"malformed " + tags},
               [&](const auto& bag) { bag.edit(tags, " index.html", " ../index.html"); });
}

void add_resealed_rows(TamperTable& table, const LooseBag& sound) {
  const auto fares = sound.find("^data/pages/.*fares");
  const auto before = sound.find("^data/before/.*fares");
  table.resealed("a page of the report's own", {},
                 [](const auto& bag) { bag.put("index.html", "other"); });
  table.resealed("captured files",
                 {"changed " + fares, "missing " + before, "changed data/details.json"},
                 [&](const auto& bag) {
                   bag.edit(fares, "12", "11");
                   bag.drop(before);
                   bag.edit("data/details.json", "http", "HTTP");
                 });
  const auto view = sound.find("^data/view/.*html");
  const auto program = view.substr(0, view.find('.')) + ".exe";
  table.resealed("strangers", {"added " + program, "added data/capture.p7s", "added notes.txt"},
                 [&](const auto& bag) {
                   for (const auto& path : Texts{program, "data/capture.p7s", "notes.txt"})
                     bag.put(path, "new");
                 });
  table.resealed("no ledger entry", {"added data/ledger/a.json", "malformed data/ledger/a.json"},
                 [](const auto& bag) { bag.put("data/ledger/a.json", "{}"); });
  const auto change_page = [&](const LooseBag& bag, const std::string& fare) {
    bag.relist(fares, {kBaggedManifest}, [&] { bag.edit(fares, "12", fare); });
  };
  table.resealed("a page and its line", {"changed " + kBaggedManifest},
                 [&](const auto& bag) { change_page(bag, "11"); });
  table.resealed("a longer page, its line and capture.json", {"changed " + fares},
                 [&](const auto& bag) {
                   bag.relist(kBaggedManifest, {kBaggedCapture}, [&] { change_page(bag, "120"); });
                 });
  table.resealed("a line without a state", {"malformed " + kBaggedManifest}, [](const auto& bag) {
    bag.relist(kBaggedManifest, {kBaggedCapture},
               [&] { bag.edit(kBaggedManifest, R"("stored")", R"("kept")"); });
  });
  table.resealed("a later format", {"malformed " + kBaggedCapture}, [](const auto& bag) {
    bag.edit(kBaggedCapture, R"("format": 2)", R"("format": 9)");
  });
}

/// The ledger says what a manifest was rewritten to, and only the seal covers the ledger.
void add_erased_rows(TamperTable& table, const LooseBag& sound) {
  const auto entry = sound.find("^data/ledger/000002");
  const auto fares = sound.find("^data/pages/.*fares");
  table.last_row().page_says = "Only the seal covers";
  const auto rewrite = [&](const LooseBag& bag, const std::function<void()>& change) {
    bag.relist(kBaggedManifest, {entry}, change);
  };
  table.resealed(
      "another line, and the ledger", {"changed " + kBaggedManifest},
      [&](const auto& bag) { rewrite(bag, [&] { bag.edit(kBaggedManifest, "Home", "Away"); }); });
  table.resealed("a field after the salt", {"malformed " + kBaggedManifest}, [&](const auto& bag) {
    rewrite(bag, [&] { bag.edit(kBaggedManifest, "}\n", ",\"title\":\"Away\"}\n"); });
  });
  table.resealed("a redacted copy", {"changed " + fares},
                 [&](const auto& bag) { bag.edit(fares, "12", "11"); });
  table.resealed("a line without a salt", {}, [&](const auto& bag) {
    bag.put("data/pages/new.html", "");
    rewrite(bag, [&] {
      const nlohmann::json line{{"url", "http://a.test/"},  {"state", "stored"},
                                {"source", "network"},      {"record", "a/b:0"},
                                {"path", "pages/new.html"}, {"sha256", sha256_hex("")}};
      bag.put(kBaggedManifest, bag.read(kBaggedManifest) + line.dump() + '\n');
    });
  });
  table.last_row().page_says = "only against the seal";
}

}  // namespace

void add_report_rows(TamperTable& table) {
  SmallSite site;
  site.capture({"--report", "never", "--no-render"});
  site.server.serve("/fares", "<p>A ticket costs 12, says Ann Lee.");
  site.capture({"--report", "never", "--no-render"});
  const Texts report{"report", "--archive", site.root};
  const auto& sound = table.start_from("report", report);
  add_clumsy_rows(table, sound);
  add_resealed_rows(table, sound);

  answer_of(
      {"erase", "--containing", "Ann Lee", "--archive", site.root, "--reason", "asked", "--yes"});
  answer_of({"erase", "/logo.png", "--address-too", "--archive", site.root, "--reason", "asked",
             "--yes"});
  add_erased_rows(table, table.start_from("erased report", report));

  const auto mark =
      table.start_from_zip("first release", fixture("format-1-report.zip")).find("mark_");
  table.resealed("a picture", {"changed " + mark}, [&](const auto& bag) { bag.put(mark, ""); });
}

}  // namespace sitekeep::test
