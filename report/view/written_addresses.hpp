#pragma once

#include <set>
#include <string>
#include <string_view>

/// A copy's addresses lead into the report. A style sheet may still ask for one as the site wrote
/// it, by a selector such as a[href$=".pdf"] or by attr(href). The copy's tag then keeps that in an
/// attribute of ours, and the copy's style sheet asks for this attribute.
namespace sitekeep::report {

struct WrittenAddress {
  std::string_view attribute;  ///< "data-was-href" or "data-was-src".
  std::string_view value;      ///< As it stands in the page.

  /// With a space before it.
  [[nodiscard]] std::string as_attribute() const;
};

/// Makes the style sheet ask for our attributes.
void ask_for_written_addresses(std::string& css);

/// Which addresses some style sheets may ask for. Any other can be left out of a copy, since no
/// selector tells it from a missing one.
class AskedAddresses {
 public:
  void add_those_of(std::string_view css);
  void add(const AskedAddresses& others);
  void add_all() { has_all_ = true; }

  [[nodiscard]] bool has(const WrittenAddress& address) const;

 private:
  void add_part(const std::string& part);

  bool has_all_ = false;
  std::set<std::string> parts_;  ///< In lower case. An address that is asked for holds one.
};

}  // namespace sitekeep::report
