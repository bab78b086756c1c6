#include "crawler/render/click_follower.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "common/base/digest.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "common/web/links/script_links.hpp"
#include "common/web/site/login_form.hpp"
#include "common/web/text/encoding.hpp"
#include "common/web/url/parameters.hpp"
#include "crawler/render/request_rules.hpp"
#include "crawler/render/stale_forms.hpp"
#include "crawler/rules/wants.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::crawl {
namespace {

constexpr std::size_t kLongestPostedName = 1000;
/// No encoded field has this sign.
constexpr char kNameIsCut = '!';

std::string posted_name(std::vector<web::Field> fields, std::string_view charset) {
  std::ranges::stable_sort(fields, {}, &web::Field::name);
  auto name = web::encode_form(fields, charset);
  if (name.size() <= kLongestPostedName) return name;
  return name.substr(0, kLongestPostedName / 2) + kNameIsCut + sha256_hex(name);
}

/// The marks of links that were not tried go.
std::string with_goals(const std::string& dom, const std::map<int, std::string>& goals) {
  static const RE2 kMark{fmt::format(R"re(( {}="(\d{{1,9}})"))re", web::kLinkAttribute)};
  std::string marked;
  re2::StringPiece rest{dom};
  re2::StringPiece mark;
  int link = 0;
  for (const auto* from = rest.data(); RE2::FindAndConsume(&rest, kMark, &mark, &link);
       from = rest.data()) {
    marked.append(from, mark.data());
    const auto goal = goals.find(link);
    if (goal == goals.end()) continue;
    marked += fmt::format(R"( {}="{}")", web::kLinkAttribute,
                          replace_all(replace_all(goal->second, "&", "&amp;"), "\"", "&quot;"));
  }
  return marked.append(rest.data(), rest.size());
}

}  // namespace

ClickFollower::ClickFollower(const CrawlParts& crawl) : crawl_{crawl} {
  if (crawl_.settings.scope.post_patterns.empty()) return;
  redone_ = pages_with_stale_forms(crawl_.capture);
  for (const auto& url : redone_) {
    const auto row = crawl_.capture.frontier().find(url);
    if (row && row->line != nullptr && !storage::is_posted(url)) crawl_.admission.fetch_again(*row);
  }
}

bool ClickFollower::awaits_new_form(std::string_view page) const {
  return storage::is_posted(page) && redone_.contains(std::string{page});
}

std::string ClickFollower::follow(browser::Rendering& rendering, const storage::FrontierItem& row) {
  std::vector<const browser::Lead*> forms;
  for (const auto& click : rendering.clicks) {
    for (const auto& lead : click.leads) forms.push_back(&lead);
  }
  fields_.study(forms);
  const Admission::Lead from{std::string{storage::served_url(rendering.url)}, row.depth + 1};
  const bool is_linked = (crawl_.capture.frontier().find(from.via).value().wants &
                          want::kContent) != want::kStoredBefore;
  std::map<int, std::string> goals;
  std::string record;
  for (const auto& click : rendering.clicks) {
    auto& goal = goals[click.link];
    for (const auto& lead : click.leads) {
      goal = take(lead, from, is_linked);
      if (lead.method != "post") rendering.routes.push_back(goal);
    }
    Json line{{"kind", click.kind}, {"element", click.element}, {"label", click.label}};
    put_if_set(line, "leads_to", goal);
    record += (record.empty() ? "[" : ",\n") + dump_json(line);
  }
  rendering.dom = with_goals(rendering.dom, goals);
  return record.empty() ? "" : crawl_.redactor.redact_text(record) + "]\n";
}

std::string ClickFollower::take(const browser::Lead& lead, const Admission::Lead& from,
                                bool is_linked) {
  const auto given = web::Url::parse(lead.url);
  if (!given || lead.method.empty()) return given ? given->href() : "";
  const auto action = given->canonical(crawl_.settings.scope.keep_session_ids);
  const auto roles = fields_.roles_of(lead);
  using Role = FormFields::Role;
  const auto fields_unless = [&](std::initializer_list<Role> left_out) {
    std::vector<web::Field> fields;
    for (std::size_t index = 0; index < roles.size(); ++index) {
      if (std::ranges::count(left_out, roles[index]) == 0)
        fields.push_back({lead.fields[index].name, lead.fields[index].value});
    }
    return fields;
  };
  const auto charset = web::output_charset(web::charset_for_label(lead.charset).value_or("UTF-8"));
  if (lead.method != "post") {
    return fmt::format("{}?{}", web::without_query(action.href()),
                       web::encode_form(fields_unless({Role::carried}), charset));
  }
  const auto name =
      crawl_.redactor.redact_text(posted_name(fields_unless({Role::idle, Role::carried}), charset));
  const auto url =
      web::Url::parse(action.href() + std::string{storage::kPostedMark} + name).value();
  const std::string page{storage::requested_url(from.via)};
  if (crawl_.scope.may_post(url))
    blanks_[action.href()] = {web::encode_form(fields_unless({Role::telling}), charset), page};
  if (is_linked) post(url, {web::encode_form(fields_unless({}), charset), page}, from);
  return url.href();
}

void ClickFollower::post(const web::Url& url, const Form& form, const Admission::Lead& from) {
  if (crawl_.scope.leads_away({url}) || !crawl_.settings.scope.only.empty()) return;
  const auto verdict = crawl_.scope.check({url.canonical(), web::LinkKind::download}, from.depth);
  if (verdict != Verdict::page) {
    crawl_.admission.list(url, storage::skipped_entry(url.href(), reason_for(verdict)), from);
    return;
  }
  if (!crawl_.scope.may_post(url)) {
    crawl_.admission.list(url, unfollowed_post(url, kClickedPost), from);
    return;
  }
  crawl_.admission.want_url(url, want::kPage, from);
  const auto row = crawl_.capture.frontier().find(url.href()).value();
  if (!row.pending() && !redone_.contains(row.url)) return;
  if (unsent_.try_emplace(row.url, form).second && !row.pending())
    crawl_.admission.fetch_again(row);
}

void ClickFollower::prepare(Job& job) const {
  const std::string_view url = job.item.url;
  if (!storage::is_posted(url) || job.item.line != nullptr) return;
  std::optional<Form> form;
  if (const auto unsent = unsent_.find(job.item.url); unsent != unsent_.end())
    form = unsent->second;
  const auto name = url.substr(url.find('#') + storage::kPostedMark.size());
  const auto blank = blanks_.find(storage::requested_url(url));
  if (!form && job.item.wants == want::kStoredBefore && blank != blanks_.end() &&
      name.find(kNameIsCut) == std::string_view::npos) {
    form = {std::string{name}, blank->second.page};
    const auto named = web::parse_query(name);
    for (const auto& field : web::parse_query(blank->second.body)) {
      if (std::ranges::count(named, field.name, &web::Parameter::name) == 0)
        form->body.append("&").append(field.written);
    }
  }
  if (!form) return;
  job.body = form->body;
  job.headers = {"Content-Type: application/x-www-form-urlencoded",
                 "Origin: " + frontier_url(form->page).origin(), "Referer: " + form->page};
}

bool ClickFollower::on_settled(const Outcome& outcome) {
  const auto& job = *outcome.job;
  if (!storage::is_posted(job.item.url) || job.body) {
    unsent_.erase(job.item.url);
    return redone_.erase(job.item.url) > 0;
  }
  return false;
}

}  // namespace sitekeep::crawl
