sitekeep_library(sitekeep_changes sitekeep_storage sitekeep_web PkgConfig::gumbo PkgConfig::re2)
