#include "tests/end_to_end/capture/listing_sites.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <random>
#include <sstream>

#include "tests/support/pdf.hpp"

namespace sitekeep::test {
namespace {

std::string query_of(const Request& request) {
  return request.target.substr(std::min(request.path.size() + 1, request.target.size()));
}

Reply shop_list(const Request& request) {
  const auto chosen = parameters_in(request);
  const auto number = [&](const char* name) {
    return chosen.contains(name) ? std::stoi(chosen.at(name)) : 0;
  };
  const auto link_with = [&](const char* name, int value) {
    auto changed = chosen;
    changed.erase("page");
    changed[name] = std::to_string(value);
    std::string target = "/shop";
    for (const auto& [key, text] : changed)
      target += fmt::format("{}{}={}", target.size() == 5 ? '?' : '&', key, text);
    return fmt::format("<a href='{}'>{} {}</a> ", target, name, value);
  };
  std::vector<int> items;
  for (int item = 1; item <= 12; ++item) {
    if ((number("colour") == 0 || item % 6 + 1 == number("colour")) &&
        (number("size") == 0 || item % 5 + 1 == number("size")))
      items.push_back(item);
  }
  std::ranges::sort(items, {}, [&](int item) { return item * (number("sort") + 1) % 13; });
  std::string page = "<title>Shop</title><p>";
  for (const auto* name : {"colour", "size", "sort", "brand"}) {
    for (int value = 1; value <= 6; ++value) page += link_with(name, value);
  }
  for (std::size_t i = 0; i < items.size(); ++i) {
    const auto sheet = static_cast<int>(i / 4) + 1;
    if (sheet == std::max(number("page"), 1))
      page += fmt::format("<p><a href=/item/{0}>Jacket {0}</a>", items[i]);
    if (i % 4 == 0 && sheet > 1) page += "<p>" + link_with("page", sheet);
  }
  return html(page);
}

Reply facet_list(const Request& request) {
  const auto chosen = parameters_in(request);
  const auto query = query_of(request);
  std::string page = "<title>Documents</title><p>Chosen: " + query + "<p>";
  for (const std::string name : {"year", "kind", "topic", "office", "area", "status"}) {
    for (int value = 0; value < 3 && !chosen.contains(name); ++value) {
      page += fmt::format("<p><a href='?{0}{1}{2}={3}'>{2} {3}</a>", query,
                          query.empty() ? "" : "&", name, value);
    }
  }
  int count = 0;
  for (std::size_t number = 1; number <= 12; ++number) {
    if (!std::ranges::all_of(chosen, [&](const auto& facet) {
          return number * 7 / facet.first.size() % 3 == std::stoul(facet.second);
        }))
      continue;
    page += fmt::format("<p><a href=/item/{0}>Report {0}</a>", number);
    ++count;
  }
  return html(page + fmt::format("<p>{} documents", count));
}

Reply board_page(const Request& request, std::array<std::atomic<int>, 41>& readers) {
  auto chosen = parameters_in(request);
  const int sheet = std::max(std::stoi("0" + chosen["page"]), 1);
  const auto order = chosen["sst"].empty()
                         ? std::string{}
                         : fmt::format("&sst={}&sod={}&sfl=&stx=", chosen["sst"], chosen["sod"]);
  const auto link = [&](const std::string& rest, const std::string& words) {
    return fmt::format("<a href='board.php?bo_table=free{}'>{}</a> ", rest, words);
  };
  const auto post_link = [&](int post) {
    return link(fmt::format("&wr_id={}{}&page={}", post, order, sheet),
                fmt::format("공지 {}", post));
  };
  std::string page = "<meta charset=utf-8><title>자유게시판</title>";
  if (const int post = std::stoi("0" + chosen["wr_id"]); post > 0) {
    page += fmt::format("<h1>공지 {0}</h1><p>조회 {1}회<p>MARK-post-{0}.", post,
                        ++readers.at(static_cast<std::size_t>(post)));
    page += "<p>" + post_link(post % 40 + 1) + "<p>" + post_link((post + 38) % 40 + 1);
  }
  page += fmt::format("<p>Total 40건 {} 페이지<table><tr>", sheet);
  for (const auto* key : {"wr_hit", "wr_datetime", "wr_good"}) {
    const auto* way = chosen["sst"] == key && chosen["sod"] == "desc" ? "asc" : "desc";
    page += "<th>" + link(fmt::format("&sst={}&sod={}&sfl=&stx=&page=1", key, way), key);
  }
  for (int row = sheet * 15 - 14; row <= std::min(sheet * 15, 40); ++row) {
    const int post = order.empty() ? row : (row * 7 + static_cast<int>(order.size())) % 40 + 1;
    page += fmt::format("<tr><td>{}<td>{}<td>{}", 41 - row, post_link(post),
                        readers.at(static_cast<std::size_t>(post)).load());
  }
  page += "</table><p>";
  for (int other = 1; other <= 3; ++other)
    page += link(fmt::format("{}&page={}", order, other), std::to_string(other));
  return html(page);
}

Reply table_in_order(const Request& request) {
  const auto order = parameters_in(request)["o"];
  const auto query = order.empty() ? "" : "?o=" + order;
  std::array rows{1, 2, 3, 4, 5};
  std::shuffle(rows.begin(), rows.end(), std::minstd_rand{std::hash<std::string>{}(order) % 9973});
  const auto each = [&](const char* format) {
    std::string text;
    for (const int row : rows)
      text += fmt::format(fmt::runtime(format), row, order.empty() ? "" : "?back=o%3D" + order);
    return text;
  };
  const auto file = [](const std::string& type, std::string body) {
    return Reply{200, {"Content-Type: " + type}, std::move(body)};
  };
  if (request.path.ends_with("csv")) return file("text/csv", each("Ticket {0},4.50\n"));
  if (request.path.ends_with("pdf")) {
    return file("application/pdf",
                pdf_drawing("BT /F 12 Tf 20 150 Td" + each(" (Ticket {0}) Tj 0 -20 Td") + " ET"));
  }
  if (request.path.ends_with("atom")) {
    std::string feed = "<feed xmlns='http://www.w3.org/2005/Atom'><id>" + request.target + "</id>";
    for (const int row : {rows[0], rows[1]}) {
      feed += fmt::format(
          "<entry><title>Ticket {0} (4.50)</title><link href='/row/{0}'/>"
          "<updated>2026-01-0{0}T09:00:00Z</updated></entry>",
          row);
    }
    return file("application/atom+xml", feed + "</feed>");
  }
  std::string page = "<title>Tickets</title><table><tr>";
  for (int column = 1; column <= 4; ++column) {
    page += fmt::format("<th><a href='?o={0}{1}{2}'>Column {0}</a>", column,
                        order.empty() ? "" : ".", order);
  }
  return html(page + each("<tr><td><a href='/row/{0}{1}'>Ticket {0}</a><td>4.50") + "</table>" +
              links({"/table.csv" + query, "/table.atom" + query, "/table.pdf" + query}));
}

void serve_items(FixtureServer& site) {
  site.fallback([](const Request& request) {
    return request.path.starts_with("/item/") || request.path.starts_with("/row/")
               ? html("MARK-item-" + request.path.substr(request.path.rfind('/') + 1) + '.')
               : Reply{404};
  });
}

}  // namespace

std::map<std::string, std::string> parameters_in(const Request& request) {
  std::map<std::string, std::string> found;
  std::istringstream query{query_of(request)};
  for (std::string pair; std::getline(query, pair, '&');)
    found[pair.substr(0, pair.find('='))] = pair.substr(pair.find('=') + 1);
  return found;
}

void serve_shop(FixtureServer& site) {
  site.serve("/", links({"/shop"}));
  site.handle("/shop", shop_list);
  serve_items(site);
}

void serve_facets(FixtureServer& site) {
  site.serve("/", links({"/documents"}));
  site.handle("/documents", facet_list);
  serve_items(site);
}

void serve_board(FixtureServer& site) {
  site.serve("/", links({"/bbs/board.php?bo_table=free"}));
  site.handle("/bbs/board.php",
              [readers = std::make_shared<std::array<std::atomic<int>, 41>>()](
                  const Request& request) { return board_page(request, *readers); });
}

void serve_table(FixtureServer& site) {
  site.serve("/", links({"/table"}));
  for (const auto* path : {"/table", "/table.csv", "/table.atom", "/table.pdf"})
    site.handle(path, table_in_order);
  serve_items(site);
}

int count_marks(const Captured& run, const std::string& prefix, int count) {
  std::string all;
  for (const auto& [url, line] : run.manifest) all += run.bytes(url);
  int found = 0;
  for (int i = 1; i <= count; ++i) found += has(all, fmt::format("{}{}.", prefix, i)) ? 1 : 0;
  return found;
}

}  // namespace sitekeep::test
