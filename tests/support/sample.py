"""Companies of the sample market that are the same on every date, by what makes each useful in a test."""

from resources.sources.sample.companies import Company

ORDINARY = Company(0).symbol
BANK = Company(1).symbol
LENDER = Company(2).symbol
SPLITTER = Company(3).symbol
AMPERSAND = Company(4).symbol
LOSS_MAKER = Company(5).symbol
STANDALONE_ONLY = Company(7).symbol
DIRTY_ROWS = Company(11).symbol
HYPHEN = Company(12).symbol
INSURER = Company(15).symbol
DEMERGED = Company(20).symbol
NO_ACCOUNTS = Company(50).symbol
SMALL_UNIVERSE = ",".join(Company(number).symbol for number in (0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12))
"""For `--universe`."""
