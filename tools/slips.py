"""The keyed table under a dealer who does not look at the screen. It prints the figures of docs/trust.md."""

from collections import Counter

from tests.faults.new_shoe import forget_new_shoe
from tools.trials import arguments, run

ROUNDS_FOR_A_FORGOTTEN_SHOE = 1000


def main():
    args = arguments(__doc__)
    run("keyed", args)
    if args.faults == 1 and not (args.only or args.merge) and (cases := args.rounds // ROUNDS_FOR_A_FORGOTTEN_SHOE):
        after = sum(map(forget_new_shoe, range(args.seed, args.seed + cases)), Counter())
        print(f"After a forgotten New shoe: {dict(after)}")


if __name__ == "__main__":
    main()
