sitekeep_library(sitekeep_report sitekeep_storage)

file(GLOB templates CONFIGURE_DEPENDS templates/*)
sitekeep_embed(sitekeep_report ${templates})
