#include <fmt/format.h>

#include "common/base/scratch_folder.hpp"
#include "report/pack/pack.hpp"
#include "server/screens.hpp"

namespace sitekeep::report {
namespace {

/// It is packed and checked afresh, outside the archive. The file outlives its name.
Response packed_download(const Visit& visit, const std::string& name, const std::string& format,
                         const std::function<Packed(const PackOptions&)>& pack) {
  const ScratchFolder folder;
  const auto packed = pack({.output = folder.path() / name,
                            .format = format,
                            .language = visit.words.say("language"),
                            .progress = visit.options.progress});
  Response response{.type = "application/zip",
                    .file = File::open_to_read(packed.path),
                    .headers = {{"Sitekeep-Seal", packed.seal}}};
  response.as_download(name);
  return response;
}

}  // namespace

Response report_download(Visit& visit) {
  const auto& capture = visit.capture("at");
  const std::string format = visit.query.get("format") == "wacz" ? "wacz" : "zip";
  return packed_download(visit, fmt::format("{}-{}.{}", visit.site->name, capture.id, format),
                         format, [&](const PackOptions& options) {
                           return pack_report(visit.site->snapshot, capture.id, options);
                         });
}

Response exhibit_download(Visit& visit) {
  constexpr std::size_t kMostItems = 100;
  auto& site = *visit.site;
  const auto urls = visit.query.all("url");
  if (urls.empty() || urls.size() > kMostItems) throw Refusal{400, "room_exhibit_size"};
  const auto id = visit.query.get("at").empty() ? "" : visit.capture("at").id;
  Exhibit exhibit;
  try {
    exhibit = visit.options.choose_exhibit(site, urls, id);
  } catch (const std::runtime_error& error) {
    throw Refusal{404, error.what()};
  }
  if (exhibit.items.size() > kMostItems) throw Refusal{400, "room_exhibit_size"};
  return packed_download(visit, site.name + "-exhibit.zip", "zip", [&](const PackOptions& options) {
    return pack_exhibit(site.snapshot, exhibit, visit.options.browser, options);
  });
}

}  // namespace sitekeep::report
