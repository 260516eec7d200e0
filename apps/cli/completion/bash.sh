# Completion of jvmsim for bash. To load it: source <(jvmsim completion bash)
_jvmsim() {
  local line=${COMP_LINE:0:COMP_POINT} word done candidate
  word=${line##* }
  # Bash replaces only what follows the last colon or equals sign.
  done=${word%"$2"}
  COMPREPLY=()
  while IFS= read -r candidate; do
    printf -v candidate %q "${candidate#"$done"}"
    COMPREPLY+=("$candidate")
  done < <("${1/#\~/$HOME}" completion "--after=$line" 2>/dev/null)
  if [[ ${COMPREPLY[0]:-} == *[=/] ]]; then compopt -o nospace 2>/dev/null; fi
}
complete -o default -F _jvmsim jvmsim
