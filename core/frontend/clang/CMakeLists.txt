# The only folder that includes Clang's headers.
clyde_library(USES frontend/syntax protocol source)
target_include_directories(clyde_frontend_clang SYSTEM PRIVATE ${CLYDE_LLVM_DIR}/include)
target_compile_definitions(clyde_frontend_clang PRIVATE
    CLYDE_CLANG_HEADERS="${CLANG_OPENCL_HEADER_DIR}")
target_link_libraries(clyde_frontend_clang PRIVATE ${CLANG_CPP_LIBRARY} ${LLVM_LIBRARY})
# GCC 12 sees null pointers in Clang's inline functions that cannot occur.
target_compile_options(clyde_frontend_clang PRIVATE -Wno-nonnull)

clyde_embed(clyde_frontend_clang builtinNotes core/frontend/clang/builtin_notes.txt)
clyde_embed(clyde_frontend_clang clydeHeader resources/device/clyde.h)
clyde_embed(clyde_frontend_clang debugMacrosSource core/checks/assert/debug_macros.cl)
clyde_embed(clyde_frontend_clang debugDeclarationsSource core/checks/assert/debug_declarations.cl)
