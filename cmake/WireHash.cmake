# cmake -D CORE=folder -D OUTPUT=header -P WireHash.cmake
#
# A remote worker is refused unless it has the same hash. It covers the files that say what crosses
# the wire and all that they include, so a type cannot be left out by mistake.
cmake_minimum_required(VERSION 3.25)

set(waiting protocol/worker_messages.h protocol/codec.h model/packing.h log/layout.h
            os/channel.cpp os/relay.cpp)
set(seen)
while(waiting)
    list(POP_FRONT waiting file)
    if(file IN_LIST seen OR NOT EXISTS ${CORE}/${file})
        continue()
    endif()
    list(APPEND seen ${file})
    file(SHA1 ${CORE}/${file} file_hash)
    string(SHA1 hash "${hash}${file_hash}")
    file(STRINGS ${CORE}/${file} includes REGEX "^#include \"")
    list(TRANSFORM includes REPLACE "^#include \"([^\"]*)\".*" "\\1")
    list(APPEND waiting ${includes})
endwhile()

string(SUBSTRING ${hash} 0 8 hash)
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "#define CLYDE_WIRE_HASH \"@hash@\"\n")
