# Run as a script: writes OUTPUT, a JSON array with an excerpt of each result file in RUNS. An
# excerpt names its GPU, and has the rates of the plain atomics that the cost model takes its constants
# from. It relies on a result file having a line for each field of the context and for each row.
set(adds "atomics/global(_returning)?/op:(add|cas)/type:.32/(pattern|memory):[^\"]*")
set(excerpts "")
foreach(run IN LISTS RUNS)
  file(STRINGS "${run}" context ENCODING UTF-8
    REGEX "^\"(backend|date|gpu_name|sm_count)\": .*,$")
  string(REPLACE ",;" ", " context "${context}")
  file(STRINGS "${run}" rows REGEX "^{\"name\":\"${adds}\".*\"verified\":1")
  string(REGEX MATCHALL "{\"name\":\"[^\"]*\"|\"items_per_second\":[^,}]*" fields "${rows}")
  string(REPLACE ";{" ", \"verified\": 1},\n{" rows "${fields}")
  string(REPLACE ";" ", " rows "${rows}")
  if(context AND rows)
    string(REGEX REPLACE ",$" "" context "${context}")
    list(APPEND excerpts "{\"context\": {${context}}, \"benchmarks\": [${rows}, \"verified\": 1}]}")
  endif()
endforeach()
list(JOIN excerpts ",\n" excerpts)
file(WRITE "${OUTPUT}" "[${excerpts}]\n")
