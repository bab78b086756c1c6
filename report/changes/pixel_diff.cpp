#include "report/changes/pixel_diff.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "common/base/digest.hpp"
#include "common/base/text.hpp"
#include "common/content/pictures/picture.hpp"

namespace sitekeep::report {
namespace {

using content::Picture;
using content::Region;

constexpr int kTile = 16;
constexpr std::size_t kMostRegions = 50;

struct MaskedPicture : Picture {
  MaskedPicture(Picture picture, std::string_view bytes)
      : Picture{std::move(picture)},
        masks{content::masks_of(bytes).value_or(std::vector<Region>{})} {
    for (auto& pixel : pixels) {
      for (std::size_t channel = 0; channel < 3 && pixel[3] != 255; ++channel)
        pixel[channel] = static_cast<std::uint8_t>(pixel[channel] * pixel[3] / 255);
    }
    if (!masks.empty()) masked.resize(pixels.size());
    for (const auto& mask : masks) {
      const int left = std::clamp(mask.x, 0, width);
      const int right = std::clamp(mask.x + mask.width, left, width);
      for (std::ptrdiff_t y = std::max(mask.y, 0); y < std::min(mask.y + mask.height, height); ++y)
        std::fill_n(masked.begin() + y * width + left, right - left, true);
    }
  }

  [[nodiscard]] bool has(int x, int y) const { return x < width && y >= 0 && y < height; }
  [[nodiscard]] bool hides(int x, int y) const {
    return !masked.empty() && masked[static_cast<std::size_t>(&at(x, y) - pixels.data())];
  }

  /// Whether the colour could be that pixel's with more or less of a neighbour's blended in.
  [[nodiscard]] bool could_blend_to(int x, int y, const Pixel& colour, int slack) const {
    for (std::size_t channel = 0; channel < colour.size(); ++channel) {
      int least = 255;
      int most = 0;
      for (int row = std::max(y - 1, 0); row < std::min(y + 2, height); ++row) {
        for (int column = std::max(x - 1, 0); column < std::min(x + 2, width); ++column) {
          least = std::min<int>(least, at(column, row)[channel]);
          most = std::max<int>(most, at(column, row)[channel]);
        }
      }
      if (colour[channel] < least - slack || colour[channel] > most + slack ||
          std::abs(colour[channel] - at(x, y)[channel]) > std::max(slack, (most - least) / 2))
        return false;
    }
    return true;
  }

  std::vector<Region> masks;
  std::vector<bool> masked;
};

/// By how much the eye weighs each colour, from 0 to 255.
double colour_distance(const Picture::Pixel& one, const Picture::Pixel& other) {
  const auto squared = [&](std::size_t channel) {
    return (one[channel] - other[channel]) * (one[channel] - other[channel]);
  };
  return std::sqrt(
      std::max<double>(0.3 * squared(0) + 0.55 * squared(1) + 0.15 * squared(2), squared(3)));
}

class PixelComparison {
 public:
  PixelComparison(const MaskedPicture& before, const MaskedPicture& after)
      : result_{std::max(before.width, after.width), std::max(before.height, after.height)},
        slack_{before.is_lossy || after.is_lossy ? 24 : 10} {
    mark_unmatched(after, before);
    mark_unmatched(before, after);
  }

  PixelDifference result() {
    const auto count = [&](Tile kind) {
      return static_cast<double>(std::ranges::count(tiles_, kind));
    };
    if (const auto changed = count(Tile::changed); changed > 0)
      result_.likeness = count(Tile::drawn) / (count(Tile::drawn) + changed);
    result_.edit = edit_.hex().substr(0, 32);
    for (int row = 0; row < rows_; ++row) {
      for (int column = 0; column < columns_; ++column) {
        if (tile(column, row) == Tile::changed) add_region(take_region(column, row));
      }
    }
    return std::move(result_);
  }

 private:
  enum class Tile : char { blank, drawn, changed };

  Tile& tile(int column, int row) {
    return *(tiles_.begin() + std::ptrdiff_t{row} * columns_ + column);
  }

  static std::set<int> shifts_between(const MaskedPicture& from, const MaskedPicture& to) {
    constexpr std::size_t kMostShifts = 8;
    std::set<int> shifts{0, to.height - from.height};
    for (std::size_t i = 0; i < std::min(from.masks.size(), to.masks.size()); ++i) {
      if (shifts.size() < kMostShifts && to.masks[i].height != from.masks[i].height)
        shifts.insert(to.masks[i].y + to.masks[i].height - from.masks[i].y - from.masks[i].height);
    }
    return shifts;
  }

  [[nodiscard]] bool agrees(const MaskedPicture& from, const MaskedPicture& to, int x, int y,
                            int shift) const {
    if (!to.has(x, y + shift)) return from.hides(x, y);
    const auto& one = from.at(x, y);
    const auto& other = to.at(x, y + shift);
    return one == other || from.hides(x, y) || to.hides(x, y + shift) ||
           colour_distance(one, other) <= slack_ ||
           (from.could_blend_to(x, y, other, slack_) &&
            to.could_blend_to(x, y + shift, one, slack_));
  }

  /// Each row of a tile is looked for on its own, since a shift may begin within the tile.
  void mark_unmatched(const MaskedPicture& from, const MaskedPicture& to) {
    const auto shifts = shifts_between(from, to);
    for (int y = 0; y < from.height; ++y) {
      for (int left = 0; left < from.width; left += kTile) {
        const int right = std::min(left + kTile, from.width);
        const auto is_found = [&](int shift) {
          int x = left;
          while (x < right && agrees(from, to, x, y, shift)) ++x;
          return x == right;
        };
        const auto* const row = &from.at(left, y);
        auto& state = tile(left / kTile, y / kTile);
        if (std::ranges::none_of(shifts, is_found)) {
          state = Tile::changed;
          edit_.update(
              {reinterpret_cast<const char*>(row), 4 * static_cast<std::size_t>(right - left)});
        } else if (state == Tile::blank &&
                   std::count(row, row + (right - left), *row) < right - left) {
          state = Tile::drawn;
        }
      }
    }
  }

  /// The box around the changed tiles that lie near each other.
  Region take_region(int column, int row) {
    constexpr int kReach = 2;
    Region box{column, row, 1, 1};
    tile(column, row) = Tile::drawn;
    for (std::vector<std::pair<int, int>> open{{column, row}}; !open.empty();) {
      const auto [x, y] = open.back();
      open.pop_back();
      box = around(box, {x, y, 1, 1});
      for (int v = std::max(y - kReach, 0); v < std::min(y + kReach + 1, rows_); ++v) {
        for (int u = std::max(x - kReach, 0); u < std::min(x + kReach + 1, columns_); ++u) {
          if (tile(u, v) != Tile::changed) continue;
          tile(u, v) = Tile::drawn;
          open.emplace_back(u, v);
        }
      }
    }
    return {box.x * kTile, box.y * kTile,
            std::min(box.width * kTile, result_.width - box.x * kTile),
            std::min(box.height * kTile, result_.height - box.y * kTile)};
  }

  static Region around(const Region& one, const Region& other) {
    const int x = std::min(one.x, other.x);
    const int y = std::min(one.y, other.y);
    return {x, y, std::max(one.x + one.width, other.x + other.width) - x,
            std::max(one.y + one.height, other.y + other.height) - y};
  }

  void add_region(const Region& region) {
    auto& regions = result_.regions;
    if (regions.size() < kMostRegions) {
      regions.push_back(region);
    } else {
      regions.back() = around(regions.back(), region);
    }
  }

  PixelDifference result_;
  int slack_;
  int columns_ = (result_.width + kTile - 1) / kTile;
  int rows_ = (result_.height + kTile - 1) / kTile;
  std::vector<Tile> tiles_ =
      std::vector<Tile>(static_cast<std::size_t>(columns_) * static_cast<std::size_t>(rows_));
  Hasher edit_;
};

}  // namespace

std::optional<PixelDifference> diff_pixels(std::string_view media_type, std::string_view before,
                                           std::string_view after) {
  auto one = content::read_picture(media_type, before);
  auto other = one ? content::read_picture(media_type, after) : std::nullopt;
  if (!other ||
      std::int64_t{std::max(one->width, other->width)} * std::max(one->height, other->height) >
          content::kMostPixels)
    return std::nullopt;
  return PixelComparison{{*std::move(one), before}, {*std::move(other), after}}.result();
}

std::string regions_sentence(std::string_view start, const PixelDifference& pixels) {
  return std::string{start} + " in " + format_count(pixels.regions.size(), "region") + '.';
}

}  // namespace sitekeep::report
