# Only these files include Clang's headers.
set(clang_sources clang_setup.cpp clang_types.cpp directive_index.cpp disassembly.cpp name_index.cpp
                  parse.cpp preprocess.cpp source_files.cpp
                  token_map.cpp tree_builder.cpp)

clyde_library(frontend ${clang_sources}
    abstract_state.cpp access.cpp assertion_check.cpp barriers.cpp bounds_check.cpp count_pass.cpp
    divergence.cpp division_check.cpp driver_log.cpp edits.cpp element_watch.cpp frontend.cpp
    group_likeness.cpp image_check.cpp interpreter.cpp interval.cpp item_state.cpp
    known_builtins.cpp linear_form.cpp look_pass.cpp loop_check.cpp loop_facts.cpp nan_check.cpp
    operands.cpp plain_source.cpp points_to.cpp probed_program.cpp proofs.cpp provenance.cpp
    race_check.cpp rewrite.cpp rewriting.cpp screen_pass.cpp shadow_plan.cpp signatures.cpp
    syntax.cpp trace_pass.cpp work_of.cpp)
target_include_directories(clyde_frontend SYSTEM PRIVATE ${CLYDE_LLVM_DIR}/include)
target_compile_definitions(clyde_frontend PRIVATE
    CLYDE_CLANG_HEADERS="${CLANG_OPENCL_HEADER_DIR}")
target_link_libraries(clyde_frontend PUBLIC clyde_ipc PRIVATE ${CLANG_CPP_LIBRARY} ${LLVM_LIBRARY})
# GCC 12 sees null pointers in Clang's inline functions that cannot occur.
set_source_files_properties(${clang_sources} PROPERTIES COMPILE_OPTIONS -Wno-nonnull)

clyde_embed(clyde_frontend clydeHeader resources/device/clyde.h)
clyde_embed(clyde_frontend debugMacros resources/device/debug_macros.h)
clyde_embed(clyde_frontend debugDeclarations resources/device/debug_declarations.h)
clyde_embed(clyde_frontend recordSource resources/device/record.cl)
clyde_embed(clyde_frontend boundsSource resources/device/bounds.cl)
clyde_embed(clyde_frontend escapesSource resources/device/escapes.cl)
clyde_embed(clyde_frontend countsSource resources/device/counts.cl)
clyde_embed(clyde_frontend lookSource resources/device/look.cl)
clyde_embed(clyde_frontend racesSource resources/device/races.cl)
clyde_embed(clyde_frontend racePairsSource resources/device/race_pairs.cl)
clyde_embed(clyde_frontend raceMarksSource resources/device/race_marks.cl)
clyde_embed(clyde_frontend raceTouchSource resources/device/race_touch.cl)
