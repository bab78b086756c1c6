#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "crawler/browser/rendering.hpp"

namespace sitekeep::browser {

/// Prints local pages as PDF or PNG, in a Chromium without a network. Throws BrowserError or
/// StorageError.
class PagePrinter {
 public:
  enum class Look {
    print,   ///< By the page's own rules for printing.
    screen,  ///< As a wide window shows it, since a site's rules for printing hide much.
    phone,   ///< The same in a narrow window.
  };

  /// The pages lie in `folder`, which must be in temporary_folder(). Screenshots are taken on
  /// `device`.
  PagePrinter(const std::filesystem::path& program, Sandbox sandbox, std::filesystem::path folder,
              web::Device device = web::Device::desktop);
  ~PagePrinter();

  /// `css` is added to the page.
  [[nodiscard]] std::string print(const std::filesystem::path& page, const std::string& css,
                                  Look look);

  /// A viewing copy without its banner, as rendering takes a screenshot in such a window.
  [[nodiscard]] std::string screenshot(const std::filesystem::path& page, web::Window window);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace sitekeep::browser
