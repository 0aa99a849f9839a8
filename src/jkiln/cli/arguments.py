"""argparse, bent to a server: it never prints to the process's streams and never exits."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from typing import NoReturn

from jkiln.diagnostics import UsageError, suggestion

HELP_WIDTH = 100


class HelpRequested(Exception):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.text = text


class Parser(argparse.ArgumentParser):
    """The options of `jkiln <command>`. `examples` are command lines shown at the end of the help.

    `after_dashes` says what belongs after `--`, for a command that passes arguments on.
    """

    after_dashes: str | None = None

    def __init__(
        self, command: str, description: str, examples: Sequence[str], usage: str | None = None
    ) -> None:
        super().__init__(
            prog=f"jkiln {command}",
            usage=usage,
            description=description,
            epilog="examples:\n" + "".join(f"  {example}\n" for example in examples),
            formatter_class=lambda prog: argparse.RawDescriptionHelpFormatter(prog, width=HELP_WIDTH),
            allow_abbrev=False,
        )
        self.color = False  # since Python 3.14 it would ask this process's terminal, and not the caller's
        self._example = examples[0]

    def print_help(self, file: object = None) -> NoReturn:
        raise HelpRequested(self.format_help())

    def error(self, message: str) -> NoReturn:
        raise UsageError(message, self._usual_hint())

    def _usual_hint(self) -> str:
        return f"for example: {self._example}; see '{self.prog} --help'"

    def _check_value(self, action: argparse.Action, value: object) -> None:
        choices = [str(choice) for choice in action.choices or ()]
        if choices and value != [] and str(value) not in choices:  # it checks absent operands, too
            subject = action.option_strings[0] if action.option_strings else self.prog
            raise UsageError(
                f"{subject} does not take '{value}'; choose from {', '.join(choices)}",
                suggestion(str(value), choices) or self._usual_hint(),
            )

    def knows(self, name: str) -> bool:
        return name in self._option_string_actions

    def options(self) -> list[argparse.Action]:
        return [action for action in self._actions if action.option_strings]

    def operand_choices(self) -> list[list[str]]:
        """Of each operand that has them, in order."""
        return [
            list(action.choices) for action in self._actions if action.choices and not action.option_strings
        ]

    def takes_value(self, name: str) -> bool:
        return self._option_string_actions[name].nargs != 0

    def parse(self, arguments: Sequence[str]) -> argparse.Namespace:
        # The intermixed form alters the parser while it runs, so a parser that threads share must avoid it.
        has_operands = any(not action.option_strings for action in self._actions)
        parse_known = self.parse_known_intermixed_args if has_operands else self.parse_known_args
        try:
            options, unknown = parse_known(arguments)
        except UsageError:  # a misspelt option is the likelier cause of, say, a missing operand
            unknown = [
                word
                for word in split_at_dashes(arguments)[0]
                if word.startswith("--") and not self.knows(word.partition("=")[0])
            ]
            if not unknown:
                raise
        if unknown:
            raise self._unknown(unknown[0])
        return options

    def _unknown(self, word: str) -> UsageError:
        passed_on = f"{self.after_dashes} go after --" if self.after_dashes else None
        if not word.startswith("-"):
            return UsageError(f"unknown argument '{word}'", passed_on or self._usual_hint())
        name = word.partition("=")[0]
        hint = option_suggestion(name, list(self._option_string_actions))
        return UsageError(f"unknown option '{name}'", hint or passed_on or f"see '{self.prog} --help'")


def option_suggestion(name: str, options: Sequence[str]) -> str | None:
    """The dashes are left out of the comparison, since they would make any two short names look alike."""
    import difflib

    by_stem = {option.lstrip("-"): option for option in options if option.startswith("--")}
    stem = name.lstrip("-")
    begun = [other for other in by_stem if len(stem) > 2 and other.startswith(stem)]
    near = difflib.get_close_matches(stem, by_stem, n=1, cutoff=0.7) or begun
    return f"did you mean '{by_stem[near[0]]}'?" if near else None


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a number of 1 or more, found '{text}'")
    return int(text)


def split_at_dashes(arguments: Sequence[str]) -> tuple[list[str], list[str]]:
    """The arguments before and after the first `--`."""
    words = list(arguments)
    at = words.index("--") if "--" in words else len(words)
    return words[:at], words[at + 1 :]
