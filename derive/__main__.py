import sys

from derive.cli.main import program

sys.exit(program())
