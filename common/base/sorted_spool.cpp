#include "common/base/sorted_spool.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>

namespace sitekeep {
namespace {

/// In a run, each record is these two, its key and its value.
using RecordLengths = std::array<std::size_t, 2>;

class SortedRun {
 public:
  SortedRun(const Spool& spool, std::uint64_t begin, std::uint64_t end)
      : spool_{&spool}, offset_{begin}, end_{end} {}

  /// Moves on to the next record, if there is one.
  bool next() {
    if (offset_ == end_ && used_ == buffer_.size()) return false;
    RecordLengths lengths{};
    std::memcpy(lengths.data(), take(sizeof lengths).data(), sizeof lengths);
    const auto bytes = take(lengths[0] + lengths[1]);
    record = {bytes.substr(0, lengths[0]), bytes.substr(lengths[0])};
    return true;
  }

  std::pair<std::string_view, std::string_view> record;

 private:
  std::string_view take(std::size_t count) {
    constexpr std::size_t kReadBytes = std::size_t{32} << 10U;
    if (buffer_.size() - used_ < count) {
      const auto more = spool_->read(
          offset_, std::min<std::uint64_t>(std::max(count, kReadBytes), end_ - offset_));
      offset_ += more.size();
      buffer_.erase(0, std::exchange(used_, 0)).append(more);
      if (buffer_.size() < count)
        throw std::runtime_error{
            "a temporary file was damaged when it was read back; check the disk, and try again"};
    }
    return std::string_view{buffer_}.substr(std::exchange(used_, used_ + count), count);
  }

  const Spool* spool_;
  std::uint64_t offset_;
  std::uint64_t end_;
  std::string buffer_;
  std::size_t used_ = 0;
};

}  // namespace

void SortedSpool::add(std::string key, std::string value) {
  const std::scoped_lock lock{mutex_};
  held_bytes_ += sizeof(RecordLengths) + key.size() + value.size();
  held_.emplace_back(std::move(key), std::move(value));
  if (held_bytes_ >= run_bytes_) end_run();
}

void SortedSpool::end_run() {
  std::ranges::sort(held_);
  std::string run;
  run.reserve(held_bytes_);
  for (const auto& [key, value] : held_) {
    const RecordLengths lengths{key.size(), value.size()};
    run.append(reinterpret_cast<const char*>(lengths.data()), sizeof lengths);
    run.append(key).append(value);
  }
  run_starts_.push_back(spool_.size());
  spool_.append(run);
  held_.clear();
  held_bytes_ = 0;
}

void SortedSpool::visit(const Visitor& visitor) {
  end_run();
  std::vector<SortedRun> runs;
  runs.reserve(run_starts_.size());
  for (std::size_t i = 0; i < run_starts_.size(); ++i) {
    runs.emplace_back(spool_, run_starts_[i],
                      i + 1 < run_starts_.size() ? run_starts_[i + 1] : spool_.size());
  }
  std::vector<SortedRun*> heap;
  for (auto& run : runs) {
    if (run.next()) heap.push_back(&run);
  }
  const auto later = [](const SortedRun* a, const SortedRun* b) { return a->record > b->record; };
  std::ranges::make_heap(heap, later);
  while (!heap.empty()) {
    std::ranges::pop_heap(heap, later);
    visitor(heap.back()->record.first, heap.back()->record.second);
    if (heap.back()->next()) {
      std::ranges::push_heap(heap, later);
    } else {
      heap.pop_back();
    }
  }
}

}  // namespace sitekeep
