#include "storage/record/line_proof.hpp"

#include <map>
#include <set>
#include <tuple>

#include "common/base/error.hpp"
#include "common/base/json.hpp"
#include "storage/record/manifest_tree.hpp"
#include "storage/record/raw/raw_readers.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::storage {
namespace {

LineProof unproved_line(const ManifestEntry& entry, std::string_view why) {
  auto line = Json::parse(to_json_line(entry));
  for (const auto field : kFieldsOutsideLeaf) line.erase(std::string{field});
  return {.line = dump_json(line), .unproved = std::string{why}};
}

bool says_the_same(const ManifestEntry& written, const ManifestEntry& shown) {
  return std::tie(written.state, written.reason, written.path, written.sha256) ==
         std::tie(shown.state, shown.reason, shown.path, shown.sha256);
}

}  // namespace

std::vector<LineProof> prove_lines(const Snapshot& snapshot, const CaptureInfo& capture,
                                   const std::vector<ManifestEntry>& wanted) {
  std::vector<LineProof> proofs;
  std::multimap<std::string, std::size_t> places;
  std::set<std::string_view> urls;
  for (const auto& entry : wanted) {
    urls.insert(entry.url);
    places.emplace(entry_key(entry), proofs.size());
    proofs.push_back(
        unproved_line(entry, capture.root.empty() ? LineProof::kFormat1 : LineProof::kLedger));
  }
  if (capture.root.empty() || wanted.empty()) return proofs;

  snapshot.check_file(capture, std::string{tree_list(capture)});
  const auto list = snapshot.archive().capture(capture.id) / tree_list(capture);
  ManifestTree tree{snapshot.abridged_ledger(), capture.id};
  std::vector<LineProof*> proved;
  std::vector<std::uint64_t> indexes;
  read_list(list, [&](std::string_view line) {
    if (!tree.add(line)) return;
    if (const auto url = url_of_line(line); url && !urls.contains(*url)) return;
    const auto entry = parse_manifest_line(line);
    for (auto [place, end] = places.equal_range(entry_key(entry)); place != end; ++place) {
      if (!says_the_same(entry, wanted[place->second])) continue;
      proved.push_back(&(proofs[place->second] = {leaf_of(line), tree.last_index()}));
      indexes.push_back(tree.last_index());
    }
  });
  auto built = std::move(tree).build(indexes);
  if (built.root != capture.root)
    throw DamageError{
        list, "is damaged: its lines do not match the digest that capture.json records for them"};
  for (std::size_t each = 0; each < proved.size(); ++each)
    proved[each]->path = std::move(built.paths[each]);
  return proofs;
}

std::string to_json_line(const LineProof& proof) {
  if (!proof.unproved.empty())
    return dump_json({{"line", proof.line}, {"unproved", proof.unproved}});
  return dump_json({{"line", proof.line}, {"index", proof.index}, {"path", proof.path}});
}

LineProof parse_line_proof(std::string_view line) {
  return read_json_line(line, [](const nlohmann::json& json) {
    LineProof proof{.line = json.at("line"), .unproved = json.value("unproved", "")};
    if (!proof.unproved.empty()) return proof;
    if (!json.at("index").is_number_unsigned()) throw std::invalid_argument{"`index` is no place"};
    get_checked(json.at("index"), proof.index);
    json.at("path").get_to(proof.path);
    return proof;
  });
}

}  // namespace sitekeep::storage
