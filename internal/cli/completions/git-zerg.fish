# Completion of git zerg and git-zerg for fish. It belongs in conf.d, because
# fish 3.6 does not load completions/git-zerg.fish for `git zerg`.

function __git_zerg_complete
    set -l words (commandline -opc)
    if test "$argv[1]" = git
        set -e words[1..(math (contains -i -- zerg $words; or echo 2) - 1)]
    end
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

complete -c git-zerg -f -k -a '(__git_zerg_complete)'
complete -c git -f -k -n '__fish_git_using_command zerg' -a '(__git_zerg_complete git)'
complete -c git -f -n __fish_git_needs_command -a zerg -d 'Tidy a branch and open its pull request'
