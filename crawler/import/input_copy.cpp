#include "crawler/import/input_copy.hpp"

#include <map>

#include "common/base/digest.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::ingest {

void copy_input(const storage::Snapshot& snapshot, const std::filesystem::path& path,
                const std::filesystem::path& copy, storage::ImportFacts& facts,
                const Progress& progress) {
  std::multimap<std::uint64_t, storage::CaptureInfo> shorter;
  for (const auto& capture : snapshot.captures()) {
    const auto& earlier = capture.imported;
    if (earlier && earlier->name == facts.name) shorter.emplace(earlier->size, capture);
  }
  const auto source = reading_input([&] { return File::open_to_read(path); });
  auto target = File::create(copy);
  Hasher whole;
  std::map<std::uint64_t, Hasher> starts;
  for (const auto& item : shorter) starts.try_emplace(item.first);
  std::string buffer(std::size_t{1} << 20U, '\0');
  while (const auto count = reading_input(
             [&] { return source.read_at(facts.size, buffer.data(), buffer.size()); })) {
    progress.advance();
    const std::string_view piece{buffer.data(), count};
    whole.update(piece);
    for (auto start = starts.upper_bound(facts.size); start != starts.end(); ++start) {
      start->second.update(piece.substr(0, start->first - facts.size));
    }
    target.write(piece);
    facts.size += count;
  }
  facts.sha256 = whole.hex();
  for (auto& [size, hasher] : starts) {
    const auto sha256 = hasher.hex();
    for (auto [at, end] = shorter.equal_range(size); at != end && size < facts.size; ++at) {
      if (at->second.imported->sha256 == sha256) facts.supersedes.push_back(at->second.id);
    }
  }
}

}  // namespace sitekeep::ingest
