#include <fmt/format.h>

#include <algorithm>

#include "common/base/error.hpp"
#include "embedded/room_audit_html.hpp"
#include "report/audit/pack_audit.hpp"
#include "report/search/query.hpp"
#include "report/search/query_doubts.hpp"
#include "report/signing/attestation.hpp"
#include "report/signing/wacz_signature.hpp"
#include "report/words/display.hpp"
#include "server/downloads/download_screen.hpp"
#include "server/screens.hpp"
#include "server/versions/written_urls.hpp"

namespace sitekeep::server {
namespace {

/// What a packing keeps of its request.
struct Packing {
  const RoomOptions& room;
  std::shared_ptr<Site> site;
  std::string actor;
  report::PackOptions options;

  [[nodiscard]] const std::filesystem::path& archive() const {
    return site->snapshot.archive().root();
  }

  [[nodiscard]] Order::Made made(report::Packed packed, std::string_view ending) const {
    return {std::move(packed), site->name + std::string{ending},
            options.attestors && options.attestors->signer};
  }

  [[nodiscard]] Order::Made made_of(const report::Exhibit& exhibit) const {
    return made(report::pack_exhibit(exhibit, room.browser, options),
                "-exhibit" + days_in_name(exhibit) + ".zip");
  }

  /// If this throws, the file is never handed out.
  void enter(storage::action::Download download) const {
    storage::Writer{site->snapshot.archive()}.append({std::move(download), actor});
    room.on_new_entry(archive());
  }
};

std::shared_ptr<const report::Attestors> attestors_of_site(const ScreenContext& context) {
  const auto settings = context.options.settings_of(context.site->snapshot.archive().root());
  try {
    return settings.empty() ? nullptr : context.options.packers.attestors(settings);
  } catch (const std::exception& error) {
    context.options.log(fmt::format("{}: {}", settings.string(), error.what()));
    throw HttpError{500, "room_cannot_sign"};
  }
}

/// Every file is packed and checked afresh, outside the archive.
Response order_download(const ScreenContext& context, std::string kind,
                        std::function<Order::Made(Packing&)> pack) {
  Packing packing{
      context.options,
      context.site,
      context.actor(),
      {.language = context.words.say("language"), .attestors = attestors_of_site(context)}};
  return answer_with_download(context, std::move(kind),
                              [packing = std::move(packing), pack = std::move(pack)](
                                  const auto& output, const Progress& progress) mutable {
                                packing.options.output = output;
                                packing.options.progress = progress;
                                return pack(packing);
                              });
}

bool can_sign_wacz(const report::Attestors& attestors) {
  try {
    report::require_wacz_signer(attestors);
    return true;
  } catch (const std::invalid_argument&) {
    return false;
  }
}

/// Calls `gather`, for which only the period can be wrong.
template <typename Gather>
auto for_period(const Gather& gather) {
  try {
    return gather();
  } catch (const report::UnclearQuery&) {
    throw HttpError{400, "room_exhibit_unclear"};
  } catch (const std::invalid_argument&) {
    throw HttpError{400, "room_wrong_period"};
  }
}

/// A link to the versions of each ticked page that the capture has not stored.
std::vector<Fields> lacking_pages(const ScreenContext& context, const storage::CaptureInfo& capture,
                                  const std::vector<std::string>& urls) {
  const auto is_stored = [&](const std::string& url) {
    const auto line = context.site->snapshot.find(capture, url);
    return line && line->state == storage::State::stored;
  };
  std::vector<Fields> links;
  for (const auto& url : urls) {
    // What is no whole address was typed, and is looked up when the exhibit is chosen.
    if (!web::Url::parse(url) || is_stored(url) ||
        std::ranges::any_of(spellings_of(*context.site, url), is_stored))
      continue;
    links.push_back({{"href", context.address("versions", {{"url", url}})},
                     {"label", context.words.say("room_versions")},
                     {"address", report::readable_url(url)}});
  }
  return links;
}

}  // namespace

Response report_download(ScreenContext& context) {
  const auto id = context.site_capture("at").id;
  const bool is_wacz = context.query.get("format") == "wacz";
  return order_download(context, is_wacz ? "wacz" : "report", [=](Packing& packing) {
    auto& options = packing.options;
    if (is_wacz) options.format = "wacz";
    if (is_wacz && options.attestors && !can_sign_wacz(*options.attestors))
      options.attestors.reset();
    return packing.made(report::pack_report(packing.site->snapshot, id, options),
                        fmt::format("-{}.{}", id, options.format));
  });
}

Response exhibit_download(ScreenContext& context) {
  constexpr std::size_t kMostItems = 100;
  const auto urls = context.query.all("url");
  if (urls.empty() || urls.size() > kMostItems) throw HttpError{400, "room_exhibit_size"};
  const auto id = context.query.get("at").empty() ? "" : context.capture("at").id;
  if (!id.empty()) {
    const auto& capture = context.site->capture(id);
    if (const auto lacking = lacking_pages(context, capture, urls); !lacking.empty())
      return context.notice(
          404, context.words.say("room_ticked_lacking", {{"time", context.time_of(capture)}}),
          lacking);
  }
  return order_download(context, "exhibit", [=](Packing& packing) {
    report::Exhibit exhibit;
    try {
      exhibit = packing.room.packers.choose_exhibit(packing.site->snapshot, urls, id,
                                                    packing.options.language);
    } catch (const StorageError&) {
      throw;
    } catch (const std::runtime_error& error) {
      throw HttpError{404, report::without_advice(as_sentence(error.what()))};
    } catch (const std::invalid_argument&) {
      throw HttpError{400, "room_exhibit_size"};
    }
    if (exhibit.items.size() > kMostItems) throw HttpError{400, "room_exhibit_size"};
    return packing.made_of(exhibit);
  });
}

Response search_exhibit_download(ScreenContext& context) {
  context.require_operator();
  const Parameters form{context.request.body};
  const auto text = form.get("q");
  if (text.size() > report::kLongestQuery) throw HttpError{400, "room_long_query"};
  if (report::Query{text}.empty()) throw HttpError{400, "room_exhibit_no_words"};
  const TypedPeriod period{form.get("from"), form.get("to")};
  return order_download(context, "search_exhibit", [=](Packing& packing) {
    const auto exhibit = for_period([&] {
      return packing.room.packers.search_exhibit(packing.archive(), text, period, packing.options);
    });
    auto made = packing.made_of(exhibit);
    packing.enter({"search_exhibit", exhibit.from, exhibit.to, made.packed.seal});
    return made;
  });
}

Response audit_download(ScreenContext& context) {
  context.require_operator();
  const Parameters form{context.request.body};
  const TypedPeriod period{form.get("from"), form.get("to")};
  return order_download(context, "audit", [=](Packing& packing) {
    const auto request =
        for_period([&] { return packing.room.packers.audit_request(packing.archive(), period); });
    auto made = packing.made(report::pack_audit(request, packing.options).packed,
                             fmt::format("-audit-{:.10}{}{:.10}.zip", request.from,
                                         request.from.empty() ? "until-" : "-to-", request.to));
    packing.enter({"audit", request.from, request.to, made.packed.seal});
    return made;
  });
}

Response audit_screen(ScreenContext& context) {
  context.require_operator();
  Fields page;
  return context.page(context.words.say("room_download_audit"), embedded::kRoomAuditHtml, page);
}

}  // namespace sitekeep::server
