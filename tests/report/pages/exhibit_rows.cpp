#include "common/base/digest.hpp"
#include "tests/report/pages/tamper_table.hpp"

namespace sitekeep::test {
namespace {

const std::string kBaggedExhibit = "data/exhibit.json";

/// Changes the first line of a lines.jsonl.
void edit_first_proof(const LooseBag& bag, const std::string& lines,
                      const std::function<void(nlohmann::json&)>& change) {
  const auto text = bag.read(lines);
  const auto first = text.substr(0, text.find('\n'));
  auto proof = nlohmann::json::parse(first);
  change(proof);
  bag.edit(lines, first, proof.dump());
}

void add_private_rows(TamperTable& table, const LooseBag& sound) {
  const auto fares = sound.find("/pages/.*fares");
  const auto lines = sound.find("/lines.jsonl");
  const auto folder = lines.substr(0, lines.rfind('/') + 1);
  const auto change_page = [&](const LooseBag& bag) {
    bag.relist(fares, {lines, kBaggedExhibit}, [&] { bag.edit(fares, "10", "11"); });
  };
  const auto with_proof = [&](const std::function<void(nlohmann::json&)>& change) {
    return [=](const LooseBag& bag) { edit_first_proof(bag, lines, change); };
  };
  table.clumsy("a page", {"changed " + fares},
               [&](const auto& bag) { bag.edit(fares, "10", "11"); });
  table.resealed("a page and its line", {"changed " + lines}, change_page);
  table.resealed("a page, and a line without its proof", {}, [&](const auto& bag) {
    change_page(bag);
    edit_first_proof(bag, lines, [](auto& proof) { proof["unproved"] = "ledger"; });
  });
  table.last_row().page_says = "only against the seal";
  table.resealed("another place", {"changed " + lines},
                 with_proof([](auto& proof) { proof["index"] = proof["index"] == 0 ? 1 : 0; }));
  table.resealed("a longer path", {"changed " + lines},
                 with_proof([](auto& proof) { proof["path"].push_back(sha256_hex("")); }));
  table.resealed("no path", {"malformed " + lines},
                 with_proof([](auto& proof) { proof.erase("path"); }));
  table.resealed("another address", {"changed " + kBaggedExhibit},
                 [&](const auto& bag) { bag.edit(kBaggedExhibit, "/fares\"", "/terms\""); });
  table.resealed("another time", {"changed " + kBaggedExhibit}, [&](const auto& bag) {
    bag.edit(kBaggedExhibit, R"("first_seen": "2)", R"("first_seen": "1)");
  });
  table.resealed("a file without a line",
                 {"changed " + kBaggedExhibit, "added " + sound.find("^data/view/.*html")},
                 [&](const auto& bag) { bag.put(lines, ""); });
  table.resealed("a stranger", {"added " + folder + "pages/new.html"},
                 [&](const auto& bag) { bag.put(folder + "pages/new.html", "new"); });
  table.resealed("capture.json", {"changed " + folder + "capture.json"},
                 [&](const auto& bag) { bag.edit(folder + "capture.json", "{", "{ "); });
  table.resealed("nothing but the claim of a digest", {}, [&](const auto& bag) {
    auto exhibit = nlohmann::json::parse(bag.read(kBaggedExhibit));
    exhibit["versions"].clear();
    bag.put(kBaggedExhibit, exhibit.dump());
    for (const auto& path : Texts{folder, "data/view"}) bag.drop(path);
    bag.put(lines, "");
  });
  table.resealed("no capture.json", {"changed " + lines},
                 [&](const auto& bag) { bag.drop(folder + "capture.json"); });
}

void add_whole_manifest_rows(TamperTable& table, const LooseBag& sound) {
  const auto fares = sound.find("/pages/.*fares");
  const auto manifest = sound.find("/manifest.jsonl");
  table.resealed("a page and its line", {"changed " + manifest}, [&](const auto& bag) {
    bag.relist(fares, {manifest, kBaggedExhibit}, [&] { bag.edit(fares, "10", "11"); });
  });
}

void add_search_rows(TamperTable& table, const SmallSite& site) {
  const auto sites = site.dir / "sites";
  for (const auto* name : {"a", "b"})
    answer_of({"capture", site.server.url(), "--archive", sites / name, "--report", "never",
               "--no-render"});
  const auto& sound = table.start_from("exhibit from two sites",
                                       {"exhibit", "--search", "ticket", "--archive", sites});
  const auto fares = sound.find("^data/2-.*fares");
  table.resealed("a page", {"changed " + fares},
                 [&](const auto& bag) { bag.edit(fares, "10", "11"); });
  table.start_from("statement of absence",
                   {"exhibit", "--search", "refund", "--archive", sites / "a"});
}

}  // namespace

void add_exhibit_rows(TamperTable& table) {
  SmallSite site;
  site.capture({"--report", "never", "--no-render"});
  const Texts exhibit{"exhibit", "/fares", "--archive", site.root};
  add_private_rows(table, table.start_from("exhibit", exhibit));
  auto with_manifest = exhibit;
  with_manifest.emplace_back("--with-manifest");
  add_whole_manifest_rows(table, table.start_from("exhibit with its manifest", with_manifest));
  add_search_rows(table, site);

  answer_of(
      {"erase", "--containing", "ticket", "--archive", site.root, "--reason", "asked", "--yes"});
  table.start_from("exhibit of a redacted page", exhibit);
  table.last_row().page_says = "only against the seal";

  const auto old = site.dir / "old";
  copy(fixture("format-1-archive"), old, std::filesystem::copy_options::recursive);
  table.start_from("exhibit of format 1", {"exhibit", "/", "--archive", old});
  table.last_row().page_says = "(format 1)";
}

}  // namespace sitekeep::test
