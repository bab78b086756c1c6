#pragma once

#include "report/contents/layout.hpp"

/// The names in an audit's bag. docs/report-format.md lists the files.
namespace sitekeep::report {

inline constexpr std::string_view kAuditFile = "data/audit.json";
inline constexpr std::string_view kSitesTable = "data/sites.csv";
inline constexpr std::string_view kCapturesTable = "data/captures.csv";
inline constexpr std::string_view kMissesTable = "data/misses.csv";
inline constexpr std::string_view kChangesTable = "data/changes.csv";
inline constexpr std::string_view kGapsTable = "data/gaps.csv";
inline constexpr std::string_view kLedgerTable = "data/ledger.csv";
inline constexpr std::array kAuditFiles{kIndexPage,  kVerifyPage,    kReadme,      kAuditFile,
                                        kSitesTable, kCapturesTable, kMissesTable, kChangesTable,
                                        kGapsTable,  kLedgerTable};

}  // namespace sitekeep::report
