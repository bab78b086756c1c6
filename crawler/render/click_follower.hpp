#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "crawler/render/crawl_parts.hpp"
#include "crawler/render/form_fields.hpp"

namespace sitekeep::crawl {

/// Takes up where a page's clicks lead: a GET as a link, and a POST as a page of its own if
/// --follow-post allows it. A form's body may hold secrets, and is kept in memory alone.
///
/// A form is sent URL-encoded, even if it asks for multipart/form-data. One with a password field
/// is never sent. A page that nothing leads to any more is asked for with tonight's token, so a
/// deleted post shows as removed. A token that is good for one request alone fails for a page's
/// other links, and their refusals are gaps.
class ClickFollower {
 public:
  /// In a resumed capture, has the pages fetched again whose forms are stale.
  explicit ClickFollower(const CrawlParts& crawl);

  /// Adds the GETs to the rendering's routes, and writes each goal into its DOM. Returns the record
  /// of its clicks, or nothing. `row` is the DOM's.
  [[nodiscard]] std::string follow(browser::Rendering& rendering, const storage::FrontierItem& row);

  /// Whether the page is still to be posted again. Until then it must not be rendered, since its
  /// clicks would send the token of an earlier session.
  [[nodiscard]] bool awaits_new_form(std::string_view page) const;

  /// Gives a job its form.
  void prepare(Job& job) const;
  /// Returns whether the page was fetched again for its clicks, and so is to be rendered again.
  bool on_settled(const Outcome& outcome);

 private:
  struct Form {
    std::string body;
    std::string page;
  };

  /// The address of the page that the lead ends at; empty if it is none on the web.
  std::string take(const browser::Lead& lead, const Admission::Lead& from, bool is_linked);
  void post(const web::Url& url, const Form& form, const Admission::Lead& from);

  CrawlParts crawl_;
  FormFields fields_;
  std::map<std::string, Form> unsent_;  ///< By the `url` of its page.
  /// By action: the fields of its last form that tell no page. They serve to ask for a page that
  /// nothing leads to any more.
  std::map<std::string, Form, std::less<>> blanks_;
  std::set<std::string> redone_;
};

}  // namespace sitekeep::crawl
