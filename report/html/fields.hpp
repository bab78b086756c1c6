#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "report/words/words.hpp"

namespace sitekeep::report {

/// The values for a Mustache template. An empty text or list is false, so that a section can ask
/// for it. Set every name that a section uses: one that is absent is looked up in the outer fields.
class Fields {
 public:
  Fields();
  /// Sets each pair as text().
  Fields(Words::Values texts);
  Fields(Fields&&) noexcept;
  Fields& operator=(Fields&&) noexcept;
  ~Fields();

  /// One line. Mustache escapes its markup; this makes controls and bidirectional overrides
  /// visible.
  Fields& text(const std::string& name, std::string_view text);
  /// The same, but line ends and tabs stay.
  Fields& lines(const std::string& name, std::string_view text);
  Fields& texts(const std::string& name, const std::vector<std::string>& texts);
  /// With no character made visible. Only {{{name}}} takes it as markup; {{name}} escapes it.
  Fields& exact(const std::string& name, std::string_view text);
  Fields& flag(const std::string& name, bool value);
  /// Also sets the flag has_NAME.
  Fields& list(const std::string& name, const std::vector<Fields>& members);
  Fields& group(const std::string& name, const Fields& members);

  /// What these fields lack is taken from `outer`. Any thread may call.
  [[nodiscard]] std::string render(std::string_view source, const Fields& outer) const;

 private:
  friend class HtmlTemplate;
  struct Values;
  std::unique_ptr<Values> values_;
};

/// A Mustache template that is parsed once, for HTML that is written often or in small pieces. It
/// escapes with markup_text(), so its output also fits into an XML file. Any thread may call.
class HtmlTemplate {
 public:
  explicit HtmlTemplate(std::string_view source);

  /// Sets each pair as Fields::exact() does.
  [[nodiscard]] std::string operator()(Words::Values values) const;
  [[nodiscard]] std::string render(const Fields& fields) const;

 private:
  struct Parsed;
  std::shared_ptr<Parsed> parsed_;
};

}  // namespace sitekeep::report
