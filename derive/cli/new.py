from argparse import ArgumentParser, Namespace

import derive


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("what", metavar="WHAT", help="spec, problem, kind, template or example")
    add("name", nargs="?", metavar="NAME", help="the file's name, or the template to copy")
    add("-o", "--output", default=".", metavar="DIR", help="default: the current folder")


def run(arguments: Namespace) -> int:
    started = derive.new(arguments.what, arguments.name, folder=arguments.output)
    print("Wrote", " and ".join(map(str, started.files)))
    print(started.advice)
    return 0
