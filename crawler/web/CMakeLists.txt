sitekeep_library(sitekeep_web PkgConfig::expat PkgConfig::icu-uc)
