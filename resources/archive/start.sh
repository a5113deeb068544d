#!/bin/sh
# Starts the program of this name with the archive's own libraries. LD_LIBRARY_PATH is left alone,
# so a driver or a checked program never sees them.
self=$(readlink -f "$0")
own=${self%/*}
name=${self##*/}
# A server that is reached with `ssh -X` may have no fonts.
if [ "$name" = clyde-gui ] && [ ! -f /etc/fonts/fonts.conf ]; then
    export FONTCONFIG_FILE="${FONTCONFIG_FILE:-$own/fonts.conf}"
fi
exec "$own/ld-linux-x86-64.so.2" --library-path "$own/libraries" --argv0 "$0" "$own/programs/$name" "$@"
