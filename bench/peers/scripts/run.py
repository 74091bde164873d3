"""Runs one of the scripts beside this one, in the folder of its inputs. Status 3 means that it lacks a module."""

import sys

try:
    __import__(sys.argv[1])
except ModuleNotFoundError as error:
    print(error, file=sys.stderr)
    sys.exit(3)
