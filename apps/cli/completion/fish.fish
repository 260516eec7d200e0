# Completion of jvmsim for fish. To load it: jvmsim completion fish | source
function __jvmsim_complete
    set -l words (commandline --current-process --cut-at-cursor --tokenize)
    set -l word (commandline --current-token --cut-at-cursor)
    set -l found ($words[1] completion "--after=$words $word" 2>/dev/null)
    if set -q found[1]
        printf '%s\n' $found
    else
        __fish_complete_path "$word"
    end
end
complete --command jvmsim --no-files --arguments '(__jvmsim_complete)'
