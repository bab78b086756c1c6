# bash completion for sitekeep, from `sitekeep --completion bash`.

_sitekeep() {
  local current=$2 previous=$3 words='' dash=''
  # bash makes a word of the = in --flag=value.
  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $current == -* ]] && dash=-
  local command=${COMP_WORDS[1]}
  ((COMP_CWORD > 1)) || command=''

  case "$command $previous $dash" in
    ' '*) words='%%commands%%--help --help-all --version --manual --completion' ;;
    '--completion --completion '*) words='bash zsh' ;;
%%branches%%  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -F _sitekeep sitekeep
