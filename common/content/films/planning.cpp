#include "common/content/films/planning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "common/base/text.hpp"

namespace sitekeep::content {

std::string PieceBudget::address(std::string_view written, const web::Url& base) {
  const auto url = web::Url::parse(written, &base);
  if (!url) {
    throw FilmRefused{Reason::film_incomplete,
                      fmt::format("its playlist names {}, which is not a web address",
                                  printable(written.substr(0, 60)))};
  }
  spend(url->href().size());
  return url->canonical(true).href();
}

void PieceBudget::add(FilmRun& run, FilmPiece piece) {
  if (++pieces_ > kMaxFilmPieces) {
    throw FilmRefused{Reason::too_large,
                      fmt::format("it has more than {} segments", format_count(kMaxFilmPieces))};
  }
  spend(piece.url.size() + piece.key_url.size());
  run.pieces.push_back(std::move(piece));
}

void PieceBudget::spend(std::size_t bytes) {
  constexpr std::size_t kMostBytes = 128'000'000;
  bytes_ += bytes;
  if (bytes_ > kMostBytes)
    throw FilmRefused{Reason::too_large, "the addresses of its segments are too long"};
}

std::string Rendition::name() const {
  auto rate = bandwidth == 0 ? "" : format_count(bandwidth / 1000) + " kbit/s";
  if (width == 0) return rate;
  return fmt::format("{}×{}{}{}", width, height, rate.empty() ? "" : " at ", rate);
}

std::size_t best_picture(std::span<const Rendition> renditions) {
  constexpr double kMostPixels = kMostFilmPixels;
  const auto rank = [](const Rendition& each) {
    const auto pixels = static_cast<double>(each.width) * static_cast<double>(each.height);
    // One that names no size, beside others that do, has only sound.
    return std::tuple{pixels > 0, pixels <= kMostPixels, pixels <= kMostPixels ? pixels : -pixels};
  };
  return static_cast<std::size_t>(std::ranges::max_element(renditions, {}, rank) -
                                  renditions.begin());
}

std::uint64_t whole_number(std::string_view text) {
  std::uint64_t number = 0;
  text = trim(text);
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

double decimal_number(std::string_view text) {
  constexpr double kLargest = 1e12;
  double number = 0;
  text = trim(text);
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number >= 0 && number < kLargest ? number : 0;
}

}  // namespace sitekeep::content
