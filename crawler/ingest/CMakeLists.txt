find_library(CSV_LIBRARY csv REQUIRED)
sitekeep_library(sitekeep_ingest sitekeep_storage sitekeep_web ${CSV_LIBRARY})
