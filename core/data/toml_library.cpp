// Compiles toml++ once, in place of its shared library.
#define TOML_IMPLEMENTATION
#include <toml++/toml.h>
