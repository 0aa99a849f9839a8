"""`jkiln init [--template NAME] [DIR]`."""

from __future__ import annotations

from jkiln.cli.arguments import Parser
from jkiln.cli.session import Outcome, Session
from jkiln.diagnostics import ExitCode, UsageError, plural
from jkiln.project import scaffold


def parser() -> Parser:
    examples = ("jkiln init", "jkiln init --template java-library --project shapes")
    description = (
        "Start a project from a template. No file is overwritten.\n"
        "Without --template, a folder that has sources in src/main gets only a manifest for them."
    )
    parser = Parser("init", description, examples)
    parser.add_argument("folder", nargs="?", metavar="DIR", help="the same as --project")
    parser.add_argument("--project", "-p", metavar="DIR", help="the project's folder (default: this one)")
    parser.add_argument("--template", choices=scaffold.template_names(), help="by default java")
    return parser


def run(arguments: list[str], session: Session) -> Outcome:
    options = parser().parse(arguments)
    if options.project and options.folder:
        raise UsageError(f"there are two folders: '{options.folder}' and '{options.project}'", "name one")
    folder = (session.caller.directory / (options.project or options.folder or ".")).resolve()
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file", "name a folder for the project")
    existing = [] if options.template else scaffold.own_files(folder)
    template = options.template or (scaffold.LIBRARY if existing else scaffold.APPLICATION)
    names = scaffold.create_project(template, folder, with_sources=not existing)
    session.stdout.write(f"Created in {folder}:\n" + "".join(f"  {name}\n" for name in names))
    if stranded := scaffold.stranded_resources(existing):
        session.stdout.write(
            f"Builds ignore {plural(len(stranded), 'file')} among the sources, such as {stranded[0]}.\n"
            "Resources belong in src/main/resources.\n"
        )
    if existing:
        session.stdout.write("There, name its libraries with 'jkiln add', then try 'jkiln build'.\n")
    else:
        first = "build" if template == scaffold.LIBRARY else "run"
        tests = " and 'jkiln test'" if any(name.startswith("src/test/") for name in names) else ""
        session.stdout.write(f"There, try 'jkiln {first}'{tests}.\n")
    return ExitCode.OK
