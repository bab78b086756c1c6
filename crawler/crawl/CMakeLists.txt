sitekeep_library(sitekeep_crawl sitekeep_http sitekeep_ingest PkgConfig::re2)
