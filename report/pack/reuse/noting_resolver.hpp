#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "report/pack/reuse/site_facts.hpp"
#include "report/view/resolver.hpp"

namespace sitekeep::report {

/// Answers as another resolver does, and notes the questions. The rewriter knows nothing of a site
/// but through its resolver, so a copy of the same bytes is the same while those have the same
/// answers. For one thread.
class NotingResolver : public Resolver {
 public:
  using Entry = storage::ManifestEntry;

  /// `site` must outlive this object.
  explicit NotingResolver(const Resolver& site);

  /// What was asked since the last call, while the entry's copies were made. Nothing if a file
  /// could not be read, since another try might give other copies.
  [[nodiscard]] std::optional<std::vector<Question>> take_questions(const Entry& entry);

  [[nodiscard]] const Entry* listed(std::string_view url) const override;
  [[nodiscard]] const Entry* variant(std::string_view url, std::string_view name) const override;
  [[nodiscard]] std::string read(const Entry& entry) const override;
  [[nodiscard]] std::string capture_time() const override;
  [[nodiscard]] const LastVersion* last_version(std::string_view url) const override;
  [[nodiscard]] std::shared_ptr<const Drawing> drawing(
      const std::string& key, const std::function<Drawing()>& make) const override;

  // These take an entry that was already asked for.
  [[nodiscard]] std::string copy_url(const Entry& entry,
                                     std::string_view extension) const override {
    return site_.copy_url(entry, extension);
  }
  [[nodiscard]] std::string original_url(const Entry& entry) const override {
    return site_.original_url(entry);
  }
  [[nodiscard]] FilmCopy joined_film(const Entry& playlist) const override {
    return site_.joined_film(playlist);
  }
  [[nodiscard]] std::string style_url() const override { return site_.style_url(); }
  [[nodiscard]] std::string own_links(const Entry& entry) const override {
    return site_.own_links(entry);
  }
  [[nodiscard]] std::string whereabouts(const Entry& entry) const override {
    return site_.whereabouts(entry);
  }
  [[nodiscard]] bool has_date_sheet(const Entry& entry) const override {
    return site_.has_date_sheet(entry);
  }

 protected:
  [[nodiscard]] LinkGoal follow(web::Url url, Need need) const override;

 private:
  void note(std::string_view url, Need need) const;

  const Resolver& site_;
  mutable Need need_ = Need::content;  ///< Less only while a link is followed.
  mutable std::vector<Question> asked_;
  /// What the making of each drawing has asked. Whoever uses the drawing depends on that too.
  mutable std::map<std::string, std::vector<Question>> asked_for_drawings_;
  mutable bool has_failed_ = false;
};

}  // namespace sitekeep::report
