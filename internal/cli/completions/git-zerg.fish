# Completion of git-zerg for fish, whose completion for git uses it for `git zerg`.

function __git_zerg_complete
    set -l words (commandline -opc)
    set -l token (commandline -ct)
    set -l typed (string unescape -- $token)
    set -l lines (git zerg __complete $words[2..] "$typed" 2>/dev/null)
    or return
    set -l directive (string sub -s 2 -- $lines[-1])
    set -e lines[-1]

    set -l no_files 4
    set -l flag (string match -r -- '^-[^=]*=' "$typed")
    if not set -q lines[1]; and test (math "bitand($directive, $no_files)") = 0
        set lines (__fish_complete_path (string replace -r -- '^-[^=]*=' '' "$typed"))
    end
    string join \n -- "$flag"$lines
end

complete -c git-zerg -e
complete -c git-zerg -f -k -a '(__git_zerg_complete)'
