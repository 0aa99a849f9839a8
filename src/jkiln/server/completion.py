"""`jkiln completion bash|zsh|fish`: a script made from the commands' own parsers.

Each completes commands, their options, and the choices of an option or an operand. All else is a file name, as is
everything after `--`.
"""

from __future__ import annotations

import importlib
import shlex
from collections.abc import Iterator

from jkiln.cli.arguments import Parser
from jkiln.cli.main import COMMANDS
from jkiln.cli.session import Outcome, Session
from jkiln.diagnostics import ExitCode
from jkiln.server.inplace import OWN_COMMANDS

_FIRST_OPTIONS = ("--help", "--version", "--no-server")

# Both shells run this. From the words before the cursor's, it sets the `offer` for the word under it.
_OFFER = """\
_jkiln_offer() {{
    local current=$1 name= previous= operands=0 word
    shift
    offer=
    for word in "$@"; do
        [[ $word == -- ]] && return
        if [[ $word != -* ]]; then
            [[ -n $name ]] && operands=1 || name=$word
        fi
        [[ $word == = ]] || previous=$word
    done
    case $name:$previous in
{values}
    esac
    case $name:$operands:$current in
{words}
    esac
}}
"""
_BASH = """\
_jkiln() {
    local offer word=${COMP_WORDS[COMP_CWORD]#=}
    _jkiln_offer "$word" "${COMP_WORDS[@]:1:COMP_CWORD-1}"
    COMPREPLY=($(compgen -W "$offer" -- "$word"))
}
complete -o default -F _jkiln jkiln
"""
_ZSH = """\
_jkiln() {
    local offer
    local -a before
    before=("${(@)words[2,CURRENT-1]}")
    compset -P '--*=' && before+=("${IPREFIX%=}")
    _jkiln_offer "$PREFIX" "${before[@]}"
    compadd -- ${=offer} || _files
}
(( $+functions[compdef] )) || { autoload -U compinit && compinit -i; }
compdef _jkiln jkiln
"""
_FISH = """\
function __jkiln_in
    set -l before (commandline -opc)[2..]
    set -l operands (string match -v -- '-*' $before)
    not contains -- -- $before; and test "$operands[1]" = "$argv[1]"
    and test (count $operands) -le (string replace -r '^$' 999 -- "$argv[2]")
end
complete -c jkiln -e
"""


def parser() -> Parser:
    examples = ('eval "$(jkiln completion bash)"', "jkiln completion fish | source")
    parser = Parser("completion", "Print a completion script for a shell.", examples)
    parser.add_argument("shell", choices=("bash", "zsh", "fish"))
    return parser


def run(arguments: list[str], session: Session) -> Outcome:
    shell = parser().parse(arguments).shell
    parsers = {
        name: importlib.import_module(OWN_COMMANDS.get(name, f"jkiln.cli.{name}")).parser()
        for name in COMMANDS
    }
    if shell == "fish":
        session.stdout.write(_FISH + "".join(f"complete -c jkiln {line}\n" for line in _fish_lines(parsers)))
    else:
        session.stdout.write(_offer(parsers) + (_BASH if shell == "bash" else _ZSH))
    return ExitCode.OK


def _offer(parsers: dict[str, Parser]) -> str:
    values = []
    words = {":0:-*": " ".join(_FIRST_OPTIONS), ":0:*": " ".join(COMMANDS), "help:0:*": " ".join(COMMANDS)}
    for name, each in parsers.items():
        for option in each.options():
            if option.choices:
                spellings = "|".join(f"{name}:{spelling}" for spelling in option.option_strings)
                values.append(f'        {spellings}) offer="{" ".join(option.choices)}"; return ;;')
        spelt = (spelling for option in each.options() for spelling in option.option_strings)
        words[f"{name}:?:-*"] = " ".join(spelling for spelling in spelt if spelling.startswith("--"))
        words |= {f"{name}:{at}:*": " ".join(choices) for at, choices in enumerate(each.operand_choices())}
    cases = (f'        {pattern}) offer="{offer}" ;;' for pattern, offer in words.items() if offer)
    return _OFFER.format(values="\n".join(values), words="\n".join(cases))


def _fish_lines(parsers: dict[str, Parser]) -> Iterator[str]:
    yield from (f"-n __jkiln_in -l {option[2:]}" for option in _FIRST_OPTIONS)
    for name, each in parsers.items():
        yield f"-f -n '__jkiln_in; or __jkiln_in help 1' -a {name} -d {shlex.quote(COMMANDS[name])}"
        for at, choices in enumerate(each.operand_choices()):
            place = f"not __jkiln_in {name} 1; and __jkiln_in {name}" if at else f"__jkiln_in {name} 1"
            yield f"-f -n '{place}' -a '{' '.join(choices)}'"
        for option in each.options():
            words = [f"-l {spelling[2:]}" for spelling in option.option_strings if spelling.startswith("--")]
            if option.nargs != 0:
                words.append(f"-x -a '{' '.join(option.choices)}'" if option.choices else "-r")
            yield f"-n '__jkiln_in {name}' {' '.join(words)} -d {shlex.quote(option.help or '')}"
