#pragma once

#include <array>
#include <memory_resource>
#include <span>
#include <string>

#include "common/web/html/html_token.hpp"
#include "report/view/linker.hpp"
#include "report/view/written_addresses.hpp"

namespace sitekeep::report {

/// Whether HTML and XML both read this as one name, and as nothing more.
[[nodiscard]] bool is_plain_name(std::string_view name);

/// The attributes of one start tag, without those that could run or load something, and with each
/// address passed through a Linker.
class TagCopy {
 public:
  /// `tag` and `linker` must outlive this object.
  TagCopy(const web::HtmlToken& tag, Linker& linker);

  /// Empty if absent.
  [[nodiscard]] std::string_view get(std::string_view name) const;
  void set(std::string_view name, std::string_view value);
  /// Whether a script was to fill in the image, and we did.
  [[nodiscard]] bool was_lazy() const { return was_lazy_; }

  /// Without the written_addresses().
  void append_to(std::string& out) const;
  /// They last as long as the page's text.
  [[nodiscard]] std::span<const WrittenAddress> written_addresses() const { return written_; }

 private:
  void copy(std::string_view written_name, std::string_view value);
  [[nodiscard]] std::string copy_href(std::string_view value);
  [[nodiscard]] std::string copy_source(std::string_view value, bool explain);
  [[nodiscard]] std::string copy_srcset(std::string_view value);
  void load_lazy_content();
  void load_lazy(std::string_view name, std::string_view value);

  const web::HtmlToken& tag_;
  Linker& linker_;
  /// Names and values are views of the page, or of this memory. Most tags need no more than
  /// `room_`.
  std::array<char, 1024> room_;
  std::pmr::monotonic_buffer_resource memory_{room_.data(), room_.size()};
  std::pmr::vector<std::pair<std::string_view, std::string_view>> attributes_{&memory_};
  std::pmr::vector<WrittenAddress> written_{&memory_};
  bool was_lazy_ = false;
};

}  // namespace sitekeep::report
