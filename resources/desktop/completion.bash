# shellcheck shell=bash
# Completes from `--help`, so it never falls behind. In zsh, load it after `bashcompinit`.
_clyde() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices=
    [[ " ${COMP_WORDS[*]:1:COMP_CWORD-1} " == *" -- "* ]] && return
    case $before in
    --check) choices="assert bounds division barriers nan races uninit overflow deep all none" ;;
    --to) choices="cpp pyopencl" ;;
    -d | --device | --compare | --pick) choices="gpu cpu" ;;
    *)
        if [[ $word == -* ]]; then
            choices=$("$1" "${COMP_WORDS[@]:1:COMP_CWORD>1}" --help 2>/dev/null |
                awk '/^  -/ { gsub(",", " ", $1); print $1 }')
        elif ((COMP_CWORD == 1)); then
            choices=$("$1" --help | awk '/^  [a-z]+  / { print $1 }')
        fi
        ;;
    esac
    local choice
    for choice in $choices; do
        [[ $choice == "$word"* ]] && COMPREPLY+=("$choice")
    done
}
complete -o default -F _clyde clyde
