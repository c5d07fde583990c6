file(GLOB benches CONFIGURE_DEPENDS *_bench.cpp)
statelens_program(statelens_bench OUTPUT_NAME statelens-bench SOURCES ${benches} USES benchmark boost spdlog
                  LINK statelens::statelens statelens::trace statelens::inspector)
target_link_libraries(statelens_bench PRIVATE benchmark::benchmark_main)
target_include_directories(statelens_bench PRIVATE .. "${statelens_SOURCE_DIR}/lib/src")
