#pragma once

#include <concepts>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace sitekeep::storage {

/// A string for a field that few lines have. While it is empty it takes 8 bytes, where a
/// std::string takes 32; a report holds a million lines at once. It converts to and from
/// std::string.
class RareText {
 public:
  RareText() = default;
  // NOLINTBEGIN(*-explicit-*): it stands in for a std::string.
  RareText(std::string text)
      : text_{text.empty() ? nullptr : std::make_unique<const std::string>(std::move(text))} {}
  RareText(std::string_view text) : RareText{std::string{text}} {}
  RareText(const char* text) : RareText{std::string{text}} {}
  operator const std::string&() const { return str(); }
  operator std::string_view() const { return str(); }
  // NOLINTEND(*-explicit-*)

  RareText(const RareText& other) : RareText{other.str()} {}
  RareText(RareText&&) noexcept = default;
  RareText& operator=(RareText other) noexcept {
    text_.swap(other.text_);
    return *this;
  }
  ~RareText() = default;

  [[nodiscard]] const std::string& str() const {
    static const std::string kNone;
    return text_ ? *text_ : kNone;
  }
  [[nodiscard]] bool empty() const { return !text_; }
  void clear() { text_.reset(); }
  RareText& operator+=(std::string_view more) { return *this = std::string{str()}.append(more); }

  friend bool operator==(const RareText& text,
                         const std::convertible_to<std::string_view> auto& other) {
    return text.str() == std::string_view(other);
  }

 private:
  std::unique_ptr<const std::string> text_;
};

}  // namespace sitekeep::storage
