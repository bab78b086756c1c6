sitekeep_library(sitekeep_browser sitekeep_storage)

file(GLOB scripts CONFIGURE_DEPENDS scripts/*.js)
sitekeep_embed(sitekeep_browser ${scripts})
