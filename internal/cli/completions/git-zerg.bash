# Completion of git zerg and git-zerg for bash.

# Git's completion calls this for `git zerg`, with words, cword and cur set.
_git_zerg() {
	local i=${__git_cmd_idx:-1}
	__git_zerg_complete "${words[@]:i+1:cword-i-1}" "$cur"
}

__git_zerg_main() {
	local words=("${COMP_WORDS[@]}") cword=$COMP_CWORD cur=$2
	if declare -F _get_comp_words_by_ref >/dev/null; then
		_get_comp_words_by_ref -n =: words cword cur
	fi
	__git_zerg_complete "${words[@]:1:cword-1}" "$cur"
}

__git_zerg_complete() {
	local typed=${cur//\\/} line word directive=0 described=()
	[[ $typed == -*=* ]] && typed=${typed#*=}
	COMPREPLY=()
	while IFS= read -r line; do
		if [[ $line == :* ]]; then
			directive=${line#:}
		elif [[ $line == "$typed"* ]]; then
			printf -v word %q "${line%%$'\t'*}"
			COMPREPLY+=("$word ")
			[[ $line == *$'\t'* ]] && word+="  (${line#*$'\t'})"
			described+=("$word")
		fi
	done < <(git ${__git_C_args+"${__git_C_args[@]}"} zerg __complete "${@//\\/}" 2>/dev/null)

	# Descriptions are for listing only: menu-complete (37) and
	# insert-completions (42) would put them on the line.
	if ((${#COMPREPLY[@]} > 1 && ${COMP_TYPE:-0} != 37 && ${COMP_TYPE:-0} != 42)); then
		COMPREPLY=("${described[@]}")
	fi
	local no_files=4 keep_order=32
	((directive & no_files)) && compopt +o default +o bashdefault 2>/dev/null
	((directive & keep_order)) && compopt -o nosort 2>/dev/null
	return 0
}

complete -o bashdefault -o default -o nospace -F __git_zerg_main git-zerg
