#!/bin/sh
# man_page.sh CLYDE: prints the manual page, made from what that program's --help says.
set -eu
clyde=$1

# Each entry of a help text becomes a tagged paragraph, and its examples stay as they are.
to_roff() {
    sed 's/\\/\\e/g; s/-/\\-/g' | awk '
        /^Examples:/ { print ".PP\nExamples:\n.RS\n.nf"; examples = 1; next }
        examples { sub(/^ +/, ""); if ($0) print "\\&" $0; next }
        /^Usage: / { print ".PP\n.B " substr($0, 8); next }
        /^  [^ ]/ { count = split(substr($0, 3), part, /  +/)
                    print ".TP\n\\fB" part[1] "\\fR"; if (count > 1) print "\\&" part[2]; next }
        /^ / { sub(/^ +/, ""); print "\\&" $0; next }
        NR == 1 { print }
        END { print ".fi\n.RE" }'
}

cat <<END
.TH CLYDE 1 "" "$("$clyde" --version)"
.SH NAME
clyde \- run, check and profile OpenCL kernels with no host code
.SH DESCRIPTION
END
"$clyde" --help | to_roff
for command in $("$clyde" --help | awk '/^  [a-z]+  / { print $1 }'); do
    echo ".SH CLYDE $command" | tr '[:lower:]' '[:upper:]'
    "$clyde" "$command" --help | to_roff
done
cat <<END
.SH EXIT STATUS
0 if it ran and found no error, 1 if it found one, 2 if it could not run.
The status of capture is that of the program.
.SH SECURITY
A kernel on a CPU device is native code with your rights.
.SH SEE ALSO
The manual is in share/doc/clyde, and examples are in share/clyde/examples.
END
