#compdef git-zerg
#description tidy a messy branch and open its pull request

# Zsh's completion for git calls this for `git zerg` too, by its name.
_git-zerg() {
	local -a lines matches order
	local line no_files=4 keep_order=32
	lines=("${(@f)$(git zerg __complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)}")
	[[ $lines[-1] == :<-> ]] || return 1
	local directive=${lines[-1]#:}
	for line in "${(@)lines[1,-2]}"; do
		matches+=("${${line//:/\\:}/$'\t'/:}")
	done

	[[ $PREFIX == -*=* ]] && compset -P 1 '*='
	((directive & keep_order)) && order=(-V)
	_describe $order 'git zerg' matches && return
	((directive & no_files)) || _files
}

if [[ $funcstack[1] == _git-zerg ]]; then
	_git-zerg "$@"
else
	compdef _git-zerg git-zerg
fi
