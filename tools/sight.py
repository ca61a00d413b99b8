"""A table with card sensors or chip readers, whose devices fail. It prints the figures of docs/trust.md."""

from tools.trials import arguments, run

if __name__ == "__main__":
    run("seeing", arguments(__doc__))
