#compdef jvmsim
# Completion of jvmsim for zsh. To load it, after compinit: source <(jvmsim completion zsh)
_jvmsim() {
  local -a found
  found=(${(f)"$(${~words[1]} completion "--after=${words[1,CURRENT-1]} $PREFIX" 2>/dev/null)"})
  (($#found)) || { _files; return }
  compadd -S '' -- ${(M)found:#*[=/]}
  compadd -- ${found:#*[=/]}
}
if [[ $funcstack[1] == _jvmsim ]]; then _jvmsim "$@"; else compdef _jvmsim jvmsim; fi
